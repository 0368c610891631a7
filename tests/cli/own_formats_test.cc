// Where our own formats do better than those that must equal the JDK's.
#include <gmock/gmock.h>

#include "tests/support/chunk_builder.h"
#include "tests/support/files.h"
#include "tests/support/process.h"

namespace jfr {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

TEST(OwnFormats, HaveTheEmojiInAThreadsName) {
  const auto output = [](std::vector<std::string> command) {
    command.push_back(testdata("cases/emoji-thread.jfr.zst"));
    return jfr_output(command);
  };
  const std::vector<std::string> own[] = {
      {"export", "--format", "collapsed", "--by-thread", "--output", "-"},
      {"query", "SELECT DISTINCT sampledThread FROM ExecutionSample"},
      {"query", "--threads", "*\U0001F600*", "SELECT DISTINCT sampledThread FROM ExecutionSample"},
      {"view", "--format", "csv", "thread-cpu-load"}};
  for (const auto& command : own) EXPECT_THAT(output(command), HasSubstr("\U0001F600")) << command[2];
  EXPECT_THAT(output({"print", "--ndjson", "--events", "ThreadStart"}), HasSubstr(R"(1 \ud83d\ude00)"));

  // As JDK 25 prints them.
  EXPECT_THAT(output({"print", "--events", "ThreadStart"}), HasSubstr("w;1 \uFFFD\uFFFD"));
  EXPECT_THAT(output({"print", "--json", "--events", "ThreadStart"}), HasSubstr(R"(w;1 \ufffd\ufffd)"));
  EXPECT_THAT(output({"view", "thread-cpu-load"}), HasSubstr("w;1 \uFFFD\uFFFD"));
}

TEST(OwnFormats, HaveTimesInRfc3339) {
  ChunkBuilder chunk;  // It starts on a whole minute.
  chunk.event_type("t.E", {kStartTimeField, "long unset @Timestamp=MILLISECONDS_SINCE_EPOCH",
                           "long far @Timestamp=MILLISECONDS_SINCE_EPOCH"});
  chunk.event("t.E", Wire().varints({0, uint64_t{1} << 63, 253'402'300'800'000}));
  const auto output = [&](std::vector<std::string> command) {
    command.emplace_back("-");
    return jfr_output(command, {.input = chunk.bytes()});
  };
  EXPECT_THAT(output({"summary", "--format", "json"}), HasSubstr(R"("2024-01-01T00:00:00Z")"));
  EXPECT_THAT(output({"report", "--format", "json"}), HasSubstr(R"("2024-01-01T00:00:00Z")"));
  EXPECT_THAT(output({"print", "--ndjson"}), HasSubstr(R"("2024-01-01T00:00:00Z","unset":null,"far":null)"));
  EXPECT_THAT(output({"query", "--format", "csv", "SELECT startTime, unset, far FROM E"}),
              HasSubstr("2024-01-01T00:00:00.000000000Z,,\n"));
  EXPECT_THAT(output({"print", "--json"}),
              AllOf(HasSubstr(R"("2024-01-01T00:00Z")"), HasSubstr("+10000-01-01")));
}

}  // namespace
}  // namespace jfr

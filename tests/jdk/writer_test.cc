#include "jfr/writer.h"

#include <gmock/gmock.h>

#include "tests/support/files.h"
#include "tests/support/jdk.h"
#include "tests/support/random_recording.h"
#include "tests/support/text.h"

namespace jfr {
namespace {

std::vector<TestJdk> jdks_that_read_written_files() {
  std::vector<TestJdk> jdks = test_jdks();
  std::erase_if(jdks, [](const TestJdk& jdk) { return jdk.version < 17; });
  return jdks;
}

TEST(WriterWithJdk, RandomTypesAndValuesAreReadAsWritten) {
  if (jdks_that_read_written_files().empty()) GTEST_SKIP() << "needs JDK 17 or later";
  const TemporaryFolder folder;
  std::vector<std::string> paths;
  std::string expected;
  for (uint64_t seed = 0; seed < 25; ++seed) {
    const RandomRecording recording = random_recording(seed);
    paths.push_back(write_file(folder / (std::to_string(seed) + ".jfr"), recording.bytes));
    expected += recording.dump;
  }
  for (const TestJdk& jdk : jdks_that_read_written_files()) {
    const Outcome outcome = start_java(jdk, "DumpEvents", {.arguments = paths}).wait();
    EXPECT_EQ(outcome.status, 0) << jdk << outcome.err;
    EXPECT_TRUE(same_text(outcome.out, expected)) << jdk;
  }
}

// Three chunks: a sample, none, and an event of a type that the first two lack.
void write_profile_and_order(const std::string& path) {
  using namespace std::chrono_literals;
  const TimePoint noon = std::chrono::sys_days(2024y / 1 / 1) + 12h;
  Writer writer(path, {.utc_offset = 2h});
  const Writer::Constant thread = writer.add_thread("worker", 7, 4242);
  const Writer::Constant stack = writer.add_stack_trace(
      {{"shop.Cart", "add", "(Ljava/lang/String;I)V", 12}, {"shop.Main", "run", "()V", 3, "JIT compiled"}});
  writer.add_sample(noon, thread, stack);
  writer.finish_chunk();
  writer.finish_chunk();
  writer.declare_annotation("shop.Owner", {{"priority", "int"}, {"teams", "String[]"}});
  writer.declare_event("shop.Order",
                       {{"size", "long", {{"DataAmount", "BYTES"}}},
                        {"discount", "float", {{"Percentage"}}},
                        {"timeout", "long", {{"Timespan", "SECONDS"}}},
                        {"retry", "long", {{"Timespan", "MILLISECONDS"}}},
                        {"duration", "long"},
                        {"eventThread", "Thread"},
                        {"stackTrace", "StackTrace"}},
                       {{"Label", "Order"}, {"Category", "Shop", "Sales"}, {"shop.Owner", "2", "a", "b"}});
  writer.add_event("shop.Order", noon + 1500ms,
                   {{"duration", 25ms},
                    {"size", 2048},
                    {"discount", 0.25},
                    {"timeout", 30s},
                    {"eventThread", thread},
                    {"stackTrace", stack}});
  writer.close();
}

TEST(WriterWithJdk, TheToolPrintsThreadsStacksAndUnits) {
  if (jdks_that_read_written_files().empty()) GTEST_SKIP() << "needs JDK 17 or later";
  const TemporaryFolder folder;
  write_profile_and_order(folder / "written.jfr");
  for (const TestJdk& jdk : jdks_that_read_written_files()) {
    const Outcome outcome = run_jdk_tool(jdk, {"jfr", "print", folder / "written.jfr"});
    EXPECT_EQ(outcome.status, 0) << jdk << outcome.err;
    for (const char* expected :
         {"jdk.ExecutionSample {\n  startTime = 14:00:00.000",
          "sampledThread = \"worker\" (javaThreadId = 7)", "state = \"STATE_RUNNABLE\"",
          "shop.Order {\n  startTime = 14:00:01.500", "duration = 25.0 ms", "size = 2.0 kB",
          "discount = 25.00%", "timeout = 30.0 s", "retry = N/A",
          "eventThread = \"worker\" (javaThreadId = 7)",
          "shop.Cart.add(String, int) line: 12\n    shop.Main.run() line: 3\n"}) {
      EXPECT_THAT(outcome.out, testing::HasSubstr(expected)) << jdk;
    }
  }
}

TEST(WriterWithJdk, TheToolShowsAnnotations) {
  JFR_REQUIRE_JDK(jdk, 17);
  const TemporaryFolder folder;
  write_profile_and_order(folder / "written.jfr");
  const Outcome outcome = run_jdk_tool(jdk, {"jfr", "metadata", folder / "written.jfr"});
  for (const char* expected : {"@Label(\"Order\")", "@Category({\"Shop\", \"Sales\"})",
                               "@Owner(priority=2, teams={\"a\", \"b\"})"}) {
    EXPECT_THAT(outcome.out, testing::HasSubstr(expected)) << outcome.err;
  }
}

}  // namespace
}  // namespace jfr

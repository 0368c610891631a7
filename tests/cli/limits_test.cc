// Small files that ask for endless work get a result or a refusal that names the limit.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/libformat/input/test_inputs.h"
#include "tests/support/chunk_builder.h"
#include "tests/support/files.h"
#include "tests/support/process.h"

namespace jfr {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

constexpr const char* kRepeatedTooOften = "are repeated beyond this chunk's limit of";

// Methods of one class, each in a stack of its own that repeats it.
struct RepeatedName {
  size_t name_size = 10;
  uint64_t methods = 1;
  uint64_t depth = 1;
  uint64_t samples_each = 1;

  std::string recording() const {
    ChunkBuilder chunk;
    chunk.jdk_types();
    chunk.event_type("jdk.ExecutionSample",
                     {kStartTimeField, "java.lang.Thread* sampledThread", kStackTraceField});
    ChunkBuilder::Pool symbols{"jdk.types.Symbol",
                               {{1, Wire().text(std::string(name_size, 'A'))}, {2, Wire().text("()V")}}};
    ChunkBuilder::Pool method_pool{"jdk.types.Method"};
    ChunkBuilder::Pool stacks{"jdk.types.StackTrace"};
    for (uint64_t key = 1; key <= methods; ++key) {
      symbols.entries.emplace_back(2 + key, Wire().text("m" + std::to_string(key)));
      method_pool.entries.emplace_back(key, Wire().varints({1, 2 + key, 2}));
      Wire& stack = stacks.entries.emplace_back(key, Wire().byte(0).varint(depth)).second;
      for (uint64_t frame = 0; frame < depth; ++frame) stack.varints({key, 1, 0, 0});
      for (uint64_t i = 0; i < samples_each; ++i)
        chunk.event("jdk.ExecutionSample", Wire().varints({i, 1, key}));
    }
    chunk.checkpoint({symbols,
                      method_pool,
                      stacks,
                      {"java.lang.Class", {{1, Wire().varint(1)}}},
                      {"java.lang.Thread", {{1, Wire().text("t").varint(1).text("t").varint(1)}}}});
    return chunk.bytes();
  }
};

Outcome top_frames_of(const std::string& recording) {
  const std::string query =
      "SELECT COUNT(*), stackTrace.topFrame FROM ExecutionSample GROUP BY stackTrace.topFrame LIMIT 1";
  return run_jfr({"query", "--format", "csv", query, "-"}, {.input = recording});
}

TEST(Limits, EveryCommandNamesTheLimitOfAHostileFile) {
  const TemporaryFolder folder;
  RunOptions options{.stdout_path = "/dev/null"};
  if (can_limit_address_space()) options.limits = {{RLIMIT_AS, rlim_t{2} << 30}};
  options.limits.push_back({RLIMIT_FSIZE, 200 << 20});
  for (const char* name : {"limit-chunks-among-zeros.zst", "limit-long-name-deep-stack.jfr.zst",
                           "limit-long-name-many-methods.jfr.zst", "limit-long-rows-many.jfr.zst"}) {
    const std::string output = folder / name;
    for (std::vector<std::string> command : std::vector<std::vector<std::string>>{
             {"print"},
             {"summary"},
             {"scrub"},
             {"report"},
             {"query", "SELECT stackTrace.topFrame, COUNT(*) FROM ExecutionSample GROUP BY 1"},
             {"view", "hot-methods"},
             {"flamegraph", "--output", output + ".html"},
             {"export", "--format", "collapsed"},
             {"export", "--format", "parquet", "--output", output + ".tables"},
             {"export", "--format", "csv", "--output", output + ".tables"}}) {
      command.insert(command.end(), {"--jobs", "2", testdata(std::string("cases/") + name)});
      if (command[0] == "scrub") command.push_back(output + ".copy.jfr");
      const Outcome got = run_jfr(command, options);
      EXPECT_THAT(got.status, ::testing::AnyOf(1, 3)) << command[0] << ' ' << name;
      EXPECT_THAT(got.err, HasSubstr("limit")) << command[0] << ' ' << name;
    }
  }
}

TEST(Limits, TheLongestNameAndTheDeepestStackOfAJvmAreRead) {
  const Outcome named = top_frames_of(RepeatedName{.name_size = 65'535, .samples_each = 5000}.recording());
  EXPECT_EQ(named.status, 0) << named.err;
  EXPECT_THAT(named.out, HasSubstr("5000," + std::string(65'535, 'A') + ".m1()"));
  EXPECT_EQ(top_frames_of(RepeatedName{.name_size = 65'535, .depth = 1024}.recording()).status, 0);
  EXPECT_EQ(
      top_frames_of(RepeatedName{.name_size = 400, .depth = 2048, .samples_each = 50'000}.recording()).status,
      0);
}

TEST(Limits, ANameOrStackOverItsLimitIsLeftOutAndTheEventsStay) {
  EXPECT_EQ(top_frames_of(RepeatedName{.name_size = 262'144}.recording()).status, 0);
  const Outcome name = top_frames_of(RepeatedName{.name_size = 262'145, .samples_each = 7}.recording());
  EXPECT_EQ(name.status, 3);
  EXPECT_THAT(name.out, HasSubstr("7,null.m1()"));
  EXPECT_THAT(name.err, HasSubstr("a name is longer than the limit of 256 kB"));

  EXPECT_EQ(top_frames_of(RepeatedName{.depth = 65'536}.recording()).status, 0);
  const Outcome stack = top_frames_of(RepeatedName{.depth = 65'537}.recording());
  EXPECT_EQ(stack.status, 3);
  EXPECT_THAT(stack.err, HasSubstr("a stack trace has more than the limit of 65536 frames"));
}

TEST(Limits, LongTextThatIsWithinThemCannotBeRepeatedEndlessly) {
  for (const RepeatedName& shape : {RepeatedName{.name_size = 65'535, .methods = 20'000},
                                    {.name_size = 65'535, .methods = 2, .depth = 2048},
                                    {.name_size = 65'535, .samples_each = 30'000},
                                    {.name_size = 1000, .depth = 2048, .samples_each = 2000},
                                    {.depth = 65'536, .samples_each = 2000}}) {
    const Outcome got = top_frames_of(shape.recording());
    EXPECT_EQ(got.status, 3) << shape.name_size << ' ' << shape.depth;
    EXPECT_THAT(got.err, HasSubstr(kRepeatedTooOften));
  }
}

TEST(Limits, OnlyTheFirstChunkHasAFixedAllowance) {
  const std::string later = with_field(RepeatedName{.name_size = 65'535, .methods = 100}.recording(),
                                       kStartAt, 1'800'000'000'000'000'000);
  EXPECT_EQ(top_frames_of(later).status, 0);
  EXPECT_THAT(top_frames_of(RepeatedName().recording() + later).err, HasSubstr(kRepeatedTooOften));
}

TEST(Limits, EventsMayShareALongStringOftenButNotEndlessly) {
  const auto count_with = [](size_t size, int events) {
    ChunkBuilder chunk;
    chunk.event_type("t.Query", {kStartTimeField, "java.lang.String sql"});
    for (int i = 0; i < events; ++i) chunk.event("t.Query", Wire().varint(0).pooled_text(1));
    chunk.checkpoint({{"java.lang.String", {{1, Wire().text(std::string(size, 'x'))}}}});
    return run_jfr({"query", "SELECT COUNT(*) FROM t.Query GROUP BY sql", "-"}, {.input = chunk.bytes()});
  };
  EXPECT_EQ(count_with(100'000, 20'000).status, 0);
  EXPECT_THAT(count_with(2'000'000, 20'000).err, HasSubstr(kRepeatedTooOften));
}

TEST(Limits, TheNameOfATypeIsBounded) {
  ChunkBuilder chunk;
  chunk.event_type(std::string(4097, 'T'), {kStartTimeField});
  const Outcome got = run_jfr({"summary", "-"}, {.input = chunk.bytes()});
  EXPECT_EQ(got.status, 1);
  EXPECT_THAT(got.err, HasSubstr("has a name longer than the limit of 4096 bytes"));
}

TEST(Limits, ChunksDoNotRenewTheAllowanceOfCompressedData) {
  const std::string frame = zstd_packed(tiny_chunks()[0] + std::string(4 << 20, '\0'));
  const std::string tiny = zstd_packed(joined(std::vector(5000, tiny_chunks()[0])));
  for (const std::string& bytes : {joined(std::vector(1000, frame)), tiny}) {
    const Outcome got = run_jfr({"summary", "-"}, {.input = zstd_packed(bytes)});
    EXPECT_EQ(got.status, 3);
    EXPECT_THAT(got.err, AllOf(HasSubstr("expands more than 2500 times, to over 64 MB"),
                               HasSubstr("decompress it first")));
  }
}

TEST(Limits, AnIdleJvmThatStartsManyChunksIsReadWhole) {
  const std::string file = testdata("cases/idle-rotated.jfr.zst");  // It expands 544 times.
  EXPECT_THAT(jfr_output({"query", "--format", "csv", "SELECT COUNT(*) FROM Tick", file}),
              HasSubstr("\n700\n"));
}

}  // namespace
}  // namespace jfr

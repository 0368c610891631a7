#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "libformat/base/text/units.h"
#include "tests/libformat/input/test_inputs.h"
#include "tests/support/chunk_builder.h"
#include "tests/support/expected.h"
#include "tests/support/files.h"
#include "tests/support/process.h"
#include "tests/support/recording_builder.h"
#include "tests/support/text.h"

namespace jfr {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

std::vector<std::string> csv_rows(std::vector<std::string> command) {
  command.insert(command.begin() + 1, {"--format", "csv"});
  std::vector<std::string> lines = lines_of(jfr_output(command));
  if (!lines.empty()) lines.erase(lines.begin());
  return lines;
}

void describe_jvm(RecordingBuilder& builder, int64_t at, const std::string& command, int pid,
                  int64_t jvm_start = 0) {
  builder.event(
      "jdk.JVMInformation", {.at = at},
      {{"javaArguments", command}, {"jvmStartTime", RecordingBuilder::time_at(jvm_start)}, {"pid", pid}});
}

// Two JVMs whose chunks begin and end at the same nanoseconds, so that only their events tell them apart.
class SeveralJvms : public ::testing::Test {
 protected:
  // Each of the two chunks has a collection, a sample and a count of exceptions, which grows by `thrown`.
  static std::string recording_of(const std::string& command, int pid, int64_t pause, int64_t thrown,
                                  int64_t jvm_start = 0) {
    RecordingBuilder builder;
    for (int64_t second = 0; second < 2; ++second) {
      const int64_t at = second * kNanosPerSecond;
      describe_jvm(builder, at, command, pid, jvm_start);
      builder.event("jdk.GarbageCollection", {.at = at + 1},
                    {{"gcId", second}, {"longestPause", std::chrono::nanoseconds(pause + second)}});
      builder.event("jdk.ExceptionStatistics", {.at = at + 2}, {{"throwables", 100 * pid + second * thrown}});
      builder.sample(at + 3, "main", {"lib.Json.parse"}).next_chunk(at + kNanosPerSecond);
    }
    return builder.bytes();
  }

  TemporaryFolder folder_;
  std::string shop_ = write_file(folder_ / "a.jfr", recording_of("com.acme.Shop --port 80", 11, 900, 5));
  std::string cart_ = write_file(folder_ / "b.jfr", recording_of("/opt/cart.jar", 22, 30, 7));
};

TEST_F(SeveralJvms, KeepTheirOwnIdsAndCounters) {
  const auto collection = [](const char* jvm, const char* pause) {
    return AllOf(StartsWith(jvm), ::testing::EndsWith(pause));
  };
  EXPECT_THAT(csv_rows({"view", "gc", shop_, cart_}),
              ElementsAre(collection("Shop-11,", ",900"), collection("Shop-11,", ",901"),
                          collection("cart-22,", ",30"), collection("cart-22,", ",31")));
  EXPECT_THAT(csv_rows({"view", "exception-count", shop_, cart_}), ElementsAre("Shop-11,5", "cart-22,7"));
  EXPECT_THAT(csv_rows({"query", "SELECT DIFF(throwables) FROM ExceptionStatistics", shop_, cart_}),
              ElementsAre("Shop-11,5", "cart-22,7"));
  EXPECT_THAT(csv_rows({"view", "jvm-information", folder_.path()}),
              ElementsAre(StartsWith("Shop-11,11,"), StartsWith("cart-22,22,")));
}

TEST_F(SeveralJvms, GetNoColumnWhereNothingCanBeConfused) {
  EXPECT_THAT(csv_rows({"view", "hot-methods", shop_, cart_}),
              ElementsAre(StartsWith("lib.Json.parse(),4,")));
  EXPECT_THAT(run_jfr({"view", "hot-methods", shop_, cart_}).err, HasSubstr("the input holds 2 JVMs"));
  EXPECT_THAT(csv_rows({"view", "exception-count", shop_}), ElementsAre("5"));
}

TEST_F(SeveralJvms, AreToldApartInOneFileWhateverTheOrderOfTheChunks) {
  const std::vector<std::string> shop = chunks_of(read_file(shop_));
  const std::vector<std::string> cart = chunks_of(read_file(cart_));
  for (const std::string& bytes :
       {shop[0] + cart[0] + shop[1] + cart[1], shop[0] + cart[0] + cart[1] + shop[1],
        shop[1] + shop[0] + cart[0] + cart[1]}) {
    EXPECT_THAT(csv_rows({"view", "exception-count", write_file(folder_ / "mixed.jfr", bytes)}),
                ElementsAre("Shop-11,5", "cart-22,7"));
  }
}

TEST_F(SeveralJvms, AreToldApartWhereOneFileBeginsAsAnotherEnds) {
  const std::string first = write_file(folder_ / "1.jfr", chunks_of(read_file(shop_))[0]);
  const std::string second = write_file(folder_ / "2.jfr", chunks_of(read_file(cart_))[1]);
  EXPECT_THAT(csv_rows({"query", "SELECT jvm FROM GarbageCollection", first, second}),
              ElementsAre("Shop-11", "cart-22"));
}

// As async-profiler writes with `jfrsync`: its clock is the machine's, and it does not describe the JVM.
TEST_F(SeveralJvms, AreOneWhereAProfilerSharesTheFile) {
  ChunkBuilder profiler;
  profiler.header.start_nanos += kNanosPerMilli;
  profiler.header.start_ticks = kNanosPerHour;
  profiler.event_type("jdk.ExecutionSample", {kStartTimeField});
  profiler.event("jdk.ExecutionSample", Wire().varint(kNanosPerHour));
  const std::string query = "SELECT COUNT(*) FROM ExecutionSample GROUP BY jvm";
  for (const std::string& bytes : {profiler.bytes() + read_file(shop_), read_file(shop_) + profiler.bytes()})
    EXPECT_THAT(csv_rows({"query", query, write_file(folder_ / "both.jfr", bytes)}), ElementsAre("3"));
  EXPECT_THAT(csv_rows({"query", query, shop_, write_file(folder_ / "apart.jfr", profiler.bytes())}),
              ::testing::UnorderedElementsAre("2", "1"));
}

TEST_F(SeveralJvms, ShareTheirThreadsAndTimesWithAProfiler) {
  RecordingBuilder own;
  describe_jvm(own, 0, "Shop", 11);
  own.event("jdk.GarbageCollection", {.at = 1});
  own.event("shop.Order", {.at = 100 * kNanosPerMilli, .duration = 100 * kNanosPerMilli, .thread = "worker"},
            {{"customer", contextual_value("Ann")}});
  ChunkBuilder profiler;
  profiler.header.start_nanos += kNanosPerMilli;
  profiler.header.start_ticks = kNanosPerHour;
  profiler.jdk_types();
  profiler.event_type("jdk.ExecutionSample", {kStartTimeField, kThreadField, "int number"});
  ChunkBuilder::Pool threads{"java.lang.Thread"};
  // The worker has the system's id 101. A stranger has the key 1.
  for (const uint64_t id : {1, 101})
    threads.entries.emplace_back(id, Wire().text("t").varint(id).null_text().varint(0));
  profiler.checkpoint({threads});
  uint64_t number = 0;
  for (const uint64_t thread : {1, 101}) {
    for (const int64_t millis : {50, 150, 250})
      profiler.event("jdk.ExecutionSample",
                     Wire().varint(kNanosPerHour + millis * kNanosPerMilli).varints({thread, ++number}));
  }
  const std::string both = write_file(folder_ / "both.jfr", own.bytes() + profiler.bytes());
  const std::string query = "SELECT number FROM ExecutionSample";
  EXPECT_THAT(csv_rows({"query", "--during", "Order", query, both}), ElementsAre("5"));
  EXPECT_THAT(csv_rows({"query", "--context", "customer=Ann", query, both}), ElementsAre("5"));
}

TEST_F(SeveralJvms, AreFieldsOfEveryEvent) {
  EXPECT_THAT(
      csv_rows({"query", "SELECT jvm, source_file, MAX(longestPause) FROM GarbageCollection GROUP BY 1, 2",
                shop_, cart_}),
      ::testing::UnorderedElementsAre("Shop-11," + shop_ + ",901", "cart-22," + cart_ + ",31"));
}

TEST_F(SeveralJvms, AreChosenByNamePidOrMainClass) {
  for (const char* choice : {"Shop-11", "11", "com.acme.Shop", "Sh*"})
    EXPECT_THAT(csv_rows({"view", "--jvm", choice, "exception-count", cart_, shop_}), ElementsAre("5"))
        << choice;
  const Outcome unknown = run_jfr({"summary", "--jvm", "33", shop_, cart_});
  EXPECT_EQ(unknown.status, 1);
  EXPECT_THAT(unknown.err, HasSubstr("no JVM matches --jvm '33'; the input has Shop-11, cart-22"));
}

TEST_F(SeveralJvms, AreChosenByTheCommandsThatCopy) {
  const TemporaryFolder out;
  jfr_output({"assemble", "--jvm", "22", folder_.path(), out / "assembled.jfr"});
  EXPECT_EQ(read_file(out / "assembled.jfr"), read_file(cart_));
  const std::string both = write_file(out / "both.jfr", read_file(shop_) + read_file(cart_));
  jfr_output({"disassemble", "--jvm", "22", "--max-chunks", "1", "--output", out.path(), both});
  EXPECT_EQ(read_file(out / "both_0.jfr") + read_file(out / "both_1.jfr"), read_file(cart_));
  jfr_output({"scrub", "--jvm", "22", both, out / "scrubbed.jfr"});
  EXPECT_THAT(csv_rows({"view", "exception-count", out / "scrubbed.jfr"}), ElementsAre("7"));
}

// As in containers, where every JVM has the same command and pid.
TEST_F(SeveralJvms, DifferByTheirStartAlone) {
  const std::string twin = recording_of("com.acme.Shop --port 80", 11, 900, 5, -kNanosPerMilli);
  EXPECT_THAT(csv_rows({"query", "SELECT jvm FROM JVMInformation GROUP BY 1 ORDER BY 1", shop_,
                        write_file(folder_ / "c.jfr", twin)}),
              ElementsAre("Shop-11", "Shop-11#2"));
}

TEST(RealJvms, GiveTogetherTheRowsThatEachGivesAlone) {
  const std::vector<std::string> files{testdata("shop-21.jfr"), testdata("shop.jfr")};
  for (const char* view : {"gc", "exception-count", "thread-allocation", "heap-configuration"}) {
    std::vector<std::string> alone = csv_rows({"view", view, files[0]});
    for (std::string& row : csv_rows({"view", view, files[1]})) alone.push_back(std::move(row));
    std::vector<std::string> together = csv_rows({"view", view, files[0], files[1]});
    for (std::string& row : together) row.erase(0, row.find(',') + 1);
    ASSERT_GE(alone.size(), 2U) << view;
    EXPECT_THAT(together, ::testing::UnorderedElementsAreArray(alone)) << view;
  }
}

TEST(RecordingView, SpansFromTheEarliestStartToTheLatest) {
  const TemporaryFolder folder;
  RecordingBuilder builder;
  builder.event("t.Tick", {.at = 4000}).event("t.Tick", {.at = 7000}).next_chunk(8000);
  builder.event("t.Long", {.at = 1000, .duration = 9000});  // Written last, and begun first.
  EXPECT_THAT(csv_rows({"view", "recording", builder.write(folder / "a.jfr")}),
              ElementsAre("3,2024-01-01T00:00:00.000001000Z,2024-01-01T00:00:00.000007000Z,6000,"));
}

// The program had committed 100 events at the first dump, and 200 at the second.
TEST(OverlappingDumps, CountEachEventOnce) {
  const TemporaryFolder folder;
  const TemporaryFolder out;
  const std::string first = write_file(folder / "1.jfr", read_file(testdata("cases/dump-1.jfr.zst")));
  const std::string second = write_file(folder / "2.jfr", read_file(testdata("cases/dump-2.jfr.zst")));
  const std::string query = "SELECT COUNT(*) FROM app.Req";
  EXPECT_THAT(csv_rows({"query", query, first, second}), ElementsAre("200"));
  EXPECT_THAT(csv_rows({"query", query, second, first, second}), ElementsAre("200"));
  const Outcome piped = run_jfr({"print", "--ndjson", "--events", "app.Req", "-"},
                                {.input = read_file(first) + read_file(second)});
  EXPECT_EQ(lines_of(piped.out).size(), 200U);
  EXPECT_THAT(piped.err, HasSubstr("each event counts once"));

  jfr_output({"assemble", folder.path(), out / "all.jfr"});
  const Outcome assembled = run_jfr({"query", "--format", "csv", query, out / "all.jfr"});
  EXPECT_EQ(lines_of(assembled.out).back(), "200");
  EXPECT_THAT(assembled.err, Not(HasSubstr("repeats")));
}

TEST(OverlappingDumps, GiveAChunkInItsLongestForm) {
  const std::vector<std::string>& chunks = hotspot_chunks();
  const std::string early = chunks[0] + finished_at_flush(chunks[1], 0);
  const std::string late = chunks[1] + chunks[2];
  for (const std::string& bytes : {early + late, joined(chunks) + early}) {
    EXPECT_TRUE(same_text(jfr_output({"summary", "-"}, {.input = bytes}),
                          expected_output("shop-chunks/summary.txt")));
  }
}

TEST(OverlappingDumps, SayWhenTheLongerFormCameTooLate) {
  const std::string& whole = hotspot_chunks()[1];
  const std::string early = finished_at_flush(whole, 0);
  const std::string others = joined(shifted_copies(tiny_chunks()[0], 300));
  const Outcome late = run_jfr({"summary", "-"}, {.input = early + others + whole});
  EXPECT_EQ(late.status, 3);
  EXPECT_THAT(late.err, HasSubstr("name this file first"));
  EXPECT_EQ(jfr_output({"summary", "-"}, {.input = whole + others + early}),
            jfr_output({"summary", "-"}, {.input = whole + others}));
}

}  // namespace
}  // namespace jfr

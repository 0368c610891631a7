#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "libformat/base/text/units.h"
#include "tests/support/chunk_builder.h"
#include "tests/support/files.h"
#include "tests/support/process.h"
#include "tests/support/recording_builder.h"
#include "tests/support/text.h"

namespace jfr {
namespace {

using ::testing::HasSubstr;

class SelectionOptions : public ::testing::Test {
 protected:
  // A digit a second from 2024-01-01T00:00:00Z on, in three chunks, on a machine two hours east of UTC.
  static std::string ten_seconds() {
    RecordingBuilder builder(std::chrono::hours(2));
    for (int64_t n = 0; n < 10; ++n) {
      builder.event("t.Tick", {.at = n * kNanosPerSecond, .thread = n % 2 == 0 ? "even-1" : "odd-1"},
                    {{"n", n}});
      if (n == 3 || n == 6 || n == 9) builder.next_chunk((n + 1) * kNanosPerSecond);
    }
    return builder.bytes();
  }

  Outcome print(const std::string& recording, std::vector<std::string> options, const RunOptions& run = {}) {
    options.insert(options.begin(), {"print", "--ndjson", write_file(folder_ / "test.jfr", recording)});
    return run_jfr(options, run);
  }

  // Each event's `n`, or "s" for one without.
  static std::string marks(const Outcome& outcome) {
    EXPECT_EQ(outcome.status, 0) << outcome;
    std::string found;
    for (const std::string& line : lines_of(outcome.out)) {
      const nlohmann::json values = nlohmann::json::parse(line)["values"];
      found += values.contains("n") ? values["n"].dump() : "s";
    }
    return found;
  }

  TemporaryFolder folder_;
};

TEST_F(SelectionOptions, TakeEveryFormOfTime) {
  for (const auto& [options, expected] : std::vector<std::pair<std::vector<std::string>, const char*>>{
           {{"--from", "+3s", "--to", "+7s"}, "3456"},
           {{"--from", "-2.5s"}, "89"},
           {{"--to", "-8s"}, "01"},
           {{"--from", "2024-01-01T00:00:08Z"}, "89"},
           {{"--to", "2023-12-31T19:00:01.5-05:00"}, "01"},
           {{"--from", "02:00:06.500"}, "789"},
           {{"--from", "00:00:06.500"}, "789"},
           {{"--from", "02:00:08.000 (2024-01-01)"}, "89"},
           {{"--from", "2024-01-01 00:00:09 (UTC)"}, "9"},
           {{"--from", "23:59", "--to", "0:00:02"}, "01"},
           {{"--from", "2024-01-02"}, ""},
       }) {
    EXPECT_EQ(marks(print(ten_seconds(), options)), expected) << options[1];
  }
  EXPECT_EQ(marks(print(ten_seconds(), {"--from", "09:00:07"}, {.env = {"TZ=JST-9"}})), "789");
  EXPECT_THAT(print(ten_seconds(), {"--from", "02:00:06"}).err,
              HasSubstr("UTC+02:00, the zone of the recording"));
}

TEST_F(SelectionOptions, RefuseWhatIsNoTime) {
  for (const char* time : {"5m", "25:00", "2024-02-30", "+5", "12:00Z", "2024-01-01T", ""}) {
    const Outcome got = print(ten_seconds(), {"--from", time});
    EXPECT_EQ(got.status, 2) << time;
    EXPECT_THAT(got.err, HasSubstr("+30s"));
  }
}

TEST_F(SelectionOptions, SayWhyNothingWasSelected) {
  EXPECT_THAT(
      print(ten_seconds(), {"--from", "+1h"}).err,
      HasSubstr("lies outside the recording, which runs from 2024-01-01T00:00:00Z to 2024-01-01T00:00:10Z"));
  EXPECT_THAT(print(ten_seconds(), {"--from", "+1h", "--events", "Tick"}).err,
              ::testing::Not(HasSubstr("no event type")));
  EXPECT_EQ(run_jfr({"view", "--from", "+1h", "hot-methods", testdata("shop.jfr")}).out,
            "\nNo events found for 'Java Methods that Execute the Most'.\n");
  EXPECT_THAT(print(ten_seconds(), {"--stack-filter", "java.util"}).err,
              HasSubstr("'java.util' dropped no frame"));
  EXPECT_THAT(print(ten_seconds(), {"--from", "+2s", "--to", "+1s"}).err,
              HasSubstr("--from is not before --to"));
  EXPECT_THAT(print(ten_seconds(), {"--threads", "odd"}).err, HasSubstr("no thread matches 'odd'"));
  EXPECT_EQ(print(ten_seconds(), {"--threads", "odd*", "--from", "+8s"}).err, "");
}

TEST_F(SelectionOptions, GiveAScrubbedCopyTheTimeOfTheRange) {
  const std::string cut = folder_ / "cut.jfr";
  jfr_output(
      {"scrub", "--from", "+2s", "--to", "+8s", write_file(folder_ / "whole.jfr", ten_seconds()), cut});
  const nlohmann::json summary = nlohmann::json::parse(jfr_output({"summary", "--json", cut}));
  EXPECT_EQ(summary["start"], "2024-01-01T00:00:02Z");
  EXPECT_EQ(summary["durationNanos"], 6 * kNanosPerSecond);
  EXPECT_EQ(marks(print(read_file(cut),
                        {"--from", "2024-01-01T00:00:03Z", "--to", "2024-01-01T00:00:07.000000001Z"})),
            "34567");
}

TEST_F(SelectionOptions, AreRepeatedInTheCommandsThatAReportSuggests) {
  EXPECT_THAT(
      jfr_output({"report", "--threads", "pool-*", "--jobs", "1", "--from=+2s", testdata("shop.jfr")}),
      HasSubstr(is_testing_windows() ? R"(cpu.html --from +2s --threads "pool-*" )"
                                     : "cpu.html --from +2s --threads 'pool-*' "));
}

TEST_F(SelectionOptions, DoNotDecodeChunksLongBeforeTheRange) {
  RecordingBuilder builder;
  builder.event("t.Tick", {.at = 1}, {{"n", 1}}).next_chunk(kNanosPerSecond);
  builder.event("t.Tick", {.at = 100 * kNanosPerSecond}, {{"n", 2}});
  std::string damaged = builder.bytes();
  damaged[68] = 0;  // The size of the first chunk's first record.
  EXPECT_EQ(print(damaged, {}).status, 3);
  EXPECT_EQ(marks(print(damaged, {"--from", "+90s"})), "2");
}

TEST_F(SelectionOptions, TakeWhatOverlapsTheRangeFromAnyChunk) {
  RecordingBuilder builder;
  const auto wait = [&](int64_t from, int64_t to, int n) {
    builder.event("t.Wait", {.at = from * kNanosPerSecond, .duration = (to - from) * kNanosPerSecond},
                  {{"n", n}});
  };
  wait(1, 3, 1);  // Ends as the range begins.
  wait(1, 4, 2);
  wait(4, 6, 3);
  wait(5, 7, 4);  // Begins as the range ends.
  builder.next_chunk(10 * kNanosPerSecond);
  wait(11, 12, 5);
  builder.next_chunk(200 * kNanosPerSecond);
  wait(2, 300, 6);
  EXPECT_EQ(marks(print(builder.bytes(), {"--from", "+3s", "--to", "+5s"})), "236");
}

TEST_F(SelectionOptions, FindAnEventThatIsStampedPastTheEndOfItsChunk) {
  ChunkBuilder chunk;  // Lasts a second.
  chunk.event_type("t.Tick", {kStartTimeField, "long n"});
  chunk.event("t.Tick", Wire().varint(500'000'000).varint(1));
  chunk.event("t.Tick", Wire().varint(1'500'000'000).varint(2));
  EXPECT_EQ(marks(print(chunk.bytes(), {"--from", "+1.2s"})), "2");
}

// The program's one app.Slow event began before +2 s, and lasted 5.6 s.
TEST_F(SelectionOptions, FindTheStallOfARealJvm) {
  const std::string recording = read_file(testdata("cases/long-event.jfr.zst"));
  EXPECT_EQ(marks(print(recording, {"--events", "app.Slow", "--to", "+3s"})), "s");
  EXPECT_EQ(marks(print(recording, {"--events", "app.Slow", "--from", "+2s", "--to", "+3s"})), "s");
}

TEST_F(SelectionOptions, LeaveACutTheEventsThatDescribeIt) {
  const std::string whole = testdata("shop.jfr");
  const std::string cut = folder_ / "cut.jfr";
  jfr_output({"scrub", "--from", "+1s", "--to", "+2s", "--threads", "pool-*", whole, cut});
  for (const char* query :
       {"SELECT id, name, value FROM ActiveSetting", "SELECT pid, jvmVersion FROM JVMInformation",
        "SELECT youngCollector FROM GCConfiguration", "SELECT hwThreads FROM CPUInformation"}) {
    const std::string kept = jfr_output({"query", "--format", "csv", query, cut});
    EXPECT_GT(lines_of(kept).size(), 1U) << query;
    EXPECT_EQ(kept, jfr_output({"query", "--format", "csv", query, whole})) << query;
  }
}

TEST_F(SelectionOptions, MatchThreadsOfEventsAndSamples) {
  EXPECT_EQ(marks(print(ten_seconds(), {"--threads", "odd-*", "--to", "+6s"})), "135");
  RecordingBuilder builder;
  builder.sample(1, "a", {"p.A.m"}).sample(2, "b", {"p.A.m"}).event("t.Tick", {.at = 3}, {{"n", 1}});
  EXPECT_EQ(marks(print(builder.bytes(), {"--threads", "x,a"})), "s");
}

TEST_F(SelectionOptions, FindContextsThatEndInALaterChunk) {
  RecordingBuilder builder;
  const auto tick = [&](int64_t at, const char* thread, int n) {
    builder.event("t.Tick", {.at = at, .thread = thread}, {{"n", n}});
  };
  tick(5, "a", 1);
  tick(20, "a", 2);
  tick(21, "b", 3);
  builder.sample(25, "a", {"p.A.m"});
  tick(35, "a", 4);
  builder.event("t.Request", {.at = 30, .duration = 10, .thread = "a"},
                {{"id", contextual_value("inner")}, {"n", 5}});
  builder.next_chunk(50);
  builder.event("t.Request", {.at = 10, .duration = 90, .thread = "a"},
                {{"id", contextual_value("outer")}, {"n", 6}});
  tick(101, "a", 7);
  const std::string recording = builder.bytes();
  EXPECT_EQ(marks(print(recording, {"--context", "id=outer"})), "2s456");
  EXPECT_EQ(marks(print(recording, {"--context", "Request.id=inner", "--context", "id=outer"})), "45");
  EXPECT_THAT(print(recording, {"--context", "id=other"}).err,
              HasSubstr("no contextual event has id = 'other'"));
  const Outcome mistyped = print(recording, {"--context", "ids=outer"});
  EXPECT_EQ(mistyped.status, 1);
  EXPECT_THAT(mistyped.err, HasSubstr("did you mean 'id'?"));
}

TEST_F(SelectionOptions, KeepEventsThatMeetACondition) {
  for (const auto& [options, expected] : std::vector<std::pair<std::vector<std::string>, const char*>>{
           {{"--where", "n > 6 OR n = 1"}, "1789"},
           {{"--where", "n > 2", "--where", "eventThread LIKE 'odd%'", "--to", "+8s"}, "357"},
           {{"--where", "startTime BETWEEN '02:00:02' AND '+4s'"}, "234"},
           {{"--where", "startTime > '-2.5s'"}, "89"},
       }) {
    EXPECT_EQ(marks(print(ten_seconds(), options)), expected) << options[1];
  }
  const Outcome misspelt = print(ten_seconds(), {"--where", "eventThraed = 'a'"});
  EXPECT_EQ(misspelt.status, 1);
  EXPECT_THAT(misspelt.err, HasSubstr("did you mean 'eventThread'?"));
  EXPECT_EQ(print(ten_seconds(), {"--where", "n = 1 LIMIT 1"}).status, 2);
}

TEST_F(SelectionOptions, LeaveTheClockTimesOfAQueryAsTheyAre) {
  EXPECT_EQ(jfr_output({"query", "--format", "csv", "--from", "+5s",
                        "SELECT n FROM Tick WHERE startTime >= '+6s' AND startTime < '02:00:08'", "-"},
                       {.input = ten_seconds()}),
            "n\n6\n7\n");
}

TEST_F(SelectionOptions, KeepWhatHappenedDuringOtherEvents) {
  RecordingBuilder builder;
  builder.sample(15, "a", {"p.A.fast"})
      .event("t.Order", {.at = 10, .duration = 10, .thread = "a"}, {{"n", 1}});
  builder.sample(25, "a", {"p.A.between"}).sample(40, "a", {"p.A.slow"}).sample(41, "b", {"p.A.elsewhere"});
  builder.event("t.Read", {.at = 42, .duration = 5, .thread = "a"}, {{"n", 2}}).next_chunk(50);
  builder.sample(60, "a", {"p.A.slow"})
      .event("t.Order", {.at = 30, .duration = 200, .thread = "a"}, {{"n", 3}});
  builder.sample(231, "a", {"p.A.after"});
  const std::string recording = builder.bytes();
  EXPECT_EQ(marks(print(recording, {"--during", "Order WHERE duration > 100ns"})), "s2s3");
  EXPECT_EQ(marks(print(recording, {"--during", "t.Order"})), "s1s2s3");
  EXPECT_EQ(jfr_output({"export", "--format", "collapsed", "--during", "Order WHERE n = 3", "-"},
                       {.input = recording}),
            "p.A.slow 2\n");
  EXPECT_THAT(print(recording, {"--during", "Order WHERE n = 9"}).err,
              HasSubstr("no event on a thread matches"));
  EXPECT_THAT(print(recording, {"--during", "Oder"}).err, HasSubstr("did you mean 't.Order'?"));
  EXPECT_THAT(print(recording, {"--during", "duration > 1s"}).err, HasSubstr("a type comes first"));
}

TEST_F(SelectionOptions, KeepOrDropEventsByTheirStacks) {
  RecordingBuilder builder;
  builder.event("t.Tick", {.at = 1, .stack = {"java.util.HashMap.get", "shop.Cart.add", "shop.Main.run"}},
                {{"n", 1}});
  builder.event("t.Tick", {.at = 2, .stack = {"shop.Cart.remove", "shop.Main.run"}}, {{"n", 2}}).next_chunk();
  builder.event("t.Tick", {.at = 3, .stack = {"shop.Log.info"}}, {{"n", 3}})
      .event("t.Tick", {.at = 4}, {{"n", 4}});
  const std::string recording = builder.bytes();
  for (const auto& [options, expected] : std::vector<std::pair<std::vector<std::string>, const char*>>{
           {{"--with-frame", "shop.Main"}, "12"},
           {{"--with-frame", "*::remove,shop.Log"}, "23"},
           {{"--without-frame", "shop.Cart"}, "34"},
           {{"--with-frame", "shop.*", "--without-frame", "shop.Cart::add"}, "23"},
           {{"--with-frame", "java.util.*", "--app"}, "1"},
       }) {
    EXPECT_EQ(marks(print(recording, options)), expected) << options[1];
  }
  EXPECT_THAT(print(recording, {"--with-frame", "shop.Cart.add"}).err,
              HasSubstr("--with-frame 'shop.Cart.add' matches no frame"));
}

TEST_F(SelectionOptions, DropOnlyTheTopFramesThatMatch) {
  RecordingBuilder builder;
  builder.sample(1, "a",
                 {"java.lang.String.equals", "jdk.proxy1.$Proxy0.call", "shop.Cart$$Lambda.0x01.run",
                  "shop.Log.info", "shop.Cart.add", "java.lang.Thread.run"});
  const std::string recording = builder.bytes();
  for (const auto& [options, expected] : std::vector<std::pair<std::vector<std::string>, const char*>>{
           {{"--app"}, "info add run "},
           {{"--app", "--stack-filter", "shop.Log"}, "add run "},
           {{"--app", "--stack-filter", "shop.Log::info;shop.Cart::remove"}, "add run "},
           {{"--stack-filter", "java.lang.*,jdk.*::c*"}, "run info add run "},
           {{"--stack-filter", "*"}, ""},
       }) {
    const nlohmann::json event = nlohmann::json::parse(print(recording, options).out);
    std::string methods;
    for (const nlohmann::json& frame : event["values"]["stackTrace"]["frames"])
      methods += frame["method"]["name"].get<std::string>() + ' ';
    EXPECT_EQ(methods, expected) << options.back();
  }
}

}  // namespace
}  // namespace jfr

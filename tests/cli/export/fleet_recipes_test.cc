// The recipes of docs/fleets.md, on recordings whose answers are known.
#include <gmock/gmock.h>

#include "tests/support/duckdb.h"
#include "tests/support/files.h"
#include "tests/support/recording_builder.h"
#include "tests/support/text.h"

namespace jfr {
namespace {

using ::testing::ElementsAre;

class FleetRecipes : public ::testing::Test {
 protected:
  static constexpr int64_t kSecond = 1'000'000'000;

  void SetUp() override { JFR_REQUIRE_DUCKDB(); }

  // Starts the recording of the JVM "Shop-PID".
  RecordingBuilder& jvm(int pid) {
    return jvms_[pid].event(
        "jdk.JVMInformation", {},
        {{"javaArguments", "Shop"}, {"pid", pid}, {"jvmStartTime", RecordingBuilder::time_at(0)}});
  }

  void export_to(const std::string& output) {
    std::vector<std::string> arguments{"export", "--format", "parquet", "--output", folder_ / output};
    for (auto& [pid, builder] : jvms_)
      arguments.push_back(builder.write(folder_ / (std::to_string(pid) + ".jfr")));
    jfr_output(arguments);
    jvms_.clear();
  }

  std::vector<std::string> answer_to(const std::string& heading) const {
    const std::string page = read_file(source_path("docs/fleets.md"));
    const size_t begin = page.find('\n', page.find("```sql", page.find("### " + heading)));
    return lines_of(duckdb_output(page.substr(begin, page.find("```", begin) - begin), folder_.path()));
  }

  TemporaryFolder folder_;
  std::map<int, RecordingBuilder> jvms_;
};

TEST_F(FleetRecipes, JoinNamesTheCodeThatWaits) {
  for (const int pid : {1, 2}) {
    jvm(pid)
        .event("jdk.JavaMonitorEnter",
               {.duration = 2 * kSecond, .stack = {"java.util.Vector.add", "a.Cart.add"}})
        .event("jdk.JavaMonitorEnter", {.duration = kSecond / 4, .stack = {"a.Log.write", "a.Cart.add"}});
  }
  export_to("tables");
  EXPECT_THAT(answer_to("A join"), ElementsAre("a.Cart.add|2|4.0", "a.Log.write|2|0.5"));
}

TEST_F(FleetRecipes, WindowGivesTheGrowthBetweenCollections) {
  for (const int64_t pid : {1, 2}) {
    RecordingBuilder& builder = jvm(static_cast<int>(pid));
    for (const auto& [second, when, megabytes] :
         {std::tuple(1, "Before GC", 90), {2, "After GC", 10}, {4, "Before GC", 110}, {5, "After GC", 20}}) {
      builder.event(
          "jdk.GCHeapSummary", {.at = second * kSecond},
          {{"when", when}, {"heapUsed", TypedValue("long", pid * megabytes * 1'000'000, {{"Unsigned"}})}});
    }
  }
  export_to("tables");
  EXPECT_THAT(answer_to("A window"),
              ElementsAre("Shop-2|2024-01-01 00:00:04+00|100.0", "Shop-1|2024-01-01 00:00:04+00|50.0"));
}

TEST_F(FleetRecipes, TheOddJvmComesFirstThoughAnotherPausedLongerInAll) {
  for (const auto& [pid, seconds, millis] : {std::tuple(1, 100, 200), {2, 2, 100}, {3, 5, 0}}) {
    RecordingBuilder& builder = jvm(pid);
    for (int second = 0; second < seconds; ++second) builder.event("jdk.CPULoad", {.at = second * kSecond});
    if (millis == 0) continue;
    builder.event("jdk.GarbageCollection", {},
                  {{"cause", pid == 2 ? "System.gc()" : "Full heap"},
                   {"sumOfPauses", std::chrono::milliseconds(millis)}});
  }
  export_to("tables");
  EXPECT_THAT(answer_to("Which JVM"),
              ElementsAre("Shop-2|50.0|2.0|System.gc()", "Shop-1|2.0|2.0|Full heap", "Shop-3|0.0|2.0|NULL"));
}

TEST_F(FleetRecipes, TheRegressedMethodComesFirst) {
  jvm(1).sample(1, "t", {"a.Cart.add:1"}).sample(2, "t", {"a.Log.write:1"});
  export_to("old");
  RecordingBuilder& builder = jvm(2).sample(1, "t", {"a.Cart.add:2"});
  for (int i = 0; i < 3; ++i)
    builder.sample(2 + i, "t", {"java.util.regex.Pattern.compile", "a.Check.run:5"});
  export_to("new");
  EXPECT_THAT(answer_to("What regressed"),
              ElementsAre("a.Check.run|0.0|75.0", "a.Cart.add|50.0|25.0", "a.Log.write|50.0|0.0"));
}

}  // namespace
}  // namespace jfr

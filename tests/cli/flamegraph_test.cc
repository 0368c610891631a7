// What the page does is tested in tests/browser/.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/files.h"
#include "tests/support/process.h"
#include "tests/support/recording_builder.h"

namespace jfr {
namespace {

using ::testing::HasSubstr;

nlohmann::json flame_data_in(const std::string& page) {
  const std::string_view mark = "id=\"data\">";
  const size_t begin = page.find(mark) + mark.size();
  return nlohmann::json::parse(page.substr(begin, page.find("</script>", begin) - begin));
}

TEST(Flamegraph, ShowsClassesAndMarksTruncatedStacks) {
  RecordingBuilder builder;
  builder.event("jdk.ObjectAllocationOutsideTLAB",
                {.stack = {"java.util.List.of", "a.B.c:4"}, .truncated = true},
                {{"objectClass", builder.java_class("[Ljava.lang.Object;")}, {"allocationSize", 64}});
  const nlohmann::json graph = flame_data_in(jfr_output({"flamegraph", "-"}, {.input = builder.bytes()}));
  EXPECT_EQ(graph["unit"], "bytes");
  EXPECT_EQ(graph["paths"]["names"].dump(),
            R"(["[truncated]","a.B.c","java.util.List.of","java.lang.Object[]"])");
}

TEST(FlamegraphThreaded, DoesNotDependOnJobs) {
  const auto draw = [](const char* jobs) {
    return jfr_output({"flamegraph", "--profile", "alloc", "--by-thread", "--lines", "--jobs", jobs,
                       testdata("shop-chunks.jfr")});
  };
  EXPECT_TRUE(draw("1") == draw("4"));
}

TEST(Flamegraph, DrawsTheReadablePartOfADamagedRecording) {
  const std::string whole = read_file(testdata("shop-chunks.jfr"));
  const Outcome outcome =
      run_jfr({"flamegraph", "-"}, {.input = whole + "not a chunk" + whole.substr(0, 999)});
  EXPECT_EQ(outcome.status, 3) << outcome.err;
  EXPECT_EQ(flame_data_in(outcome.out)["sides"],
            flame_data_in(jfr_output({"flamegraph", "-"}, {.input = whole}))["sides"]);
}

TEST(Flamegraph, HarmsNeitherFilesNorTerminals) {
  const TemporaryFolder folder;
  const std::string bytes = read_file(testdata("shop.jfr"));
  const std::string recording = write_file(folder / "a.jfr", bytes);
  const std::string page = write_file(folder / "a.html", "old");
  const Outcome without_samples =
      run_jfr({"flamegraph", "--threads", "none", recording, "--force", "--output", page});
  EXPECT_EQ(without_samples.status, 1);
  EXPECT_THAT(without_samples.err, HasSubstr("found no samples in a.jfr"));
  EXPECT_EQ(read_file(page), "old");

  const Outcome on_terminal = run_jfr({"flamegraph", recording}, {.terminal = true});
  EXPECT_EQ(on_terminal.status, 2);
  EXPECT_EQ(on_terminal.out, "");
}

}  // namespace
}  // namespace jfr

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>
#include <map>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>
#include <regex>

#include "tests/support/expected.h"
#include "tests/support/files.h"
#include "tests/support/jdk.h"
#include "tests/support/process.h"
#include "tests/support/text.h"

namespace jfr {
namespace {

using ::testing::HasSubstr;

// The JDK writes a character beyond U+FFFF as two references, which no XML parser accepts.
std::string with_joined_surrogates(std::string xml) {
  const std::string rocket = "&#55357;&#56960;";
  for (size_t at = xml.find(rocket); at != std::string::npos; at = xml.find(rocket, at)) {
    xml.replace(at, rocket.size(), "&#128640;");
  }
  return xml;
}

class OutputOfTheJdk : public ::testing::TestWithParam<const char*> {};

TEST_P(OutputOfTheJdk, IsMatchedByteForByte) {
  const std::vector<ExpectedCase> cases = expected_cases(GetParam());
  ASSERT_GE(cases.size(), 9U);
  for (const ExpectedCase& expected : cases) {
    EXPECT_TRUE(
        same_text(jfr_output(expected.arguments), with_joined_surrogates(expected_output(expected.name))))
        << expected;
  }
}

INSTANTIATE_TEST_SUITE_P(Commands, OutputOfTheJdk, ::testing::Values("summary", "metadata", "print"));

TEST(PrintThreaded, GivesTheSameWithAnyNumberOfJobs) {
  for (const char* format : {"--exact", "--ndjson"}) {
    const auto print = [&](const char* jobs) {
      return jfr_output({"print", format, "--stack-depth", "1", "--categories", "Java Application,Shop",
                         "--jobs", jobs, testdata("shop-chunks.jfr")});
    };
    EXPECT_TRUE(same_text(print("5"), print("1"))) << format;
  }
}

TEST(Print, NdjsonHasTheValuesOfTheJdksJsonWithTimesInRfc3339) {
  std::string jdk_json = expected_output("values/print.json");
  jdk_json = std::regex_replace(jdk_json, std::regex(R"("[-+]\d{4,}-\d\d-\d\dT[^"]*")"), "null");
  jdk_json = std::regex_replace(jdk_json, std::regex(R"((T\d\d:\d\d)Z)"), "$1:00Z");
  nlohmann::json events = nlohmann::json::array();
  for (const std::string& line : lines_of(jfr_output(
           {"print", "--ndjson", "--stack-depth", "2", "--events", "values.*", testdata("values.jfr")}))) {
    events.push_back(nlohmann::json::parse(line));
  }
  nlohmann::json expected = nlohmann::json::array();
  const nlohmann::json document = nlohmann::json::parse(jdk_json);
  for (const nlohmann::json& event : document["recording"]["events"]) {
    if (event["type"].get<std::string>().starts_with("values.")) expected.push_back(event);
  }
  EXPECT_GT(expected.size(), 100U);
  EXPECT_TRUE(events == expected);
}

TEST(Print, XmlIsWellFormed) {
  pugi::xml_document document;
  ASSERT_TRUE(document.load_string(
      jfr_output({"print", "--xml", "--events", "Text", testdata("values.jfr")}).c_str()));
  EXPECT_EQ(document.select_nodes("//value[@name='text' and .='rocket \xF0\x9F\x9A\x80']").size(), 3U);
}

// Two JVMs reuse each other's ids and keys, and have different clocks.
TEST(JoinedRecordings, PrintAsTheJdkPrintsEachAlone) {
  const TemporaryFolder folder;
  const std::string joined = write_file(
      folder / "joined.jfr", read_file(testdata("shop-11.jfr")) + read_file(testdata("shop-17.jfr")));
  EXPECT_TRUE(same_text(jfr_output({"print", joined}),
                        expected_output("shop-11/print.txt") + expected_output("shop-17/print.txt")));
}

std::map<std::string, int64_t> counts_in_summary(const std::string& text) {
  std::map<std::string, int64_t> counts;
  for (const std::string& line : lines_of(text.substr(text.rfind("=\n") + 2))) {
    const size_t name_end = line.find(' ', 1);
    counts[line.substr(1, name_end - 1)] += std::stoll(line.substr(name_end));
  }
  return counts;
}

TEST(JoinedRecordings, AreSummedByNameInTextAndJson) {
  const TemporaryFolder folder;
  const std::string joined =
      write_file(folder / "joined.jfr", read_file(testdata("shop-8.jfr")) + read_file(testdata("shop.jfr")));
  std::map<std::string, int64_t> expected = counts_in_summary(expected_output("shop-8/summary.txt"));
  for (const auto& [name, count] : counts_in_summary(expected_output("shop/summary.txt")))
    expected[name] += count;
  EXPECT_EQ(counts_in_summary(jfr_output({"summary", joined})), expected);

  const nlohmann::json summary = nlohmann::json::parse(jfr_output({"summary", "--json", joined}));
  std::map<std::string, int64_t> counts;
  size_t bytes = 0;
  for (const nlohmann::json& row : summary["events"]) {
    counts[row["type"]] = row["count"];
    bytes += row["bytes"].get<size_t>();
  }
  EXPECT_EQ(counts, expected);
  EXPECT_EQ(summary["chunks"], 2);
  EXPECT_EQ(bytes + size_t{2} * 68, read_file(joined).size());
}

TEST(Print, WarnsOfAFilterThatMatchesNoType) {
  const Outcome got =
      run_jfr({"print", "--json", "--events", "CPULaod", "--categories", "Colector", testdata("shop.jfr")});
  EXPECT_EQ(got.status, 0);
  EXPECT_EQ(got.out, "{\n  \"recording\": {\n    \"events\": []\n  }\n}");
  EXPECT_THAT(got.err, HasSubstr("no event type matches 'CPULaod'; did you mean 'jdk.CPULoad'?"));
  EXPECT_THAT(got.err, HasSubstr("no category matches 'Colector'; did you mean 'Collector'?"));
}

TEST(Print, RefusesSlipsWithTheStatusOfTheJdk) {
  struct Slip {
    std::vector<std::string> arguments;
    int status;
    const char* message;
  };
  const std::string file = testdata("shop.jfr");
  for (const Slip& slip : std::vector<Slip>{
           {{"print"}, 2, "missing file"},
           {{"print", "--event", "X", file}, 2, "did you mean '--events'?"},
           {{"print", "--events", file}, 2, "missing filter after --events"},
           {{"print", "--events", "CPULoad", "ThreadSleep", file}, 2, "--events 'CPULoad,ThreadSleep'"},
           {{"print", "--events", "CPULoad", "--events", "ThreadSleep", file}, 2, "give --events once"},
           {{"print", "--events", "--json", file}, 2, "missing value for --events"},
           {{"print", "--events", "--jsn", file}, 2, "missing filter after --events"},
           {{"print", "CPULoad", file}, 2, "write --events 'CPULoad'"},
           {{"print", "--json", "--xml", file}, 2, "only one format"},
           {{"print", "--stack-depth", "-1", file}, 2, "--stack-depth takes a whole number"},
           {{"print", file, "--stack-depth"}, 2, "missing value for --stack-depth"},
           {{"print", "--events", file, file}, 1, "quote wildcards"},
           {{"print", "--json", "missing.jfr"}, 1, "missing.jfr"},
       }) {
    const Outcome got = run_jfr(slip.arguments);
    EXPECT_EQ(got.status, slip.status) << got;
    EXPECT_THAT(got.err, HasSubstr(slip.message));
    EXPECT_EQ(got.out, "");
  }
}

TEST(Print, FailsOnAFullDiskAndEndsQuietlyOnAClosedPipe) {
  const Outcome full = run_jfr({"print", testdata("shop.jfr")}, {.stdout_path = "/dev/full"});
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.err, HasSubstr("No space left on device"));

  ChildProcess child = start_jfr({"print", "--json", testdata("shop.jfr")});
  EXPECT_EQ(child.read_line(), "{");
  child.close_output();
  const Outcome closed = child.wait();
  EXPECT_EQ(closed.signal, SIGPIPE);
  EXPECT_EQ(closed.err, "");
}

TEST(MetadataCommand, WithoutFileOrJdkAsksForAFile) {
  const Outcome got = run_jfr({"metadata"});
  EXPECT_EQ(got.status, 1);
  EXPECT_THAT(got.err, HasSubstr("a file is needed"));
}

TEST(MetadataCommand, WithoutFileShowsTheTypesOfTheJdk) {
  JFR_REQUIRE_JDK(jdk, 17);
  const std::string expected =
      run_jdk_tool(jdk, {"jfr", "metadata", "--categories", "GC,Operating System"}).out;
  ASSERT_THAT(expected, HasSubstr("class GarbageCollection extends jdk.jfr.Event"));
  EXPECT_TRUE(same_text(
      jfr_output({"metadata", "--categories", "GC,Operating System"}, {.env = {"JAVA_HOME=" + jdk.home}}),
      expected));
}

}  // namespace
}  // namespace jfr

#include <gmock/gmock.h>

#include <filesystem>

#include "libformat/base/text/strings.h"
#include "tests/support/files.h"
#include "tests/support/process.h"
#include "tests/support/text.h"

namespace jfr {
namespace {

constexpr std::string_view kSmallJfc = R"(<!-- Owned by the orders team. -->
<configuration version="2.0" label="Small">
  <event name="a">
    <setting name="enabled" control="f">true</setting>
    <setting name="threshold" control="t">1 ms</setting>
    <setting name="mode" control="s">1</setting>
  </event>
  <control>
    <flag name="f" label="F">true</flag>
    <selection name="s" label="S" default="one">
      <option name="one" label="One">1</option>
      <option name="two" label="Two">2</option>
    </selection>
    <text name="t" label="T" contentType="timespan">1 ms</text>
  </control>
</configuration>
)";

class ConfigureCommand : public testing::Test {
 protected:
  ConfigureCommand() { write_file(folder / "small.jfc", kSmallJfc); }

  // `words` is split at spaces.
  Outcome configure(const std::string& words, RunOptions options = {}) const {
    options.directory = folder.path();
    return run_jfr(split_list("configure " + words, ' '), options);
  }
  std::string written_message(const std::string& name) const {
    return "Configuration written successfully to:\n" +
           (std::filesystem::canonical(folder.path()) / name).string() + '\n';
  }
  // A folder with the presets and the java of a JDK, where the java does nothing.
  std::string make_jdk(const std::string& name, const std::string& version) const {
    write_file(folder / (name + "/lib/jfr/default.jfc"), kSmallJfc);
    write_file(folder / (name + "/release"), "JAVA_VERSION=\"" + version + "\"\n");
    std::filesystem::permissions(write_file(folder / (name + "/bin/java"), ""),
                                 std::filesystem::perms::owner_all);
    return folder / name;
  }

  TemporaryFolder folder;
};

TEST_F(ConfigureCommand, WorksWithNoJdkInReach) {
  const Outcome made =
      configure("--input profile locking-threshold=5ms memory-leaks=gc-roots --output orders.jfc");
  EXPECT_EQ(made.out, written_message("orders.jfc")) << made;
  EXPECT_THAT(made.err, testing::HasSubstr("built-in presets, equal to JDK 25's (no JDK was found)"));
  EXPECT_EQ(configure("--check orders.jfc").out, "orders.jfc: no problems\n");
  EXPECT_EQ(configure("--diff profile orders.jfc").out,
            "Setting                         profile  orders.jfc\n"
            "jdk.JavaMonitorEnter#threshold  10 ms    5 ms\n"
            "jdk.JavaMonitorWait#threshold   10 ms    5 ms\n"
            "jdk.OldObjectSample#cutoff      0 ns     1 h\n"
            "jdk.ThreadPark#threshold        10 ms    5 ms\n"
            "jdk.ThreadSleep#threshold       10 ms    5 ms\n");
}

TEST_F(ConfigureCommand, TakesItsInputFromAPipeAndKnowsAMisspeltPreset) {
  EXPECT_EQ(configure("--input - t=5ms", {.input = std::string(kSmallJfc)}).status, 0);
  EXPECT_THAT(configure("--diff small.jfc custom.jfc").out,
              testing::ContainsRegex("a#threshold +1 ms +5 ms"));
  for (const char* words : {"--diff defualt small.jfc", "--check Default.jfc"}) {
    EXPECT_THAT(configure(words).err, testing::HasSubstr("did you mean 'default'?"));
  }
}

TEST_F(ConfigureCommand, KnowsTheEventsOfJdk26) {
  const std::string settings =
      "jdk.StringDeduplication#enabled=true jdk.FinalFieldMutation#stackTrace=false "
      "jdk.StringDeduplication#threshold=5ms";
  const Outcome made = configure(settings);
  EXPECT_EQ(made.status, 0);
  EXPECT_THAT(made.err, testing::Not(testing::HasSubstr("warning")));
  EXPECT_THAT(configure("--diff default custom.jfc").out,
              testing::ContainsRegex("jdk.StringDeduplication#enabled .* true"));
  EXPECT_EQ(configure("--check custom.jfc").out, "custom.jfc: no problems\n");
  EXPECT_EQ(configure("jdk.FinalFieldMutation#period=1s").status, 1);

  const std::string older = "--jdk " + make_jdk("older", "21.0.3");
  EXPECT_THAT(configure(older + ' ' + settings).err, testing::HasSubstr("a later JDK has it"));
  const Outcome checked = configure(older + " --check custom.jfc");
  EXPECT_THAT(checked.out + checked.err,
              testing::HasSubstr("'jdk.FinalFieldMutation', which came with JDK 26"));
}

TEST_F(ConfigureCommand, TakesPresetsFromTheNearestJdk) {
  const std::string option = "--jdk " + make_jdk("option", "11.0.1");
  const std::string home = "JAVA_HOME=" + make_jdk("home", "17.0.2");
  const std::string path = "PATH=" + make_jdk("path", "21.0.3") + "/bin";
  EXPECT_THAT(configure(option + " f=false", {.env = {home, path}}).err,
              testing::HasSubstr("presets of JDK 11.0.1"));
  EXPECT_THAT(configure("f=false", {.env = {home, path}}).err, testing::HasSubstr("presets of JDK 17.0.2"));
  EXPECT_THAT(configure("f=false", {.env = {path}}).err, testing::HasSubstr("presets of JDK 21.0.3"));
  EXPECT_THAT(configure("gc=off", {.env = {"JAVA_HOME=" + folder.path()}}).err,
              testing::HasSubstr("which has no presets"));
  EXPECT_THAT(run_jfr({"help", "configure"}, {.env = {home}}).out, testing::HasSubstr("s=<one|two>  (one)"));
  EXPECT_THAT(configure("--input small.jfc --help").out, testing::HasSubstr("t=<timespan>  (1 ms)"));

  const Outcome too_old = configure("method-trace=a.B", {.env = {home}});
  EXPECT_EQ(too_old.status, 1);
  EXPECT_THAT(too_old.err, testing::ContainsRegex("JDK 17.0.2 has no option 'method-trace'.*--jdk builtin"));
  EXPECT_EQ(configure("--jdk builtin method-trace=a.B", {.env = {home}}).status, 0);
}

TEST_F(ConfigureCommand, AFailureLeavesTheOutputAlone) {
  write_file(folder / "old.jfc", "<configuration version='1.0' label='Old'/>");
  write_file(folder / "other.xml", "<project/>");
  std::filesystem::resize_file(write_file(folder / "huge.jfc", kSmallJfc), (16 << 20) + 1);
  const std::vector<std::tuple<std::string, int, std::string>> cases = {
      {"gc=off jdk.CPULoad#enabled=ture", 1, "takes 'true' or 'false'"},
      {"--input missing.jfc", 1, "missing.jfc: No such file"},
      {"--input profil", 1, "did you mean 'profile'?"},
      {"--input ,", 1, "--input is empty"},
      {"jdk.FileRead.threshold=5ms", 1, "did you mean the setting 'jdk.FileRead#threshold'?"},
      {"profile", 2, "goes after --input"},
      {"--input old.jfc", 1, "old.jfc:1: the format version is '1.0'"},
      {"--input other.xml", 1, "not a settings file"},
      {"--input huge.jfc", 1, "the limit is 16 MB"},
      {"--input " + testdata("values.jfr"), 1, "is a recording"},
      {"--jdk .", 1, "no lib/jfr/default.jfc"},
      {"--output second.jfc", 1, "only one output"},
      {"gc=", 2, "not of the form"},
      {"--check old.jfc", 2, "--check goes with no other option"},
  };
  for (const auto& [words, status, message] : cases) {
    const Outcome outcome = configure(words + " --output small.jfc");
    EXPECT_EQ(outcome.status, status) << words;
    EXPECT_THAT(outcome.err, testing::HasSubstr(message));
  }
  EXPECT_EQ(read_file(folder / "small.jfc"), kSmallJfc);
  EXPECT_EQ(configure("--output x.txt").status, 1);
  EXPECT_EQ(configure("--verbose").status, 2);
  EXPECT_EQ(configure("--diff default").status, 2);
}

TEST_F(ConfigureCommand, VerbosePrintsABlockPerOption) {
  const Outcome outcome =
      configure("--verbose --input small.jfc s=one t=5ms s=two +b#x=y a#mode=p=q --output small.jfc");
  EXPECT_EQ(outcome.out,
            "\nSetting:\n\"a#enabled=true\"\n\"a#mode=2\"\n\"a#threshold=1 ms\"\n"
            "\nSetting:\n\"a#threshold=5 ms\"\n"
            "\nSetting:\n\"a#mode=p=q\"\n" +
                written_message("small.jfc"));
  EXPECT_THAT(read_file(folder / "small.jfc"), testing::HasSubstr("<!-- Owned by the orders team. -->"));
}

TEST_F(ConfigureCommand, VerboseListsEventsInCategories) {
  write_file(folder / "nested.jfc",
             "<configuration version='2.0' label='N'><category><event name='a'>"
             "<setting name='x'>1</setting></event></category></configuration>");
  EXPECT_EQ(configure("--verbose --input nested.jfc --output out.jfc").out,
            "\nSetting:\n\"a#x=1\"\n" + written_message("out.jfc"));
}

TEST_F(ConfigureCommand, TheWizardTakesPipedAnswers) {
  const Outcome outcome =
      configure("--interactive --input small.jfc", {.input = "maybe\nN\r\nx\n3\n2\n\nmine\nmine.jfc"});
  EXPECT_THAT(outcome.out, testing::HasSubstr("4 questions"));
  EXPECT_THAT(outcome.out,
              testing::EndsWith(
                  "\n\nF [Y/N]: Yes (default)\nNot a valid choice.\nUsing: No\n"
                  "\nS: One (default)\n1. One\n2. Two\nMust enter a number, or ENTER to select default.\n"
                  "Not in range.\nUsing: Two\n"
                  "\nT: 1 ms  (default)\nUsing default: 1 ms\n"
                  "\nFilename: custom.jfc (default)\nFilename must end with .jfc.\n" +
                  written_message("mine.jfc")));
  EXPECT_EQ(configure("--diff small.jfc mine.jfc").out,
            "Setting    small.jfc  mine.jfc\na#enabled  true       false\na#mode     1          2\n");
}

TEST_F(ConfigureCommand, TheWizardTakesSeveralFiltersAndCanBeLeft) {
  for (const char* ending : {"q\n", ""}) {
    const Outcome outcome =
        configure("--interactive", {.input = std::string(7, '\n') + "5\n5ms\na.*\na.B;c.D\n" + ending});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, testing::ContainsRegex(
                                 "with a unit.*Using: 5 ms\n.*Not a valid method filter.*Using: a.B;c.D\n"));
    EXPECT_THAT(outcome.out, testing::EndsWith("\n\nAbort.\n"));
    EXPECT_FALSE(file_exists(folder / "custom.jfc"));
  }
}

TEST_F(ConfigureCommand, CheckGoesThroughEveryFile) {
  write_file(folder / "broken.jfc", "<configuration>\n<event></configuration>");
  write_file(folder / "default.jfc",
             "<configuration version='2.1'>\n<event name='e'><setting "
             "name='enabled'>1</setting></event></configuration>");
  write_file(folder / "long.jfc", std::string(kSmallJfc) + std::string(1 << 20, ' '));
  const Outcome outcome = configure("--check broken.jfc default.jfc long.jfc small.jfc");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, testing::HasSubstr("broken.jfc: line 2, column 10"));
  EXPECT_EQ(outcome.out,
            "default.jfc:2: the JVM would ignore '1' for e#enabled, which takes 'true' or 'false'\n"
            "long.jfc:1: the JVM refuses this file: it has more than 1048576 characters\n"
            "small.jfc: no problems\n");
  EXPECT_EQ(configure("--check default.jfc").status, 1);
  EXPECT_THAT(configure("--input default.jfc gc=off").err, testing::HasSubstr("write ./default.jfc"));
  EXPECT_EQ(configure("--check default profile small.jfc").status, 0);
}

// testdata/regenerate names what each recording changes in JDK 25's `profile`.
TEST_F(ConfigureCommand, DiffReadsTheSettingsOfARecording) {
  const std::string recording = read_file(testdata("modern.jfr"));
  write_file(folder / "misnamed.jfc", recording);
  const auto rows = [](const Outcome& outcome) {
    std::vector<std::vector<std::string>> cells;
    for (const std::string& line : lines_of(outcome.out)) cells.push_back(split_list(line, ' '));
    if (!cells.empty()) cells.erase(cells.begin());
    return cells;
  };
  const std::vector<std::vector<std::string>> expected = {
      {"jdk.CPUTimeSample#enabled", "false", "true"},
      {"jdk.MethodTiming#filter", "''", "Modern::price;Modern::serve"},
      {"jdk.MethodTrace#filter", "''", "Modern::pause"},
      {"jdk.SystemProcess#enabled", "true", "false"}};
  EXPECT_EQ(rows(configure("--diff profile misnamed.jfc")), expected);
  EXPECT_EQ(rows(configure("--diff profile -", {.input = recording})), expected);

  const Outcome damaged = configure("--diff profile -", {.input = recording + recording.substr(0, 40)});
  EXPECT_EQ(damaged.status, 3);
  EXPECT_EQ(rows(damaged), expected);

  const Outcome same = configure("--diff small.jfc -", {.input = std::string(kSmallJfc)});
  EXPECT_EQ(same.out, "");
  EXPECT_THAT(same.err, testing::HasSubstr("have the same effect"));
}

}  // namespace
}  // namespace jfr

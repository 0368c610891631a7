// What every command shares: help, wrong usage, and output that cannot be written.
#include <gmock/gmock.h>

#include <csignal>

#include "libformat/base/text/strings.h"
#include "tests/support/process.h"
#include "tests/support/text.h"

namespace jfr {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

std::vector<std::string> commands_in_program_help() {
  const std::string help = jfr_output({"help"});
  const size_t start = help.find("Commands:\n  ") + std::string_view("Commands:\n").size();
  std::vector<std::string> names;
  for (const std::string& row : lines_of(help.substr(start, help.find("\n\n", start) - start))) {
    if (!row.starts_with("   ")) names.push_back(split_list(row, ' ').front());
  }
  return names;
}

// The reader leaves before jfr starts, so the first write finds the pipe closed.
Outcome run_help_into_closed_pipe(const std::string& shell_setup) {
  ChildProcess child({"sh", "-c", shell_setup + "read go; exec \"$0\" help", jfr_program()});
  child.close_output();
  child.write("go\n");
  return child.wait();
}

TEST(Program, EverySpellingOfHelpListsTheCommands) {
  const std::string help = jfr_output({"help"});
  EXPECT_THAT(help, StartsWith("Usage: jfr COMMAND"));
  EXPECT_THAT(help, HasSubstr("Examples:"));
  EXPECT_THAT(commands_in_program_help(), ::testing::IsSupersetOf({"help", "version"}));
  EXPECT_EQ(jfr_output({}), help);
  for (const char* spelling : {"--help", "-h", "-?"}) EXPECT_EQ(jfr_output({spelling}), help) << spelling;
}

TEST(Program, EveryCommandHasHelpWithExamples) {
  for (const std::string& command : commands_in_program_help()) {
    SCOPED_TRACE(command);
    const std::string help = jfr_output({"help", command});
    EXPECT_THAT(help, StartsWith("Usage: jfr " + command));
    EXPECT_THAT(help, HasSubstr("\nExamples:\n"));
    for (const char* spelling : {"--help", "-h", "-?"}) EXPECT_EQ(jfr_output({command, spelling}), help);
  }
}

TEST(Program, PrintsItsVersionAlone) {
  const std::string version = jfr_output({"version"});
  EXPECT_THAT(version, ::testing::MatchesRegex("[0-9]+\\.[0-9]+\\.[0-9]+\n"));
  EXPECT_EQ(jfr_output({"--version"}), version);
}

TEST(Program, IgnoresOptionsForTheJvm) {
  EXPECT_EQ(jfr_output({"-J-Xmx2g", "help", "-J-Duser.language=en", "version"}),
            jfr_output({"help", "version"}));
}

TEST(Program, WrongUsageNamesTheCauseAndExitsWith2) {
  const std::pair<std::vector<std::string>, std::string> cases[] = {
      {{"verison"}, "unknown command 'verison'; did you mean 'version'?\n"},
      {{"help", "verison"}, "unknown command 'verison'; did you mean 'version'?\n"},
      {{"xyzzy"}, "unknown command 'xyzzy'\n"},
      {{""}, "unknown command ''\n"},
      {{"version", "--hlep"}, "unknown option --hlep; did you mean '--help'?\n"},
      {{"version", "--xyzzy=1"}, "unknown option --xyzzy\n"},
      {{"hot-methods"}, "it is a view: jfr view hot-methods FILE\n"},
      {{"--json", "print"}, "the command comes before its options\n"},
      {{jfr_program()}, "the command comes before the file"},
      {{"flamegraph", "-o", "a.html"}, "unknown option -o; did you mean '--output'?\n"},
      {{"view", "--output", "a.csv"}, "unknown option --output; to keep the result, add > FILE\n"},
      {{"view", "--csv"}, "unknown option --csv; this command has --format csv\n"},
      {{"print", "--json=1", "--app"}, "--json takes no value\n"},
      {{"print", "--threads=", "a.jfr"}, "missing value for --threads\n"},
      {{"version", "extra"}, "too many arguments\n\nUsage: jfr version\n"},
  };
  for (const auto& [arguments, message] : cases) {
    const Outcome outcome = run_jfr(arguments);
    EXPECT_EQ(outcome.status, 2) << outcome;
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST(Program, EveryCommandRejectsAnUnknownOption) {
  for (const std::string& command : commands_in_program_help()) {
    const Outcome outcome = run_jfr({command, "--xyzzy"});
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_THAT(outcome.err, StartsWith("jfr " + command + ": unknown option --xyzzy"));
  }
}

TEST(Program, ColoursErrorsOnlyOnATerminalThatWantsIt) {
  EXPECT_THAT(run_jfr({"xyzzy"}, {.terminal_err = true}).err, StartsWith("\x1b["));
  EXPECT_THAT(run_jfr({"xyzzy"}, {.env = {"NO_COLOR=1"}, .terminal_err = true}).err, StartsWith("jfr: "));
  EXPECT_THAT(run_jfr({"xyzzy"}).err, StartsWith("jfr: "));
}

TEST(Program, AFullDiskIsAnError) {
  const Outcome outcome = run_jfr({"help"}, {.stdout_path = "/dev/full"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("standard output: No space left on device"));
}

TEST(Program, AFileSizeLimitIsAnError) {
  const TemporaryFolder folder;
  const Outcome outcome = run_jfr({"help"}, {.stdout_path = folder / "out", .limits = {{RLIMIT_FSIZE, 10}}});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("standard output: File too large"));
}

TEST(Program, AClosedPipeEndsItQuietly) {
  for (const char* shell_setup : {"", "trap '' PIPE; "}) {
    const Outcome outcome = run_help_into_closed_pipe(shell_setup);
    EXPECT_EQ(outcome.signal, SIGPIPE) << shell_setup;
    EXPECT_EQ(outcome.err, "");
  }
}

}  // namespace
}  // namespace jfr

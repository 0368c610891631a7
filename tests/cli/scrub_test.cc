#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>

#include "tests/support/files.h"
#include "tests/support/process.h"
#include "tests/support/recording_builder.h"

namespace jfr {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class ScrubCommand : public testing::Test {
 protected:
  ScrubCommand() {
    RecordingBuilder builder;
    builder.event("jdk.InitialEnvironmentVariable", {.at = 1},
                  {{"key", "DB_PASSWORD"}, {"value", "hunter2x"}});
    builder.event("jdk.InitialEnvironmentVariable", {.at = 1}, {{"key", "DB_HOST"}, {"value", "pg"}});
    builder.next_chunk(10'000'000'000);
    for (int64_t second = 11; second <= 22; ++second) {
      builder.event("shop.Order", {.at = second * 1'000'000'000, .thread = second == 11 ? "main" : "web"},
                    {{"note", "for hunter2x"}});
    }
    builder.write(folder_ / "in.jfr");
  }

  Outcome run(std::vector<std::string> arguments, RunOptions options = {}) const {
    options.directory = folder_.path();
    return run_jfr(std::move(arguments), std::move(options));
  }
  std::string events_of(const std::string& name) const { return jfr_output({"print", folder_ / name}); }

  TemporaryFolder folder_;
};

TEST_F(ScrubCommand, ReportsAsTheJdkDoes) {
  const std::string heading = "Scrubbed recording file written to:\n" +
                              std::filesystem::canonical(folder_.path()).string() + "/in-scrubbed.jfr\n";
  EXPECT_EQ(run({"scrub", "./in.jfr"}).out, heading + "No events removed.\n");
  EXPECT_EQ(
      run({"scrub", "--exclude-events", "Initial*", "--exclude-threads", "web", "in.jfr"}).out,
      heading +
          "Removed events:\njdk.InitialEnvironmentVariable   2/2\nshop.Order                     11/12\n");
}

TEST_F(ScrubCommand, KeepsEveryEventOfRealRecordings) {
  for (const char* name : {"shop-8.jfr", "values.jfr"}) {
    jfr_output({"scrub", "--no-redact", "--force", testdata(name), folder_ / "out.jfr"});
    EXPECT_TRUE(events_of("out.jfr") == jfr_output({"print", testdata(name)})) << name;
  }
}

TEST_F(ScrubCommand, WarnsOfEachItemThatMatchesNothing) {
  const Outcome got = run({"scrub", "--exclude-events", "Order,Zebra,Zip*", "--include-events", "*,Ordre",
                           "--exclude-threads", "nobody", "in.jfr"});
  EXPECT_EQ(got.status, 0);
  for (const char* item : {"'Zebra'", "'Zip*'", "'Ordre'", "'nobody'"}) EXPECT_THAT(got.err, HasSubstr(item));
}

TEST_F(ScrubCommand, WritesNothingAfterAMisspeltExclusion) {
  for (const char* typo : {"InitialEnviromentVariables", "jdk.initialenvironmentvariable", "jdk.Inital*"}) {
    for (const char* out : {"out.jfr", "-"}) {
      const Outcome got = run({"scrub", "--exclude-events", typo, "in.jfr", out});
      EXPECT_EQ(got.status, 1) << typo;
      EXPECT_THAT(got.err, HasSubstr("did you mean 'jdk.InitialEnvironmentVariable'"));
      EXPECT_EQ(got.out, "");
    }
  }
  EXPECT_THAT(list_folder(folder_.path()), ElementsAre("in.jfr"));
}

TEST_F(ScrubCommand, WritesNothingAfterAMisspeltThread) {
  for (const char* typo : {"mian", "Main", "web,man"}) {
    for (const char* out : {"out.jfr", "-"}) {
      const Outcome got = run({"scrub", "--no-redact", "--exclude-threads", typo, "in.jfr", out});
      EXPECT_EQ(got.status, 1) << typo;
      EXPECT_THAT(got.err, HasSubstr("did you mean 'main'"));
      EXPECT_EQ(got.out, "");
    }
  }
  EXPECT_THAT(list_folder(folder_.path()), ElementsAre("in.jfr"));
}

TEST_F(ScrubCommand, RefusesWrongUsageAndNeverReplacesItsInput) {
  const std::string before = read_file(folder_ / "in.jfr");
  std::filesystem::create_symlink("in.jfr", folder_ / "soft.jfr");
  std::filesystem::create_hard_link(folder_ / "in.jfr", folder_ / "hard.jfr");
  const std::vector<std::string> cases[] = {{"scrub", "in.jfr", "./in.jfr"},
                                            {"scrub", "in.jfr", "soft.jfr"},
                                            {"scrub", "in.jfr", "hard.jfr"},
                                            {"scrub", ".", "in.jfr"},
                                            {"scrub", "-", "in.jfr"},
                                            {"scrub", "-"},
                                            {"scrub"},
                                            {"scrub", "in.jfr", "a", "b"},
                                            {"scrub", "--check", "in.jfr", "a"},
                                            {"scrub", "--exclude-events", "", "in.jfr"},
                                            {"scrub", "--throttle", "Order=fast", "in.jfr"},
                                            {"scrub", "--redact-regex", "", "in.jfr"},
                                            {"scrub", "--no-redact", "--check", "in.jfr"},
                                            {"scrub", "--no-redact", "--redact-key", "x", "in.jfr"},
                                            {"scrub", "--exclude-events", "in.jfr"},
                                            {"scrub", "--throttle", "1/s", "in.jfr"},
                                            {"scrub", "--redact-regex", "(hunter2x", "in.jfr"}};
  for (const std::vector<std::string>& arguments : cases) {
    // Wine cannot tell which file a Unix parent has opened as a stream.
    if (is_testing_windows() && arguments.size() == 3 && arguments[1] == "-") continue;
    const Outcome got = run(arguments, {.stdin_path = folder_ / "in.jfr"});
    EXPECT_EQ(got.status, 2) << arguments.back() << got;
    EXPECT_THAT(got.err, Not(HasSubstr("hunter2x")));
  }
  EXPECT_EQ(read_file(folder_ / "in.jfr"), before);
}

TEST_F(ScrubCommand, RefusesAGlobThatTheShellHasExpanded) {
  const std::string before = read_file(folder_ / "in.jfr");
  write_file(folder_ / "a.jfr", before);
  write_file(folder_ / "b.jfr", before);
  for (const char* option :
       {"--include-events", "--exclude-categories", "--include-threads", "--redact-key"}) {
    const Outcome got = run({"scrub", option, "a.jfr", "b.jfr", "in.jfr"});
    EXPECT_EQ(got.status, 1) << option;
    EXPECT_THAT(got.err, HasSubstr("quote wildcards"));
  }
  EXPECT_EQ(read_file(folder_ / "in.jfr"), before);
  write_file(folder_ / "main", "");
  EXPECT_THAT(run({"scrub", "--exclude-threads", "main,", "in.jfr"}).out, HasSubstr("shop.Order 1/12"));
}

TEST_F(ScrubCommand, KeepsItsReportOutOfACopyOnStandardOutput) {
  run({"scrub", "in.jfr", "out.jfr"});
  for (const char* name : {"-", "/dev/stdout", "/dev/fd/1"}) {
    EXPECT_TRUE(run({"scrub", "in.jfr", name}).out == read_file(folder_ / "out.jfr")) << name;
    EXPECT_EQ(run({"scrub", "in.jfr", name}, {.terminal = true}).status, 2) << name;
  }
}

TEST_F(ScrubCommand, CompressesByNameAndWorksInAPipe) {
  for (const auto& [name, magic] :
       {std::pair("out.jfr.gz", "\x1F\x8B"), std::pair("out.zst", "\x28\xB5\x2F\xFD")}) {
    EXPECT_EQ(run({"scrub", "--no-redact", "in.jfr", name}).status, 0);
    EXPECT_THAT(read_file(folder_ / name), testing::StartsWith(magic));
    EXPECT_EQ(events_of(name), events_of("in.jfr"));
  }
  EXPECT_THAT(run({"scrub", "in.jfr", "out.zip"}).err, HasSubstr("end the name in .zst or .gz"));
  EXPECT_FALSE(file_exists(folder_ / "out.zip"));
  run({"scrub", "--redact", "in.jfr", "out.jfr"});
  EXPECT_EQ(run({"scrub", "--redact", "-", "-"}, {.input = read_file(folder_ / "out.jfr.gz")}).out,
            read_file(folder_ / "out.jfr"));
}

TEST_F(ScrubCommand, RedactsByDefaultAndTellsWhatOnStandardError) {
  const Outcome got = run({"scrub", "in.jfr", "out.jfr"});
  EXPECT_THAT(got.out, testing::EndsWith("out.jfr\nNo events removed.\n"));
  EXPECT_THAT(got.err,
              AllOf(HasSubstr("DB_PASSWORD=***"), HasSubstr("host names"), Not(HasSubstr("hunter2x"))));
  EXPECT_THAT(read_file(folder_ / "out.jfr"), Not(HasSubstr("hunter2x")));
  EXPECT_TRUE(run({"scrub", "--redact", "in.jfr", "-"}).out == read_file(folder_ / "out.jfr"));

  const Outcome faithful = run({"scrub", "--no-redact", "in.jfr", "out.jfr"});
  EXPECT_EQ(faithful.out, got.out);
  EXPECT_EQ(faithful.err, "");
  EXPECT_EQ(events_of("out.jfr"), events_of("in.jfr"));
}

TEST_F(ScrubCommand, KeepsTheKeysThatAreNamed) {
  run({"scrub", "--keep", "db_*", "in.jfr", "out.jfr"});
  EXPECT_THAT(events_of("out.jfr"), AllOf(HasSubstr("\"pg\""), Not(HasSubstr("hunter2x"))));
  run({"scrub", "--keep", "DB_PASSWORD", "in.jfr", "out.jfr"});
  EXPECT_THAT(events_of("out.jfr"), AllOf(Not(HasSubstr("\"pg\"")), HasSubstr("for hunter2x")));
}

TEST_F(ScrubCommand, ChecksWithoutShowingValuesOrClaimingTooMuch) {
  const Outcome check = run({"scrub", "--check", "in.jfr"});
  EXPECT_EQ(check.status, 1);
  EXPECT_EQ(check.out,
            "Values that scrub would replace:\n"
            "jdk.InitialEnvironmentVariable.value  DB_PASSWORD=***            1\n"
            "jdk.InitialEnvironmentVariable.value  not known to be harmless   1\n"
            "shop.Order.note                       copy of a secret          12\n");
  EXPECT_THAT(list_folder(folder_.path()), ElementsAre("in.jfr"));
  run({"scrub", "in.jfr", "out.jfr"});
  const Outcome clean = run({"scrub", "--check", "out.jfr"});
  EXPECT_EQ(clean.status, 0);
  EXPECT_EQ(clean.out, "Found nothing to redact.\n");
  EXPECT_THAT(clean.err, HasSubstr("not looked for: host names"));
  EXPECT_EQ(run({"scrub", "--check", "--redact-key", "note", "out.jfr"}).status, 1);
}

TEST_F(ScrubCommand, RedactsOneSecretOfTwentyMegabytesInLittleMemory) {
  RunOptions options;
  if (can_limit_address_space()) options.limits = {{RLIMIT_AS, rlim_t{2} << 30}};
  const Outcome got =
      run({"scrub", "--jobs", "2", testdata("cases/limit-one-20mb-secret.jfr.zst"), "out.jfr"}, options);
  EXPECT_EQ(got.status, 0) << got;
  EXPECT_LT(read_file(folder_ / "out.jfr").size(), 1'000'000U);
}

TEST_F(ScrubCommand, CutsOutAnIncidentAndKnowsTheSecretsOutsideIt) {
  const Outcome got = run({"scrub", "--redact", "--from", "+15s", "--to", "+18s", "in.jfr", "out.jfr"});
  EXPECT_THAT(got.out, HasSubstr("Removed events:\nshop.Order 9/12\n"));
  EXPECT_THAT(read_file(folder_ / "out.jfr"), Not(HasSubstr("hunter2x")));
  EXPECT_EQ(run({"scrub", "--from", "+1h", "in.jfr", "none.jfr"}).status, 1);
  EXPECT_FALSE(file_exists(folder_ / "none.jfr"));
}

TEST_F(ScrubCommand, CopiesTheReadablePartOfDamagedInput) {
  const std::string whole = read_file(folder_ / "in.jfr");
  write_file(folder_ / "cut.jfr", whole.substr(0, whole.size() - 100));
  EXPECT_EQ(run({"scrub", "cut.jfr", "out.jfr"}).status, 3);
  EXPECT_THAT(events_of("out.jfr"), HasSubstr("DB_PASSWORD"));
}

TEST_F(ScrubCommand, LeavesAnExistingCopyWholeWhenItFails) {
  write_file(folder_ / "out.jfr", "precious");
  const Outcome full =
      run({"scrub", "--force", testdata("shop.jfr"), "out.jfr"}, {.limits = {{RLIMIT_FSIZE, 50'000}}});
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.err, HasSubstr("out.jfr"));
  EXPECT_EQ(run({"scrub", "--force", "-", "out.jfr"}, {.input = "no recording"}).status, 1);

  // A pipe holds little, so once this much has gone in, the first chunks have been written.
  ChildProcess killed = start_jfr({"scrub", "--force", "--no-redact", "--jobs", "1", "-", "out.jfr"},
                                  {.directory = folder_.path()});
  for (int i = 0; i < 8; ++i) killed.write(read_file(testdata("shop.jfr")));
  killed.signal(SIGKILL);
  EXPECT_EQ(killed.wait().signal, SIGKILL);
  EXPECT_EQ(read_file(folder_ / "out.jfr"), "precious");
}

}  // namespace
}  // namespace jfr

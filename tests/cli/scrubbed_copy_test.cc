// What a copy must not hold, and that every copy passes --check.
#include <gmock/gmock.h>

#include <random>

#include "tests/support/files.h"
#include "tests/support/process.h"
#include "tests/support/recording_builder.h"

namespace jfr {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class ScrubbedCopy : public testing::Test {
 protected:
  // Returns the copy's path.
  std::string copy_that_passes(const std::string& input, const std::vector<std::string>& options = {}) const {
    std::string copy = folder_ / "copy.jfr";
    const auto scrub = [&](std::vector<std::string> words) {
      words.insert(words.begin() + 1, options.begin(), options.end());
      return run_jfr(std::move(words));
    };
    const Outcome made = scrub({"scrub", "--force", input, copy});
    EXPECT_EQ(made.status, 0) << input << '\n' << made;
    const Outcome checked = scrub({"scrub", "--check", copy});
    EXPECT_EQ(checked.status, 0) << input << '\n' << checked;
    return copy;
  }
  std::string printed_copy(const std::string& input, const std::vector<std::string>& options = {}) const {
    return jfr_output({"print", copy_that_passes(input, options)});
  }

  TemporaryFolder folder_;
};

TEST_F(ScrubbedCopy, LosesTheArgumentsInAProfilersProcessSamples) {
  const std::string input = testdata("cases/process-sample.jfr.zst");
  EXPECT_EQ(run_jfr({"scrub", "--check", input}).status, 1);
  EXPECT_THAT(printed_copy(input), AllOf(HasSubstr("--licence [REDACTED]"), Not(HasSubstr("PlainHeronWord")),
                                         Not(HasSubstr("opsMarmot"))));
}

TEST_F(ScrubbedCopy, LosesValuesThatFollowALetterWithoutASpace) {
  const std::string printed = printed_copy(testdata("cases/thread-secret.jfr.zst"));
  for (const char* secret : {"Rabbit", "swordfish", "mole2", "gooseberry", "velvet", "leading9X", "wren"})
    EXPECT_THAT(printed, Not(HasSubstr(secret)));
}

TEST_F(ScrubbedCopy, KeepsTheNamesOfFlagsUnderAWrapper) {
  const std::string printed = printed_copy(testdata("cases/wrapper.jfr.zst"));
  EXPECT_THAT(printed,
              HasSubstr("bin/java -XX:+HeapDumpOnOutOfMemoryError -XX:OnOutOfMemoryError=kill -9 %p "
                        "-XX:MaxRAMPercentage=75 -XX:StartFlightRecording:filename=[REDACTED] demo.G "
                        "[REDACTED]"));
  EXPECT_THAT(printed, Not(HasSubstr("name = \"[REDACTED]")));
}

TEST_F(ScrubbedCopy, HasZeroForASecretNumber) {
  RecordingBuilder builder;
  // So many that their type is a frequent one.
  for (int64_t i = 0; i < 1200; ++i) {
    builder.event(
        "shop.Login", {.at = i},
        {{"pin", i == 1100 ? 482913 : 0}, {"note", "ok"}, {"cardNumber", 0}, {"passwordResets", 7}});
  }
  builder.event(
      "shop.Pay", {.at = 1},
      {{"otpCode", -5}, {"note", "tried 482913"}, {"cardNumber", 4111111111111111}, {"customer", 31}});
  const std::string input = builder.write(folder_ / "in.jfr");
  EXPECT_THAT(run_jfr({"scrub", "--check", input}).out, HasSubstr("shop.Login.pin"));
  EXPECT_THAT(printed_copy(input), AllOf(Not(HasSubstr("482913")), HasSubstr("otpCode = 0\n"),
                                         Not(HasSubstr("4111")), HasSubstr("passwordResets = 7\n"),
                                         HasSubstr("tried [REDACTED]"), HasSubstr("customer = 31\n")));
  EXPECT_THAT(printed_copy(input, {"--keep", "pin", "--redact-key", "customer"}),
              AllOf(HasSubstr("pin = 482913\n"), HasSubstr("customer = 0\n")));
}

TEST_F(ScrubbedCopy, PassesTheCheckIfASecretIsAlsoAKey) {
  RecordingBuilder builder;
  builder.event("jdk.InitialSystemProperty", {.at = 1}, {{"key", "password"}, {"value", "os.version"}});
  builder.event("jdk.InitialSystemProperty", {.at = 1}, {{"key", "os.version"}, {"value", "6.1-generic"}});
  EXPECT_THAT(printed_copy(builder.write(folder_ / "in.jfr")), Not(HasSubstr("os.version")));
}

TEST_F(ScrubbedCopy, OfEveryTestRecordingPassesTheCheck) {
  for (const std::string& name : testdata_recordings()) copy_that_passes(testdata(name));
  for (const std::string& name : list_folder(testdata("cases"))) {
    // The others are damaged, or made to be refused.
    const std::string input = testdata("cases/" + name);
    if (!name.starts_with("limit-") &&
        run_jfr({"scrub", input, "-"}, {.stdout_path = folder_ / "trial"}).status == 0)
      copy_that_passes(input);
  }
}

// Few pieces, so that a secret in one text is a key, an option or a program in another.
std::string random_text_with_secrets(std::mt19937& random) {
  constexpr std::string_view kPieces[] = {" ",
                                          " ",
                                          " ",
                                          " ",
                                          " ",
                                          "=",
                                          "=",
                                          "-",
                                          "--",
                                          "-D",
                                          "-XX:",
                                          "-XX:+",
                                          "-Xmx512m",
                                          "-p",
                                          "-t",
                                          "-jar",
                                          "-cp",
                                          "java",
                                          "/opt/bin/java",
                                          "timeout 30 ",
                                          "a.b.Main",
                                          "OnError",
                                          "UseG1GC",
                                          "OnOutOfMemoryError",
                                          "os.version",
                                          "password",
                                          "token",
                                          "key",
                                          "pin",
                                          ".ttl",
                                          "command",
                                          "marmot",
                                          "9fA3kk20Zq",
                                          "1234",
                                          "true",
                                          "'",
                                          "\"",
                                          "\\",
                                          ":",
                                          ",",
                                          "&",
                                          "?code=",
                                          "://",
                                          "@",
                                          "h.org",
                                          "/home/",
                                          "<",
                                          ">",
                                          "</",
                                          "(",
                                          ")",
                                          " IN ",
                                          "!=",
                                          "\n",
                                          "é",
                                          "[REDACTED]",
                                          "4111 1111 1111 1111",
                                          "DE89370400440532013000",
                                          "{SSHA}",
                                          "%3D",
                                          "bWFybW90"};
  std::string text;
  for (auto left = 1 + random() % (random() % 2 == 0 ? 3 : 14); left > 0; --left)
    text += kPieces[random() % std::size(kPieces)];
  return text;
}

TEST_F(ScrubbedCopy, OfRandomTextsAndCommandLinesPassesTheCheck) {
  const std::pair<const char*, std::vector<std::string>> kinds[] = {
      {"jdk.InitialSystemProperty", {"key", "value"}},
      {"jdk.StringFlag", {"name", "value"}},
      {"jdk.JVMInformation", {"jvmArguments", "jvmFlags", "javaArguments"}},
      {"jdk.SystemProcess", {"commandLine"}},
      {"jdk.JavaAgent", {"options"}},
      {"jdk.ThreadDump", {"result"}},
      {"shop.Call", {"message", "command", "args", "token", "headerName", "headerValue"}}};
  for (unsigned seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    RecordingBuilder builder;
    for (int64_t at = 0; at < 60; ++at) {
      for (const auto& [type, names] : kinds) {
        std::vector<RecordingBuilder::NamedValue> fields;
        for (const std::string& name : names) fields.push_back({name, random_text_with_secrets(random)});
        builder.event(type, {.at = at, .thread = random_text_with_secrets(random)}, fields);
      }
    }
    const std::string input = builder.write(folder_ / "in.jfr");
    EXPECT_EQ(run_jfr({"scrub", "--check", input}).status, 1);
    copy_that_passes(input);
  }
}

}  // namespace
}  // namespace jfr

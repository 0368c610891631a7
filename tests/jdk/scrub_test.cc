#include <gmock/gmock.h>

#include <algorithm>

#include "tests/support/chunk_builder.h"
#include "tests/support/files.h"
#include "tests/support/jdk.h"
#include "tests/support/text.h"

namespace jfr {
namespace {

using testing::HasSubstr;

std::vector<std::string> event_counts_of(const std::string& path) {
  std::vector<std::string> counts;
  for (const std::string& line : lines_of(jfr_output({"print", "--stack-depth", "0", path}))) {
    if (line.ends_with(" {") && line.front() != ' ') counts.push_back(line);
  }
  return counts;
}

TEST(ScrubWithJdk, NoPlantedSecretSurvives) {
  JFR_REQUIRE_JDK(jdk, 17);
  const TemporaryFolder folder;
  const std::string original = folder / "original.jfr";
  const std::string copy = folder / "copy.jfr";
  write_file(folder / "manifest", "Premain-Class: Secrets\n");
  ASSERT_EQ(run_jdk_tool(jdk, {"jar", "cfm", folder / "agent.jar", folder / "manifest"}).status, 0);
  const Outcome java =
      start_java(
          jdk, "Secrets",
          {.jvm_flags = {"-Ddb.password=Pl4nt property Pl4nt",
                         "-javaagent:agent.jar=port=1,apikey=Pl4nt-agent",
                         "-XX:OnError=report --passphrase=Pl4nt-flag"},
           .arguments = {original, "--api-key", "Pl4nt-argument", "--secret=Pl4nt-option"},
           .run = {.env = {"DB_PASS=Pl4nt-environment", "PWD=" + folder.path()}, .directory = folder.path()}})
          .wait();
  ASSERT_EQ(java.status, 0) << java;
  const std::string before = jfr_output({"print", original});
  for (const char* planted :
       {"Pl4nt property", "job Pl4nt-environment", "Pl4nt-agent", "Pl4nt-flag", "Pl4nt-argument",
        "Pl4nt-option", "Pl4nt-recording", "refused Pl4nt-field", "Pl4nt.txt", "Pl4nt-url", "Pl4nt json",
        "Pl4nt-child", "Pl4nt-header", "Pl4nt-bearer"}) {
    EXPECT_NE(before.find(planted), std::string::npos) << planted;
  }

  const Outcome check = run_jfr({"scrub", "--check", original});
  EXPECT_EQ(check.status, 1);
  const Outcome scrub = run_jfr({"scrub", "--redact", original, copy});
  ASSERT_EQ(scrub.status, 0) << scrub;
  const Outcome printed = run_jdk_tool(jdk, {"jfr", "print", "--stack-depth", "1", copy});
  EXPECT_EQ(printed.status, 0) << printed.err;
  EXPECT_NE(printed.out.find("\"job [REDACTED]\""), std::string::npos);
  EXPECT_NE(printed.out.find("password = \"[REDACTED]\""), std::string::npos);
  // ASCII has the same bytes in all three encodings of a string.
  for (const std::string& text :
       {read_file(copy), printed.out, check.out + check.err + scrub.out + scrub.err}) {
    const size_t leak = text.find("Pl4nt");
    EXPECT_EQ(leak, std::string::npos) << text.substr(leak - std::min<size_t>(leak, 40), 80);
  }
  EXPECT_TRUE(event_counts_of(copy) == event_counts_of(original));
  EXPECT_EQ(jfr_output({"view", "hot-methods", copy}), jfr_output({"view", "hot-methods", original}));
  EXPECT_EQ(jfr_output({"scrub", "--check", copy}), "No secrets found.\n");
}

TEST(ScrubWithJdk, TheJdkReadsARepairedCopy) {
  JFR_REQUIRE_JDK(jdk, 17);
  // An empty pool, types that change under one metadata id, an unfinished chunk and stray bytes each defeat
  // the JDK.
  std::string damaged;
  for (const char* name : {"t.First", "t.Second"}) {
    ChunkBuilder chunk;
    chunk.event_type(name, {kStartTimeField, "java.lang.String text"});
    chunk.event(name, Wire().varint(1).text(std::string("in ") + name));
    chunk.checkpoint({{"java.lang.String", {}}});
    damaged += chunk.bytes([](ChunkHeader& header) { header.state = 3; }) + '\n';
  }
  const TemporaryFolder folder;
  EXPECT_EQ(run_jfr({"scrub", write_file(folder / "damaged.jfr", damaged), folder / "copy.jfr"}).status, 0);
  const Outcome printed = run_jdk_tool(jdk, {"jfr", "print", folder / "copy.jfr"});
  EXPECT_EQ(printed.status, 0) << printed;
  EXPECT_THAT(printed.out,
              testing::AllOf(HasSubstr("t.First {"), HasSubstr("t.Second {"), HasSubstr("in t.Second")));
}

}  // namespace
}  // namespace jfr

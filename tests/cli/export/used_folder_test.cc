// What an export does to the folder that it writes into.
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <filesystem>

#include "tests/support/chunk_builder.h"
#include "tests/support/files.h"
#include "tests/support/process.h"
#include "tests/support/recording_builder.h"

namespace jfr {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class ExportFolder : public ::testing::TestWithParam<std::string> {
 protected:
  ExportFolder() {
    RecordingBuilder().event("t.Both", {}).event("t.Old", {.at = 1}).write(folder_ / "old.jfr");
    RecordingBuilder().event("t.Both", {}).event("t.New", {.at = 2}).write(folder_ / "new.jfr");
  }

  Outcome run(const std::string& input, const std::string& format = GetParam(),
              RunOptions options = {}) const {
    options.directory = folder_.path();
    return run_jfr({"export", "--format", format, "--output", "out", input}, options);
  }
  std::string table(const std::string& type) const { return folder_ / ("out/" + type + '.' + GetParam()); }

  TemporaryFolder folder_;
};

TEST_P(ExportFolder, HoldsNoTableOfAnEarlierRecording) {
  run("old.jfr");
  const std::string mine = write_file(table("mine"), read_file(table("t.Old")));
  const Outcome outcome = run("new.jfr");
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.err, HasSubstr("and removed 1 table of an earlier export"));
  EXPECT_FALSE(file_exists(table("t.Old")));
  EXPECT_TRUE(file_exists(table("t.New")));
  EXPECT_TRUE(file_exists(mine));
  EXPECT_THAT(read_file(table("t.Both")), HasSubstr("new.jfr"));
}

TEST_P(ExportFolder, KeepsAnotherFormatOnlyOfTheSameRecording) {
  const std::string other = GetParam() == "csv" ? "parquet" : "csv";
  run("old.jfr");
  run("old.jfr", other);
  EXPECT_TRUE(file_exists(table("t.Old")));
  run("new.jfr", other);
  EXPECT_FALSE(file_exists(table("t.Both")));
}

TEST_P(ExportFolder, RefusesToRemoveATableThatItIsNotSureOf) {
  const auto expect_refusal = [&] {
    const Outcome outcome = run("new.jfr");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("out/t.Old." + GetParam() + " would be mixed in"));
    EXPECT_TRUE(file_exists(table("t.Old")));
    EXPECT_FALSE(file_exists(table("t.New")));
  };
  run("old.jfr");
  write_file(table("t.Old"), read_file(table("t.Old")) + "an edit\n");
  expect_refusal();
  run("old.jfr");
  std::filesystem::remove(folder_ / "out/.jfr-export");
  expect_refusal();
}

TEST_P(ExportFolder, ReplacesAFileThatIsNotATableOnlyByForce) {
  write_file(table("t.New"), "name,count\nmine,1\n");
  EXPECT_THAT(run("new.jfr").err, HasSubstr("--force"));
  EXPECT_THAT(list_folder(folder_ / "out"), ElementsAre("t.New." + GetParam()));
  jfr_output({"export", "--format", GetParam(), "--force", "--output", folder_ / "out", folder_ / "new.jfr"});
  EXPECT_THAT(read_file(table("t.New")), HasSubstr("new.jfr"));
}

TEST_P(ExportFolder, StaysAsItWasIfAnExportFails) {
  run("old.jfr");
  const std::vector<std::string> before = list_folder(folder_ / "out");
  EXPECT_EQ(
      run(testdata("shop.jfr"), GetParam(), {.limits = {{RLIMIT_FSIZE, 4096}, {RLIMIT_NOFILE, 64}}}).status,
      1);
  EXPECT_EQ(list_folder(folder_ / "out"), before);
}

TEST_P(ExportFolder, TakesMoreTablesThanThereAreDescriptors) {
  ChunkBuilder chunk;
  for (int i = 0; i < 300; ++i) {
    chunk.event_type("t.E" + std::to_string(i), {kStartTimeField, "java.lang.String text"});
    chunk.event("t.E" + std::to_string(i), Wire().varint(0).text("of type " + std::to_string(i)));
  }
  write_file(folder_ / "many.jfr", chunk.bytes());
  const Outcome outcome = run("many.jfr", GetParam(), {.limits = {{RLIMIT_NOFILE, 64}}});
  ASSERT_EQ(outcome.status, 0) << outcome;
  for (int i = 0; i < 300; ++i)
    EXPECT_THAT(read_file(table("t.E" + std::to_string(i))), HasSubstr("of type " + std::to_string(i)));
}

TEST_P(ExportFolder, IsNoMoreReadableThanTheRecording) {
  namespace fs = std::filesystem;
  const mode_t mask = ::umask(022);
  fs::permissions(folder_ / "old.jfr", fs::perms{0600});
  fs::permissions(folder_ / "new.jfr", fs::perms{0644});
  for (const auto& [input, of_file, of_folder] :
       {std::tuple("old.jfr", 0600U, 0700U), {"new.jfr", 0644U, 0755U}}) {
    fs::remove_all(folder_ / "out");
    run(input);
    EXPECT_EQ(mode_of_file(folder_ / "out"), of_folder);
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_ / "out"))
      EXPECT_EQ(mode_of_file(entry.path().string()), of_file) << entry.path();
  }
  run("old.jfr");
  EXPECT_EQ(mode_of_file(table("t.Both")), 0600U);
  ::umask(mask);
}

INSTANTIATE_TEST_SUITE_P(Formats, ExportFolder, ::testing::Values("csv", "ndjson", "parquet"),
                         [](const auto& format) { return format.param; });

}  // namespace
}  // namespace jfr

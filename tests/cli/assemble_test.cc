#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <zstd.h>

#include <filesystem>

#include "tests/libformat/input/test_inputs.h"
#include "tests/support/files.h"
#include "tests/support/process.h"

namespace jfr {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Assembly : public ::testing::Test {
 protected:
  Outcome run(std::vector<std::string> arguments) const {
    return run_jfr(std::move(arguments), {.directory = here_});
  }
  std::string path(const std::string& name) const { return here_ + '/' + name; }
  std::string size_of(const std::string& name) const { return std::to_string(read_file(path(name)).size()); }

  const TemporaryFolder folder_;
  const std::string here_ = std::filesystem::canonical(folder_.path());
  const std::vector<std::string>& c_ = tiny_chunks();
};

TEST_F(Assembly, JoinsTheJfrFilesByStartTime) {
  write_file(path("r/b.jfr"), c_[0]);
  write_file(path("r/a.jfr"), c_[1] + c_[2]);
  write_file(path("r/c.bak"), c_[0]);
  const Outcome got = run({"assemble", "r/", "out.jfr"});
  EXPECT_EQ(got.status, 0);
  EXPECT_EQ(got.out,
            "\nAssembling files... \n\n " + path("r/b.jfr\n ") + path("r/a.jfr\n") + "\nFinished.\n");
  EXPECT_EQ(read_file(path("out.jfr")), joined(c_));

  EXPECT_EQ(run({"assemble", "r", "out.jfr.zst"}).status, 0);
  EXPECT_TRUE(read_file(path("out.jfr.zst")).starts_with("\x28\xB5\x2F\xFD"));
  EXPECT_EQ(run({"print", "out.jfr.zst"}).out, run({"print", "out.jfr"}).out);
}

TEST_F(Assembly, GivesEachLargeChunkAZstdFrame) {
  const std::string& chunk = hotspot_chunks()[0];
  const size_t in_a_frame = (1 << 20) / chunk.size() + 1;
  write_file(path("r/a.jfr"), joined(shifted_copies(chunk, 3 * in_a_frame)));
  ASSERT_EQ(run({"assemble", "r", "out.jfr.zst"}).status, 0);
  const std::string packed = read_file(path("out.jfr.zst"));
  size_t frames = 0;
  for (std::string_view rest = packed; !rest.empty(); ++frames) {
    std::string content(in_a_frame * chunk.size(), '\0');
    const size_t size = ZSTD_findFrameCompressedSize(rest.data(), rest.size());
    ASSERT_EQ(ZSTD_decompress(content.data(), content.size(), rest.data(), size), content.size());
    rest.remove_prefix(size);
  }
  EXPECT_EQ(frames, 3U);
}

TEST_F(Assembly, FinishesTheChunkOfAKilledJvm) {
  const std::vector<std::string>& real = hotspot_chunks();
  write_file(path("r/1.jfr"), real[0]);
  write_file(path("r/2.jfr"), killed_after_flush(real[1], 2));
  write_file(path("r/3.jfr"), "");
  EXPECT_EQ(run({"assemble", "r", "out.jfr"}).status, 0);
  EXPECT_TRUE(read_file(path("out.jfr")) == real[0] + finished_at_flush(real[1], 2));
}

TEST_F(Assembly, KeepsTheSoundChunksOfADamagedRepository) {
  write_file(path("r/1.jfr"), c_[0].substr(0, 200));
  write_file(path("r/2.jfr"), c_[1]);
  const Outcome got = run({"assemble", "r", "out.jfr"});
  EXPECT_EQ(got.status, 3);
  EXPECT_THAT(got.err, HasSubstr("r" + listed_separator() + "1.jfr: offset 0"));
  EXPECT_EQ(read_file(path("out.jfr")), c_[1]);
}

TEST_F(Assembly, AFailureLeavesNoFile) {
  write_file(path("good/a.jfr"), c_[0]);
  write_file(path("none/a.txt"), "text");
  write_file(path("bad/a.jfr"), "text");
  write_file(path("old.jfr"), "old");
  const std::array<const char*, 3> cases[] = {{"good", "old.jfr", "already exists"},
                                              {"good", "out.txt", "must end with .jfr"},
                                              {"none", "out.jfr", "no *.jfr files"},
                                              {"missing", "out.jfr", "No such file"},
                                              {"bad", "out.jfr", "nothing could be read"}};
  for (const auto& [repository, out, message] : cases) {
    const Outcome got = run({"assemble", repository, out});
    EXPECT_EQ(got.status, 1);
    EXPECT_THAT(got.err, HasSubstr(message));
  }
  EXPECT_EQ(run({"assemble", "good"}).status, 2);
  EXPECT_THAT(list_folder(here_), ElementsAre("bad", "good", "none", "old.jfr"));
  EXPECT_EQ(read_file(path("old.jfr")), "old");
}

TEST_F(Assembly, SplitsIntoFiveChunksEachInTheCurrentFolder) {
  const std::vector<std::string> chunks = shifted_copies(c_[0], 6);
  write_file(path("in/app.jfr"), joined(chunks));
  const Outcome got = run({"disassemble", "in/app.jfr"});
  EXPECT_EQ(got.status, 0);
  EXPECT_EQ(read_file(path("app_0.jfr")), chunks[0] + chunks[1] + chunks[2] + chunks[3] + chunks[4]);
  EXPECT_EQ(read_file(path("app_1.jfr")), chunks[5]);
  EXPECT_EQ(got.out, joined({"\nExamining recording ", path("in/app.jfr"), " ...\n\n",
                             "File consists of 6 chunks. The recording will be split into 2 files\n\n",
                             "Writing ", path("app_0.jfr ... "), size_of("app_0.jfr"), "\n", "Writing ",
                             path("app_1.jfr ... "), size_of("app_1.jfr"), "\n"}));
}

TEST_F(Assembly, SplitsByBothLimits) {
  const std::vector<std::string> small = shifted_copies(c_[0], 5);
  const std::string& large = hotspot_chunks()[0];
  const std::string four = small[0] + small[1] + small[2] + small[3];
  write_file(path("app.jfr.gz"), gzipped(four + large + small[4]));
  const struct {
    const char* chunks;
    size_t size;
    std::vector<std::string> parts;
  } cases[] = {
      {"3", 100'000, {small[0] + small[1] + small[2], small[3], large, small[4]}},
      {"9", 2 * small[0].size(), {small[0] + small[1], small[2] + small[3], large, small[4]}},
      {"4", 9'000'000, {four, large + small[4]}},
      {"6", 9'000'000, {four + large + small[4]}},
  };
  for (const auto& [chunks, size, parts] : cases) {
    const TemporaryFolder out;
    EXPECT_EQ(run({"disassemble", "--max-chunks", chunks, "--max-size", std::to_string(size), "--output",
                   out.path(), "app.jfr.gz"})
                  .status,
              0);
    ASSERT_EQ(list_folder(out.path()).size(), parts.size()) << chunks;
    for (size_t i = 0; i < parts.size(); ++i) {
      EXPECT_TRUE(read_file(out / ("app_" + std::to_string(i) + ".jfr")) == parts[i]) << chunks << ' ' << i;
    }
  }
}

TEST_F(Assembly, PadsNumbersAndWritesNothingIfAPartExists) {
  write_file(path("app.jfr"), joined(shifted_copies(c_[0], 11)));
  write_file(path("app_07.jfr"), "old");
  const Outcome got = run({"disassemble", "--max-chunks", "1", "app.jfr"});
  EXPECT_EQ(got.status, 1);
  EXPECT_THAT(got.err, HasSubstr("app_07.jfr already exists"));
  EXPECT_THAT(list_folder(here_), ElementsAre("app.jfr", "app_07.jfr"));
}

TEST_F(Assembly, DoesNotSplitWhatFits) {
  write_file(path("app.jfr"), joined(c_));
  const std::string size = size_of("app.jfr");
  const Outcome fits = run({"disassemble", "--max-size", size, "app.jfr"});
  EXPECT_EQ(fits.status, 0);
  EXPECT_THAT(fits.out, ::testing::EndsWith(" ...\n\nFile size (" + size + ") does not exceed max size (" +
                                            size + ")\n"));
  EXPECT_EQ(run({"disassemble", "--max-chunks", "3", "app.jfr"}).status, 1);
  EXPECT_EQ(run({"disassemble", "--max-chunks", "0", "app.jfr"}).status, 1);
  EXPECT_THAT(run({"disassemble", "--max-chunks", "x", "app.jfr"}).err,
              HasSubstr("a whole number from 1 to"));
  EXPECT_EQ(run({"disassemble", "--max-chunks", "1", "--output", "missing", "app.jfr"}).status, 1);
  EXPECT_THAT(list_folder(here_), ElementsAre("app.jfr"));
}

}  // namespace
}  // namespace jfr

// These are built for every target, so they use nothing of tests/support.
#include <gtest/gtest.h>

#include <algorithm>
#include <cerrno>
#include <ctime>

#include "libformat/base/files/atomic_file.h"
#include "libformat/base/os/mapping.h"
#include "libformat/base/os/signals.h"
#include "libformat/base/os/system.h"
#include "libformat/base/os/terminal.h"

namespace jfr {
namespace {

using Names = std::vector<std::string>;

class SystemLayer : public ::testing::Test {
 protected:
  std::string put(const std::string& name, std::string_view bytes = "") {
    FdOutput(os::create_file(folder_ / name, 0600).get(), name).write(bytes);
    return folder_ / name;
  }
  std::string content(const std::string& name) { return read_file(folder_ / name, 1 << 20); }
  Names listing() { return os::names_in(os::open_folder(folder_.path()).get()); }

  TemporaryFolder folder_;
};

TEST_F(SystemLayer, KeepsEveryByteUnderAnyName) {
  std::string bytes = "\r\n\n\x1A";
  for (int byte = 0; byte < 256; ++byte) bytes += static_cast<char>(byte);
  put("größe 記録 🚀", bytes);
  EXPECT_EQ(content("größe 記録 🚀"), bytes);
  EXPECT_EQ(listing(), Names{"größe 記録 🚀"});
}

TEST_F(SystemLayer, TellsWhatAFileIs) {
  const std::string path = put("a", "12345");
  const os::FileStatus status = os::status_of(path).value();
  EXPECT_TRUE(status.is_regular());
  EXPECT_EQ(status.size, 5U);
  EXPECT_LT(std::abs(status.modified_seconds - std::time(nullptr)), 600);
  EXPECT_TRUE(os::status_of(folder_.path()).value().is_folder());
  EXPECT_TRUE(is_same_file(path, folder_ / "./a"));
  EXPECT_FALSE(is_same_file(path, put("b", "12345")));
  EXPECT_FALSE(os::is_terminal(os::open_to_read(path).get()));
}

TEST_F(SystemLayer, KeepsAFileFromOthers) {
  const auto others_read = [&](const std::string& name) {
    return (os::status_of(folder_ / name).value().permissions & 0044) != 0;
  };
  put("private");
  EXPECT_FALSE(others_read("private"));
  ASSERT_TRUE(os::make_folder(folder_ / "closed", 0700));
  EXPECT_FALSE(others_read("closed"));
  const UniqueFd open = os::create_file(folder_ / "open", 0666);
  if (!others_read("open")) GTEST_SKIP() << "every new file is private here";
  os::set_permissions(open.get(), 0644);
  EXPECT_TRUE(others_read("open"));
  os::set_permissions(open.get(), 0600);
  EXPECT_FALSE(others_read("open"));
}

TEST_F(SystemLayer, SaysWhyACallFailed) {
  const auto error_of = [](const auto& result) { return result ? 0 : errno; };
  const std::string path = put("a");
  EXPECT_EQ(error_of(os::open_to_read(folder_ / "missing")), ENOENT);
  EXPECT_EQ(error_of(os::status_of(folder_ / "missing/below")), ENOENT);
  EXPECT_EQ(error_of(os::create_file(path, 0600)), EEXIST);
  EXPECT_EQ(error_of(os::make_folder(folder_.path(), 0700)), EEXIST);
  EXPECT_EQ(error_of(os::open_folder(path)), ENOTDIR);
  EXPECT_EQ(error_of(os::open_to_write(folder_.path())), EISDIR);
}

TEST_F(SystemLayer, RenamesOverAFileOnlyIfAsked) {
  const std::string from = put("from", "new");
  const std::string to = put("to", "old");
  EXPECT_FALSE(os::rename_unless_taken(from, to));
  EXPECT_EQ(content("to"), "old");
  EXPECT_TRUE(os::rename_over(from, to));
  EXPECT_TRUE(os::rename_unless_taken(to, folder_ / "free"));
  EXPECT_EQ(content("free"), "new");
  EXPECT_EQ(listing(), Names{"free"});
}

TEST_F(SystemLayer, ReplacesAFileWholeOrNotAtAll) {
  const std::string path = put("a", "old");
  AtomicFile(path).write("abandoned");
  AtomicFile file(path);
  file.write("one ");
  file.suspend();
  file.write("two");
  EXPECT_EQ(content("a"), "old");
  file.commit();
  EXPECT_EQ(content("a"), "one two");
  EXPECT_EQ(listing(), Names{"a"});
}

TEST_F(SystemLayer, AppendsToAScratchFileBetweenReads) {
  UniqueFd file = os::create_scratch_file(folder_ / "scratch");
  const auto text_at = [&](uint64_t offset, size_t size) {
    std::vector<uint8_t> bytes(size);
    bytes.resize(read_at(file.get(), offset, bytes, "scratch"));
    return std::string(bytes.begin(), bytes.end());
  };
  FdOutput(file.get(), "scratch").write("abcd");
  EXPECT_EQ(text_at(1, 1), "b");
  FdOutput(file.get(), "scratch").write("ef");
  EXPECT_EQ(text_at(0, 100), "abcdef");
  EXPECT_EQ(text_at((uint64_t{1} << 32) + 1, 1), "");
  file.close();
  EXPECT_EQ(listing(), Names{});
}

TEST_F(SystemLayer, ReadsAChunkThatItsJvmHasDeleted) {
  const std::string path = put("chunk.jfr", "events");
  const UniqueFd file = os::open_in(os::open_folder(folder_.path()).get(), "chunk.jfr");
  EXPECT_TRUE(os::remove_file(path));
  EXPECT_EQ(read_rest(file.get(), 100, path), "events");
}

TEST_F(SystemLayer, MapsFromAnyOffset) {
  std::string bytes;
  for (size_t i = 0; i < 200'000; ++i) bytes += static_cast<char>(i % 251);
  const UniqueFd file = os::open_to_read(put("a", bytes));
  for (const size_t offset : {0, 1, 4096, 65'535, 65'536, 199'999}) {
    const Mapping mapping(file.get(), offset, bytes.size() - offset, std::make_shared<Mapping::LossFlag>());
    EXPECT_TRUE(std::string(mapping.bytes().begin(), mapping.bytes().end()) == bytes.substr(offset))
        << offset;
  }
}

TEST_F(SystemLayer, EvictingLosesNoBytes) {
  const std::string bytes(200'000, 'e');
  const UniqueFd file = os::open_to_read(put("a", bytes));
  const Mapping mapping(file.get(), 1, bytes.size() - 1, std::make_shared<Mapping::LossFlag>());
  const std::vector<uint8_t> copy(mapping.bytes().begin(), mapping.bytes().end());
  for (const std::span<const uint8_t> held : {mapping.bytes(), std::span(copy)}) {
    Mapping::evict(held);
    EXPECT_EQ(std::ranges::count(held, 'e'), 199'999);
  }
}

TEST_F(SystemLayer, MatchesWildcardsAsAShellDoes) {
  ASSERT_TRUE(os::make_folder(folder_ / "día", 0700));
  for (const char* name : {"b.jfr", "a.jfr", "ab.jfr", "a.jfr2", ".hidden.jfr", "día/c.jfr"}) put(name);
  const auto matches = [&](const std::string& pattern) {
    Names names = os::matching_paths(folder_ / pattern);
    for (std::string& name : names) name.erase(0, folder_.path().size() + 1);
    return names;
  };
  EXPECT_EQ(matches("*.jfr"), (Names{"a.jfr", "ab.jfr", "b.jfr"}));
  EXPECT_EQ(matches("?.jfr"), (Names{"a.jfr", "b.jfr"}));
  EXPECT_EQ(matches("d*/*.jfr"), Names{"día/c.jfr"});
  EXPECT_EQ(matches("*/c.jfr"), Names{"día/c.jfr"});
  EXPECT_EQ(matches("*.txt"), Names{});
}

TEST_F(SystemLayer, PausesUntilThereIsInput) {
  const auto start = std::chrono::steady_clock::now();
  EXPECT_FALSE(pause_for(std::chrono::milliseconds(20)));
  EXPECT_GE(std::chrono::steady_clock::now() - start, std::chrono::milliseconds(20));
  EXPECT_TRUE(pause_for(std::chrono::seconds(30), os::open_to_read(put("a", "x")).get()));
}

TEST_F(SystemLayer, ReportsAProgramThatCannotStart) {
  EXPECT_EQ(os::run_isolated({folder_ / "missing"}, folder_.path(), folder_ / "log").value_or(false), false);
}

}  // namespace
}  // namespace jfr

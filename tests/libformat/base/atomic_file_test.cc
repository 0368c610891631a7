#include "libformat/base/files/atomic_file.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include <thread>

#include "jfr/error.h"
#include "tests/support/files.h"

namespace jfr {
namespace {

class AtomicFileTest : public ::testing::Test {
 protected:
  static void write_atomically(const std::string& destination, std::string_view bytes) {
    AtomicFile file(destination);
    file.write(bytes);
    file.commit();
  }

  static mode_t mode_of(const std::string& file) {
    struct stat status {};
    EXPECT_EQ(::lstat(file.c_str(), &status), 0) << file;
    return status.st_mode;
  }

  const TemporaryFolder folder;
  const std::string path = folder / "out";
};

TEST_F(AtomicFileTest, AppearsOnlyWhenCommitted) {
  AtomicFile file(path);
  file.write("one ");
  file.write("two");
  EXPECT_FALSE(file_exists(path));
  file.commit();
  EXPECT_EQ(read_file(path), "one two");
  EXPECT_THAT(list_folder(folder.path()), ::testing::ElementsAre("out"));
}

TEST_F(AtomicFileTest, AnAbandonedWriteLeavesTheOldFileAndNothingElse) {
  write_file(path, "old");
  AtomicFile(path).write("new");
  EXPECT_EQ(read_file(path), "old");
  EXPECT_THAT(list_folder(folder.path()), ::testing::ElementsAre("out"));
}

TEST_F(AtomicFileTest, KeepsThePermissionsOfTheFileItReplaces) {
  ASSERT_EQ(::chmod(write_file(path, "the old text").c_str(), 0640), 0);
  write_atomically(path, "new");
  EXPECT_EQ(read_file(path), "new");
  EXPECT_EQ(mode_of(path) & 0777, 0640U);
}

TEST_F(AtomicFileTest, AsksAgainAboutAFileThatAppearsMeanwhile) {
  for (const bool keeps_draft : {false, true}) {
    const std::string name = path + std::to_string(int{keeps_draft});
    AtomicFile file(name, {.require_replaceable = [](const std::string&) { throw Error("taken"); },
                           .keeps_refused_draft = keeps_draft});
    file.write("new");
    write_file(name, "other");
    EXPECT_THAT([&] { file.commit(); }, ::testing::ThrowsMessage<Error>(::testing::StartsWith(
                                            keeps_draft ? "taken; the new file is kept as" : "taken")));
    EXPECT_EQ(read_file(name), "other");
  }
  const std::vector<std::string> names = list_folder(folder.path());
  ASSERT_EQ(names.size(), 3U);
  EXPECT_EQ(read_file(folder / names[0]), "new");
}

TEST_F(AtomicFileTest, GoesOnAfterItWasSuspended) {
  AtomicFile file(path, {.most_permissions = 0600});
  for (const char* word : {"one ", "two"}) {
    file.write(word);
    file.suspend();
  }
  file.commit();
  EXPECT_EQ(read_file(path), "one two");
  EXPECT_EQ(mode_of(path) & 0777, 0600U);
  EXPECT_THAT(list_folder(folder.path()), ::testing::ElementsAre("out"));
}

TEST_F(AtomicFileTest, FollowsASymbolicLink) {
  const std::string target = write_file(folder / "elsewhere/target", "old");
  ASSERT_EQ(::symlink("elsewhere/target", path.c_str()), 0);
  write_atomically(path, "new");
  EXPECT_EQ(read_file(target), "new");
  EXPECT_TRUE(S_ISLNK(mode_of(path)));
}

TEST_F(AtomicFileTest, WritesStraightIntoAPipe) {
  ASSERT_EQ(::mkfifo(path.c_str(), 0600), 0);
  const UniqueFd reader(::open(path.c_str(), O_RDONLY | O_NONBLOCK));
  write_atomically(path, "through");
  std::string received(16, '\0');
  received.resize(read_fully(reader.get(), received.data(), received.size(), path));
  EXPECT_EQ(received, "through");
  EXPECT_TRUE(S_ISFIFO(mode_of(path)));
}

TEST_F(AtomicFileTest, AFailureNamesTheFileAndTheCause) {
  const std::pair<std::string, std::string> cases[] = {{folder / "missing/out", "No such file or directory"},
                                                       {folder.path(), "Is a directory"}};
  for (const auto& failure : cases) {
    EXPECT_THAT([&] { write_atomically(failure.first, "text"); },
                ::testing::ThrowsMessage<Error>(::testing::HasSubstr(failure.first + ": " + failure.second)));
  }
}

using AtomicFileThreadedTest = AtomicFileTest;

TEST_F(AtomicFileThreadedTest, OneOfSeveralWritersWinsWhole) {
  std::vector<std::string> texts;
  for (const char letter : {'a', 'b', 'c', 'd'}) texts.emplace_back(10'000, letter);
  {
    std::vector<std::jthread> writers;
    writers.reserve(texts.size());
    for (const std::string& text : texts) writers.emplace_back(write_atomically, path, text);
  }
  EXPECT_THAT(texts, ::testing::Contains(read_file(path)));
  EXPECT_THAT(list_folder(folder.path()), ::testing::ElementsAre("out"));
}

}  // namespace
}  // namespace jfr

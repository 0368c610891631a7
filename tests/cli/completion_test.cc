// Completion, from the program's hidden command up to the scripts in their real shells.
#include <gmock/gmock.h>

#include <filesystem>

#include "tests/support/files.h"
#include "tests/support/process.h"
#include "tests/support/text.h"

namespace jfr {
namespace {

std::vector<std::string> without_descriptions(const std::string& output) {
  std::vector<std::string> words;
  for (const std::string& line : lines_of(output)) words.push_back(line.substr(0, line.find('\t')));
  return words;
}

TEST(Completion, OffersWhatFitsThePlace) {
  const std::pair<std::vector<std::string>, std::vector<std::string>> cases[] = {
      {{"su"}, {"words", "summary"}},
      {{"help", "pri"}, {"words", "print"}},
      {{"help", "print", ""}, {"words"}},
      {{"version", ""}, {"words"}},
      {{"summary", "--js"}, {"words", "--json"}},
      {{"summary", "--json", ""}, {"files"}},
      {{"print", "--stack-depth", ""}, {"words"}},
      {{"view", "contention-by-s"}, {"files", "contention-by-site"}},
      {{"view", "--width", "80", "--verbose", "all-v"}, {"files", "all-views"}},
      {{"view", "gc", "hot-m"}, {"files"}},
      {{"view", "--truncate", ""}, {"words", "beginning", "end"}},
      {{"diff", "--view", "contention-by-s"}, {"words", "contention-by-site"}},
      {{"diff", "--view", "all-"}, {"words"}},
      {{"print", "--format", ""}, {"words", "text", "exact", "json", "ndjson", "xml"}},
      {{"stream", "--format", ""}, {"words", "text", "exact", "ndjson"}},
      {{"query", "--js"}, {"words", "--json"}},
      {{"diff", "a.jfr", ""}, {"files"}},
      {{"query", ""}, {"words"}},
      {{"query", "SELECT 1", ""}, {"files"}},
      {{"flamegraph", "--output", ""}, {"files"}},
      {{"configure", "--diff", "a.jfc", ""}, {"files"}},
      {{"assemble", ""}, {"files"}},
      {{"dump", "x"}, {"words"}},
      {{"dump", "4711", ""}, {"files"}},
  };
  for (auto [words, expected] : cases) {
    SCOPED_TRACE(::testing::PrintToString(words));
    words.insert(words.begin(), "__complete");
    EXPECT_EQ(without_descriptions(jfr_output(words)), expected);
  }
}

TEST(Completion, DescribesACandidateInOneSentence) {
  EXPECT_EQ(jfr_output({"__complete", "view", "--wid"}), "words\n--width\tThe width of a table\n");
}

// What is typed before a tab, and the last word after it.
struct TypedLine {
  const char* typed;
  const char* completed;
};
constexpr TypedLine kTypedLines[] = {
    {"jfr flameg", "flamegraph"},
    {"jfr view --trun", "--truncate"},
    {"jfr view --format mark", "markdown"},
    {"jfr view --format=mark", "--format=markdown"},
    {"jfr view --width=80 --from 14:02 contention-by-s", "contention-by-site"},
    {"jfr query 'SELECT 1' rec", "recorded.jfr"},
    {"jfr flamegraph --output=rec", "--output=recorded.jfr"},
};

class CompletionInShell : public ::testing::TestWithParam<const char*> {};

TEST_P(CompletionInShell, CompletesTheLastWord) {
  const std::string shell = GetParam();
  if (run_program({"sh", "-c", "command -v zsh && command -v " + shell}).status != 0)
    GTEST_SKIP() << "needs " << shell << ", and zsh to type into it";
  const TemporaryFolder folder;
  write_file(folder / "recorded.jfr", "");
  std::filesystem::create_directory(folder / "bin");
  std::filesystem::create_symlink(jfr_program(), folder / "bin/jfr");

  std::vector<std::string> command{"zsh", "-f", source_path("tests/cli/type-into-shell.zsh"), shell,
                                   source_path("completions")};
  std::vector<std::string> expected;
  for (const TypedLine& line : kTypedLines) {
    command.emplace_back(line.typed);
    expected.emplace_back(line.completed);
  }
  const Outcome outcome = run_program(command, {.directory = folder.path()});
  ASSERT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(lines_of(outcome.out), expected);
}

INSTANTIATE_TEST_SUITE_P(Shells, CompletionInShell, ::testing::Values("bash", "zsh", "fish"),
                         [](const auto& shell) { return shell.param; });

}  // namespace
}  // namespace jfr

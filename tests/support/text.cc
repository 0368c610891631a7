#include "tests/support/text.h"

#include <algorithm>

namespace jfr {
inline namespace test {
namespace {

std::string describe_line(const std::vector<std::string>& lines, size_t index) {
  return index < lines.size() ? '"' + lines[index].substr(0, 1000) + '"' : "(the end)";
}

}  // namespace

std::vector<std::string> lines_of(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    const std::string& line = lines.emplace_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
  }
  return lines;
}

::testing::AssertionResult same_text(std::string_view actual, std::string_view expected) {
  if (actual == expected) return ::testing::AssertionSuccess();
  const std::vector<std::string> ours = lines_of(actual);
  const std::vector<std::string> theirs = lines_of(expected);
  if (ours == theirs) return ::testing::AssertionFailure() << "only one of the texts ends with a newline";
  const auto first = static_cast<size_t>(
      std::mismatch(ours.begin(), ours.end(), theirs.begin(), theirs.end()).first - ours.begin());
  ::testing::AssertionResult failure = ::testing::AssertionFailure() << "line " << first + 1 << " differs";
  for (size_t i = first - std::min<size_t>(first, 4); i < first; ++i) {
    failure << "\n            " << describe_line(ours, i);
  }
  return failure << "\n    actual: " << describe_line(ours, first)
                 << "\n  expected: " << describe_line(theirs, first);
}

}  // namespace test
}  // namespace jfr

// What JDK 25's jfr prints for the recordings in testdata/, as listed in testdata/expected/manifest.tsv.
#pragma once

#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace jfr {
inline namespace test {

struct ExpectedCase {
  std::string recording;               // "shop.jfr"
  std::vector<std::string> arguments;  // For run_jfr: the command first, the recording's path last.
  std::string name;                    // For expected_output: "shop/summary.txt"
};

std::ostream& operator<<(std::ostream& stream, const ExpectedCase& expected);

// The manifest's cases for one command, such as "print".
std::vector<ExpectedCase> expected_cases(std::string_view command);

// The text of testdata/expected/NAME, or of NAME.zst.
std::string expected_output(std::string_view name);

}  // namespace test
}  // namespace jfr

#include "tests/support/expected.h"

#include <zstd.h>

#include <ostream>

#include "jfr/error.h"
#include "libformat/base/text/strings.h"
#include "tests/support/files.h"

namespace jfr {
inline namespace test {

std::ostream& operator<<(std::ostream& stream, const ExpectedCase& expected) {
  return stream << expected.name;
}

std::vector<ExpectedCase> expected_cases(std::string_view command) {
  std::vector<ExpectedCase> cases;
  for (const std::string& line : split_list(read_file(testdata("expected/manifest.tsv")), '\n')) {
    if (line.starts_with('#')) continue;
    const std::vector<std::string> columns = split_list(line, '\t');
    ExpectedCase row{columns.at(0), split_list(columns.at(1), ' '), columns.at(2)};
    row.arguments.push_back(testdata(row.recording));
    if (row.arguments.front() == command) cases.push_back(std::move(row));
  }
  if (cases.empty()) throw Error("the manifest has no case for " + std::string(command));
  return cases;
}

std::string expected_output(std::string_view name) {
  const std::string path = testdata("expected/" + std::string(name));
  if (file_exists(path)) return read_file(path);
  const std::string packed = read_file(path + ".zst");
  std::string text(ZSTD_getFrameContentSize(packed.data(), packed.size()), '\0');
  if (ZSTD_decompress(text.data(), text.size(), packed.data(), packed.size()) != text.size()) {
    throw Error("could not decompress " + path + ".zst");
  }
  return text;
}

}  // namespace test
}  // namespace jfr

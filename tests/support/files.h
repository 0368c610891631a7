#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "libformat/base/files/file.h"

namespace jfr {
inline namespace test {

// The absolute path of a file in the source tree, or in its testdata/.
std::string source_path(std::string_view relative);
std::string testdata(std::string_view name);

// The names of the recordings in testdata/, sorted.
std::vector<std::string> testdata_recordings();

std::string read_file(const std::string& path);
// Creates missing folders too, and returns `path`.
std::string write_file(const std::string& path, std::string_view bytes);
bool file_exists(const std::string& path);
// The names in a folder, sorted.
std::vector<std::string> list_folder(const std::string& path);

}  // namespace test
}  // namespace jfr

#include "tests/support/files.h"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "libformat/base/error.h"

namespace jfr {
inline namespace test {

std::string source_path(std::string_view relative) { return JFR_SOURCE_DIR "/" + std::string(relative); }

std::string testdata(std::string_view name) { return source_path("testdata/" + std::string(name)); }

std::vector<std::string> testdata_recordings() {
  std::vector<std::string> names = list_folder(testdata(""));
  std::erase_if(names, [](const std::string& name) { return !name.ends_with(".jfr"); });
  return names;
}

std::string read_file(const std::string& path) { return jfr::read_file(path, size_t{1} << 30); }

std::string write_file(const std::string& path, std::string_view bytes) {
  std::filesystem::create_directories(std::filesystem::absolute(path).parent_path());
  std::ofstream file(path, std::ios::binary);
  if (!(file << bytes << std::flush)) throw_system_error("write", path);
  return path;
}

bool file_exists(const std::string& path) { return std::filesystem::exists(path); }

std::vector<std::string> list_folder(const std::string& path) {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(path))
    names.push_back(entry.path().filename());
  std::sort(names.begin(), names.end());
  return names;
}

}  // namespace test
}  // namespace jfr

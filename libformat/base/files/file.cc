#include "libformat/base/files/file.h"

#include <fmt/core.h>

#include <random>

#include "libformat/base/error.h"
#include "libformat/base/files/paths.h"

namespace jfr {
namespace {

std::string new_temporary_path() {
  return fmt::format("{}/jfr-{}{}", os::temporary_folder(), random_tag(), random_tag());
}

}  // namespace

UniqueFd open_for_reading(const std::string& path) {
  UniqueFd fd = os::open_to_read(path);
  if (!fd) throw_system_error("open", path);
  return fd;
}

os::FileStatus status_of_open_file(int fd, std::string_view name) {
  const std::optional<os::FileStatus> status = os::status_of(fd);
  if (!status) throw_system_error("read", name);
  return *status;
}

size_t read_some(int fd, void* buffer, size_t size, std::string_view name) {
  const int64_t got = os::read_some(fd, buffer, size);
  if (got < 0) throw_system_error("read", name);
  return static_cast<size_t>(got);
}

size_t read_fully(int fd, void* buffer, size_t size, std::string_view name) {
  size_t filled = 0;
  for (size_t got = 1; got > 0 && filled < size; filled += got)
    got = read_some(fd, static_cast<char*>(buffer) + filled, size - filled, name);
  return filled;
}

size_t read_at(int fd, uint64_t offset, std::span<uint8_t> into, std::string_view name) {
  size_t filled = 0;
  while (filled < into.size()) {
    const int64_t got = os::read_some_at(fd, offset + filled, &into[filled], into.size() - filled);
    if (got == 0) break;
    if (got < 0) throw_system_error("read", name);
    filled += static_cast<size_t>(got);
  }
  return filled;
}

std::string read_file(const std::string& path, size_t max_size) {
  return read_rest(open_for_reading(path).get(), max_size, path);
}

std::string read_rest(int fd, size_t max_size, std::string_view name) {
  constexpr size_t kStep = size_t{64} << 10;
  std::string content;
  for (size_t got = kStep; got == kStep;) {
    const size_t filled = content.size();
    content.resize(filled + kStep);
    got = read_fully(fd, content.data() + filled, kStep, name);
    content.resize(filled + got);
    if (content.size() > max_size) throw Error(fmt::format("{} is larger than {} bytes", name, max_size));
  }
  return content;
}

std::string_view file_name_in(std::string_view path) {
  return path.substr(path.find_last_of(os::kPathSeparators) + 1);
}

std::string absolute_path(const std::string& path) {
  return std::filesystem::absolute(as_path(path)).string();
}

bool path_exists(const std::string& path) { return os::status_of(path).has_value(); }

bool is_folder(const std::string& path) { return os::status_of(path).value_or(os::FileStatus()).is_folder(); }

std::vector<std::string> paths_in_folder(const std::string& folder) {
  const std::optional<std::vector<std::string>> names = os::names_in_folder(folder);
  if (!names) throw_system_error("list", folder);
  std::vector<std::string> paths;
  for (const std::string& name : *names) paths.push_back((as_path(folder) / as_path(name)).string());
  return paths;
}

bool is_same_file(const std::string& a, const std::string& b) {
  const std::optional<os::FileStatus> first = os::status_of(a);
  const std::optional<os::FileStatus> second = os::status_of(b);
  return first && second && first->identity == second->identity;
}

std::string random_tag() { return fmt::format("{:08x}", std::random_device()()); }

TemporaryFolder::TemporaryFolder() : path_(new_temporary_path()) {
  if (!os::make_folder(path_, 0700)) throw_system_error("create a folder in", os::temporary_folder());
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(as_path(path_), ignored);
}

UniqueFd create_nameless_file() {
  UniqueFd fd = os::create_scratch_file(new_temporary_path());
  if (!fd) throw_system_error("create a file in", os::temporary_folder());
  return fd;
}

}  // namespace jfr

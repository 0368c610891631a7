#include "libformat/base/files/file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include "libformat/base/error.h"

namespace jfr {

UniqueFd::~UniqueFd() {
  if (fd_ >= 0) ::close(fd_);
}

UniqueFd open_for_reading(const std::string& path) {
  UniqueFd fd(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!fd) throw_system_error("open", path);
  return fd;
}

size_t read_fully(int fd, void* buffer, size_t size, std::string_view name) {
  size_t filled = 0;
  while (filled < size) {
    const ssize_t got = ::read(fd, static_cast<char*>(buffer) + filled, size - filled);
    if (got == 0) break;
    if (got < 0 && errno != EINTR) throw_system_error("read", name);
    if (got > 0) filled += static_cast<size_t>(got);
  }
  return filled;
}

size_t read_at(int fd, uint64_t offset, std::span<uint8_t> into, std::string_view name) {
  size_t filled = 0;
  while (filled < into.size()) {
    const ssize_t got = ::pread(fd, &into[filled], into.size() - filled, static_cast<off_t>(offset + filled));
    if (got == 0) break;
    if (got < 0 && errno != EINTR) throw_system_error("read", name);
    if (got > 0) filled += static_cast<size_t>(got);
  }
  return filled;
}

std::string read_file(const std::string& path, size_t max_size) {
  constexpr size_t kStep = size_t{64} << 10;
  const UniqueFd fd = open_for_reading(path);
  std::string content;
  for (size_t got = kStep; got == kStep;) {
    const size_t filled = content.size();
    content.resize(filled + kStep);
    got = read_fully(fd.get(), content.data() + filled, kStep, path);
    content.resize(filled + got);
    if (content.size() > max_size) throw Error(fmt::format("{} is larger than {} bytes", path, max_size));
  }
  return content;
}

std::string absolute_path(const std::string& path) { return std::filesystem::absolute(path).string(); }

bool path_exists(const std::string& path) { return ::access(path.c_str(), F_OK) == 0; }

bool is_same_file(const std::string& a, const std::string& b) {
  std::error_code missing;
  return std::filesystem::equivalent(a, b, missing);
}

TemporaryFolder::TemporaryFolder() {
  const char* parent = std::getenv("TMPDIR");
  if (parent == nullptr || *parent == '\0') parent = "/tmp";
  path_ = fmt::format("{}/jfr-XXXXXX", parent);
  if (::mkdtemp(path_.data()) == nullptr) throw_system_error("create a folder in", parent);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

UniqueFd create_nameless_file() {
  const TemporaryFolder folder;
  const std::string path = folder / "nameless";
  UniqueFd fd(::open(path.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0600));
  if (!fd) throw_system_error("create a file in", folder.path());
  return fd;
}

}  // namespace jfr

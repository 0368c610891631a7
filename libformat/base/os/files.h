// Files, folders and pipes. Paths are UTF-8. Nothing in libformat/base/os throws: a call that fails returns
// false, -1 or nothing, and errno tells why.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace jfr {

// Owns a file descriptor.
class UniqueFd {
 public:
  explicit UniqueFd(int fd = -1) : fd_(fd) {}
  UniqueFd(UniqueFd&& other) noexcept : fd_(other.release()) {}
  UniqueFd& operator=(UniqueFd&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~UniqueFd() { close(); }

  int get() const { return fd_; }
  int release() { return std::exchange(fd_, -1); }
  // Returns false if closing reveals that an earlier write failed.
  bool close();
  explicit operator bool() const { return fd_ >= 0; }

 private:
  int fd_;
};

namespace os {

inline constexpr int kStandardInput = 0;
inline constexpr int kStandardOutput = 1;
inline constexpr int kStandardError = 2;

// The characters that separate the names in a path.
extern const std::string_view kPathSeparators;

// As for chmod. windows/rights.h says what they mean on Windows.
using Permissions = uint32_t;

struct FileStatus {
  enum Kind { kRegular, kFolder, kPipe, kSocket, kOther };
  using Identity = std::pair<uint64_t, uint64_t>;

  Kind kind = kOther;
  uint64_t size = 0;
  int64_t modified_seconds = 0;  // Since 1970.
  Permissions permissions = 0777;
  uint32_t user = 0;
  uint32_t group = 0;
  Identity identity;
  bool is_deleted = false;

  bool is_regular() const { return kind == kRegular; }
  bool is_folder() const { return kind == kFolder; }
};

enum class Links { kFollowed, kNotFollowed };

std::optional<FileStatus> status_of(int fd);
std::optional<FileStatus> status_of(const std::string& path, Links links = Links::kFollowed);

UniqueFd open_to_read(const std::string& path);
// For a device or a pipe.
UniqueFd open_to_write(const std::string& path);
// Follows no link.
UniqueFd open_to_append(const std::string& path);
// Fails if anything is at the path.
UniqueFd create_file(const std::string& path, Permissions permissions);
// For appending and reading. It is private, and gone once it is closed.
UniqueFd create_scratch_file(const std::string& path);
// A file that has no name until name_file() gives it one (O_TMPFILE). Only Linux supports this.
UniqueFd create_unnamed_file(const std::string& folder, Permissions permissions);
bool name_file(int fd, const std::string& path);
UniqueFd duplicate(int fd);

// These block until some bytes have been transferred, and return how many. A read returns 0 at end of file.
int64_t read_some(int fd, void* buffer, size_t size);
int64_t write_some(int fd, std::string_view bytes);
// This may move the file position that read_some() uses.
int64_t read_some_at(int fd, uint64_t offset, void* buffer, size_t size);

// Whether nothing has been read from a regular file yet.
bool is_at_start(int fd);
// Enlarges a pipe's buffer, so that its writer can go on while we process what we have read.
void widen_pipe(int fd);
// A hint that so many bytes are about to be appended to a file.
void expect_to_append(int fd, size_t size);
// Whether a small write would succeed without blocking.
bool has_room(int fd);
bool flush_to_disk(int fd);
void set_permissions(int fd, Permissions permissions);

// Fails if `to` exists. The check is atomic, so a file that has just appeared is safe too. Some file systems
// do not support this.
bool rename_unless_taken(const std::string& from, const std::string& to);
bool rename_over(const std::string& from, const std::string& to);
bool remove_file(const std::string& path);

bool make_folder(const std::string& path, Permissions permissions);
std::string temporary_folder();
// Sorted.
std::optional<std::vector<std::string>> names_in_folder(const std::string& path);
// The paths that match a pattern with `*` and `?`, as in a shell, sorted.
std::vector<std::string> matching_paths(const std::string& pattern);

// The descriptor keeps referring to the same folder, even if its path is renamed or replaced.
UniqueFd open_folder(const std::string& path);
// The sorted names in the subfolder `below` of `folder`. Empty if it cannot be read.
std::vector<std::string> names_in(int folder, const std::string& below = ".");
std::optional<FileStatus> status_in(int folder, const std::string& name, Links links);
// Opens for reading, without blocking on a pipe. It follows no link, except on Windows, where few users may
// create one.
UniqueFd open_in(int folder, const std::string& name);

}  // namespace os
}  // namespace jfr

#include "libformat/base/files/atomic_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <filesystem>

#include "libformat/base/error.h"

namespace jfr {
namespace {

std::string folder_of(const std::string& path) {
  const size_t slash = path.rfind('/');
  return slash == std::string::npos ? "./" : path.substr(0, slash + 1);
}

// Calls `create` with new names beside `destination` until one is free. Empty on any other failure.
template <class Create>
std::string claim_draft_name(const std::string& destination, Create create) {
  static std::atomic<unsigned> drafts = 0;
  for (;;) {
    std::string name = fmt::format("{}.jfr-draft-{}-{}", folder_of(destination), ::getpid(), drafts++);
    if (create(name.c_str())) return name;
    if (errno != EEXIST) return {};
  }
}

}  // namespace

AtomicFile::AtomicFile(std::string path, FilePolicy policy)
    : path_(std::move(path)), policy_(std::move(policy)) {
  if (path_.empty()) throw Error("the name of the file to write is empty");
  struct stat existing {};
  const bool exists = ::stat(path_.c_str(), &existing) == 0;
  if (exists && !S_ISREG(existing.st_mode)) {
    fd_ = UniqueFd(::open(path_.c_str(), O_WRONLY | O_CLOEXEC));
    if (!fd_) throw_system_error("write to", path_);
    return;
  }
  if (exists && policy_.require_replaceable) policy_.require_replaceable(path_);
  replaces_file_ = exists;
  std::error_code unresolved;
  if (exists) destination_ = std::filesystem::canonical(path_, unresolved).string();
  if (destination_.empty()) destination_ = path_;
  open_draft(0666 & policy_.most_permissions);

  struct stat draft {};
  ::fstat(fd_.get(), &draft);
  permissions_ = (exists ? existing.st_mode : draft.st_mode) & policy_.most_permissions;
  if (policy_.group.value_or(draft.st_gid) != draft.st_gid) permissions_ &= ~mode_t{S_IRWXG};
  ::fchmod(fd_.get(), permissions_ | S_IWUSR);  // A suspended draft is opened again.
}

AtomicFile::~AtomicFile() {
  if (!draft_.empty()) ::unlink(draft_.c_str());
}

void AtomicFile::open_draft(mode_t permissions) {
#ifdef O_TMPFILE
  // A file without a name leaves nothing behind, even after kill -9. Naming it later takes /proc.
  if (path_exists("/proc/self/fd")) {
    fd_ = UniqueFd(::open(folder_of(destination_).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, permissions));
    if (fd_) return;
  }
#endif
  draft_ = claim_draft_name(destination_, [&](const char* name) {
    fd_ = UniqueFd(::open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, permissions));
    return static_cast<bool>(fd_);
  });
  if (draft_.empty()) throw_system_error("create", path_);
}

void AtomicFile::name_draft() {
  const std::string open_file = fmt::format("/proc/self/fd/{}", fd_.get());
  draft_ = claim_draft_name(destination_, [&](const char* name) {
    return ::linkat(AT_FDCWD, open_file.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
  });
  if (draft_.empty()) throw_system_error("create", path_);
}

int AtomicFile::descriptor() {
  if (!fd_) fd_ = UniqueFd(::open(draft_.c_str(), O_WRONLY | O_APPEND | O_NOFOLLOW | O_CLOEXEC));
  if (!fd_) throw_system_error("write to", path_);
  return fd_.get();
}

void AtomicFile::write(std::string_view bytes) { FdOutput(descriptor(), path_).write(bytes); }

void AtomicFile::suspend() {
  if (destination_.empty() || !fd_) return;
  if (draft_.empty()) name_draft();
  if (::close(fd_.release()) != 0) throw_system_error("write to", path_);
}

void AtomicFile::commit() {
  if (destination_.empty()) return;
  // Only an existing file can be lost to a power cut, so only then is the wait for the disk worth it.
  if (replaces_file_ && ::fsync(descriptor()) != 0 && errno != EINVAL) throw_system_error("write to", path_);
  ::fchmod(descriptor(), permissions_);
  suspend();
  move_into_place();
}

void AtomicFile::move_into_place() {
  // Unlike rename(), link() cannot hit a file that has appeared since the last look.
  if (::link(draft_.c_str(), destination_.c_str()) == 0) {
    ::unlink(std::exchange(draft_, {}).c_str());
    return;
  }
  try {
    if (policy_.require_replaceable && path_exists(path_)) policy_.require_replaceable(path_);
  } catch (const Error& error) {
    if (!policy_.keeps_refused_draft) throw;
    throw Error(fmt::format("{}; the new file is kept as {}", error.what(), std::exchange(draft_, {})));
  }
  if (::rename(draft_.c_str(), destination_.c_str()) != 0) throw_system_error("replace", path_);
  draft_.clear();
}

}  // namespace jfr

#include "libformat/base/files/atomic_file.h"

#include <fmt/core.h>

#include <atomic>
#include <cerrno>
#include <system_error>

#include "libformat/base/error.h"
#include "libformat/base/files/paths.h"
#include "libformat/base/os/system.h"

namespace jfr {
namespace {

std::string folder_of(const std::string& path) {
  const size_t length = path.size() - file_name_in(path).size();
  return length == 0 ? "./" : path.substr(0, length);
}

// Calls `create` with new names beside `destination` until one is free. Empty on any other failure.
template <class Create>
std::string claim_draft_name(const std::string& destination, Create create) {
  static std::atomic<unsigned> drafts = 0;
  for (;;) {
    std::string name =
        fmt::format("{}.jfr-draft-{}-{}", folder_of(destination), os::own_process_id(), drafts++);
    if (create(name)) return name;
    if (errno != EEXIST) return {};
  }
}

}  // namespace

AtomicFile::AtomicFile(std::string path, FilePolicy policy)
    : path_(std::move(path)), policy_(std::move(policy)) {
  if (path_.empty()) throw Error("the name of the file to write is empty");
  const std::optional<os::FileStatus> existing = os::status_of(path_);
  const bool exists = existing.has_value();
  if (exists && !existing->is_regular()) {
    fd_ = os::open_to_write(path_);
    if (!fd_) throw_system_error("write to", path_);
    return;
  }
  if (exists && policy_.require_replaceable) policy_.require_replaceable(path_);
  replaces_file_ = exists;
  std::error_code unresolved;
  if (exists) destination_ = std::filesystem::canonical(as_path(path_), unresolved).string();
  if (destination_.empty()) destination_ = path_;
  open_draft(0666 & policy_.most_permissions);

  const os::FileStatus draft = os::status_of(fd_.get()).value_or(os::FileStatus{.permissions = 0600});
  permissions_ = existing.value_or(draft).permissions & policy_.most_permissions;
  if (policy_.group.value_or(draft.group) != draft.group) permissions_ &= ~0070U;
  os::set_permissions(fd_.get(), permissions_ | 0200);  // A suspended draft is opened again.
}

AtomicFile::~AtomicFile() {
  if (!draft_.empty()) os::remove_file(draft_);
}

void AtomicFile::open_draft(os::Permissions permissions) {
  // A file without a name leaves nothing behind, even after kill -9.
  fd_ = os::create_unnamed_file(folder_of(destination_), permissions);
  if (fd_) return;
  draft_ = claim_draft_name(destination_, [&](const std::string& name) {
    fd_ = os::create_file(name, permissions);
    return static_cast<bool>(fd_);
  });
  if (draft_.empty()) throw_system_error("create", path_);
}

void AtomicFile::name_draft() {
  draft_ =
      claim_draft_name(destination_, [&](const std::string& name) { return os::name_file(fd_.get(), name); });
  if (draft_.empty()) throw_system_error("create", path_);
}

int AtomicFile::descriptor() {
  if (!fd_) fd_ = os::open_to_append(draft_);
  if (!fd_) throw_system_error("write to", path_);
  return fd_.get();
}

void AtomicFile::write(std::string_view bytes) {
  constexpr size_t kLargeWrite = size_t{256} << 10;
  if (!destination_.empty() && bytes.size() >= kLargeWrite) os::expect_to_append(descriptor(), bytes.size());
  FdOutput(descriptor(), path_).write(bytes);
}

void AtomicFile::suspend() {
  if (destination_.empty() || !fd_) return;
  if (draft_.empty()) name_draft();
  if (!fd_.close()) throw_system_error("write to", path_);
}

void AtomicFile::commit() {
  if (destination_.empty()) return;
  // Only an existing file can be lost to a power cut, so only then is the wait for the disk worth it.
  if (replaces_file_ && !os::flush_to_disk(descriptor())) throw_system_error("write to", path_);
  os::set_permissions(descriptor(), permissions_);
  suspend();
  move_into_place();
}

void AtomicFile::move_into_place() {
  if (os::rename_unless_taken(draft_, destination_)) return draft_.clear();
  try {
    if (policy_.require_replaceable && path_exists(path_)) policy_.require_replaceable(path_);
  } catch (const Error& error) {
    if (!policy_.keeps_refused_draft) throw;
    throw Error(fmt::format("{}; the new file is kept as {}", error.what(), std::exchange(draft_, {})));
  }
  if (os::rename_over(draft_, destination_)) return draft_.clear();
  const std::string cause = std::generic_category().message(errno);
  throw Error(fmt::format("could not replace {}: {}; the new file is kept as {}", path_, cause,
                          std::exchange(draft_, {})));
}

}  // namespace jfr

#include "tools/attach/jvm_files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <random>

#include "libformat/base/error.h"
#include "libformat/base/output.h"

namespace jfr {
namespace {

// Puts the names in `path` on a stack, the first on top.
void push_path_names(std::string_view path, std::vector<std::string>& stack) {
  while (!path.empty()) {
    const size_t slash = path.rfind('/');
    const std::string_view name = path.substr(slash + 1);
    if (!name.empty() && name != ".") stack.emplace_back(name);
    path = path.substr(0, slash == std::string_view::npos ? 0 : slash);
  }
}

UniqueFd failure_with(int error) {
  errno = error;
  return UniqueFd();
}

UniqueFd reopen_regular_file(const UniqueFd& handle) {
  struct stat status {};
  if (!handle || ::fstat(handle.get(), &status) != 0) return UniqueFd();
  if (!S_ISREG(status.st_mode)) return failure_with(EINVAL);
  return UniqueFd(::open(path_of_handle(handle).c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
}

}  // namespace

// The kernel would take an absolute link, or "..", from our root. openat2() can do better, but only from
// Linux 5.6 on and where no container forbids it.
UniqueFd JvmFiles::find(std::string_view path) const {
  constexpr int kMostLinks = 40;
  const ActingAs acting(user_);
  std::vector<UniqueFd> trail;
  std::vector<std::string> ahead;
  push_path_names(path, ahead);
  for (int links = 0; !ahead.empty();) {
    const std::string name = std::move(ahead.back());
    ahead.pop_back();
    const int folder = trail.empty() ? root_.get() : trail.back().get();
    if (name == "..") {
      if (!trail.empty()) trail.pop_back();
    } else if (const std::optional<std::string> target = link_target(folder, name.c_str())) {
      if (++links > kMostLinks) return failure_with(ELOOP);
      if (target->starts_with('/')) trail.clear();
      push_path_names(*target, ahead);
    } else if (!trail.emplace_back(open_handle(folder, name))) {
      return UniqueFd();
    }
  }
  return trail.empty() ? open_handle(root_.get(), ".") : std::move(trail.back());
}

UniqueFd JvmFiles::open_file(const UniqueFd& folder, const std::string& name) const {
  const ActingAs acting(user_);
  return reopen_regular_file(open_handle(folder.get(), name));
}

std::vector<std::string> JvmFiles::list(const UniqueFd& folder) const {
  const ActingAs acting(user_);
  return names_in_folder(folder.get());
}

std::optional<std::string> JvmFiles::read_small_file(std::string_view path) const {
  constexpr off_t kLargest = 16 << 20;
  const ActingAs acting(user_);
  const UniqueFd file = reopen_regular_file(find(path));
  struct stat status {};
  if (!file || ::fstat(file.get(), &status) != 0 || status.st_size > kLargest) return std::nullopt;
  std::string content(static_cast<size_t>(status.st_size), '\0');
  content.resize(read_fully(file.get(), content.data(), content.size(), path));
  return content;
}

ExchangeFolder::ExchangeFolder(const JvmFiles& files)
    : files_(files), name_("jfr-exchange-" + random_tag()), parent_(files.find("/tmp")) {
  const ActingAs acting(files_.user());
  if (parent_ && ::mkdirat(parent_.get(), name_.c_str(), 0700) == 0)
    folder_ = open_handle(parent_.get(), name_);
  if (!folder_) throw_system_error("create a folder in", "the JVM's /tmp");
}

ExchangeFolder::~ExchangeFolder() {
  // After an interrupt, the JVM may yet create its file.
  constexpr int kAttempts = 3;
  try {
    const ActingAs acting(files_.user());
    for (int attempt = 0; attempt < kAttempts; ++attempt) {
      for (const std::string& name : files_.list(folder_)) ::unlinkat(folder_.get(), name.c_str(), 0);
      if (::unlinkat(parent_.get(), name_.c_str(), AT_REMOVEDIR) == 0) break;
    }
  } catch (const Error&) {
    // Removing it with our own rights would not be safe.
  }
}

void ExchangeFolder::write(const std::string& name, std::string_view content) const {
  const ActingAs acting(files_.user());
  const UniqueFd file(::openat(folder_.get(), name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file) throw_system_error("create", "the JVM's " + path_of(name));
  FdOutput(file.get(), "the JVM's " + path_of(name)).write(content);
}

std::string random_tag() { return fmt::format("{:08x}", std::random_device()()); }

}  // namespace jfr

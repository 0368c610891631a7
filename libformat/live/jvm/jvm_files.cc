#include "libformat/live/jvm/jvm_files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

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

}  // namespace jfr

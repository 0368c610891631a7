#include "libformat/live/jvm/process.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>

#include "libformat/base/text/strings.h"

namespace jfr {

std::optional<Process> Process::find(int64_t pid) {
  UniqueFd folder(::open(("/proc/" + std::to_string(pid)).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!folder) return std::nullopt;
  return Process(pid, std::move(folder));
}

std::vector<int64_t> Process::all_ids() {
  std::vector<int64_t> ids;
  for (const std::string& name : names_in_folder(AT_FDCWD, "/proc")) {
    if (const std::optional<int64_t> id = parse_integer(name)) ids.push_back(*id);
  }
  std::sort(ids.begin(), ids.end());
  return ids;
}

std::optional<std::string> Process::read(const std::string& entry) const {
  const UniqueFd file(::openat(folder(), entry.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) return std::nullopt;
  std::string text;
  for (std::array<char, 4096> block;;) {
    const ssize_t got = ::read(file.get(), block.data(), block.size());
    if (got == 0) return text;
    if (got < 0 && errno != EINTR) return std::nullopt;
    if (got > 0) text.append(block.data(), static_cast<size_t>(got));
  }
}

std::vector<std::string> Process::status(std::string_view field) const {
  const std::string text = read("status").value_or("");
  const std::string lead = '\n' + std::string(field) + ':';
  size_t start = text.find(lead);
  if (start == std::string::npos) return {};
  start += lead.size();
  std::string line = text.substr(start, text.find('\n', start) - start);
  std::replace(line.begin(), line.end(), '\t', ' ');
  return split_list(line, ' ');
}

int64_t Process::own_id() const {
  const std::vector<std::string> ids = status("NSpid");
  return ids.empty() ? id_ : parse_integer(ids.back()).value_or(id_);
}

bool Process::is_alive() const {
  // Unlike "stat" and "status", this costs the same however many threads there are. A zombie has no memory.
  const std::optional<std::string> pages = read("statm");
  return pages && !pages->starts_with("0 ");
}

bool Process::has_thread(std::string_view name) const {
  constexpr size_t kLongestThreadName = 15;
  const std::string line = std::string(name.substr(0, kLongestThreadName)) + '\n';
  return std::ranges::any_of(names_in_folder(folder(), "task"), [&](const std::string& thread) {
    return read("task/" + thread + "/comm") == line;
  });
}

std::vector<Process::OpenFile> Process::files_open_for_writing() const {
  std::vector<OpenFile> files;
  for (const std::string& number : names_in_folder(folder(), "fd")) {
    std::string entry = "fd/" + number;
    std::optional<std::string> path = link_target(folder(), entry.c_str());
    struct stat link {};
    if (path && path->starts_with('/') &&
        ::fstatat(folder(), entry.c_str(), &link, AT_SYMLINK_NOFOLLOW) == 0 &&
        (link.st_mode & S_IWUSR) != 0) {
      files.push_back({std::move(*path), std::move(entry)});
    }
  }
  return files;
}

std::vector<std::string> names_in_folder(int parent, const char* path) {
  std::vector<std::string> names;
  UniqueFd folder(::openat(parent, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  DIR* listing = folder ? ::fdopendir(folder.get()) : nullptr;
  if (listing == nullptr) return names;
  folder.release();
  while (const dirent* entry = ::readdir(listing)) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
  }
  ::closedir(listing);
  std::sort(names.begin(), names.end());
  return names;
}

std::optional<std::string> link_target(int parent, const char* path) {
  std::array<char, PATH_MAX> target;
  const ssize_t size = ::readlinkat(parent, path, target.data(), target.size());
  if (size <= 0) return std::nullopt;
  return std::string(target.data(), static_cast<size_t>(size));
}

}  // namespace jfr

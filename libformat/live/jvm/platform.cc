#include "libformat/live/jvm/platform.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <ctime>

#include "libformat/base/error.h"
#include "libformat/base/text/strings.h"

#ifdef __linux__
#include <sys/inotify.h>
#include <sys/syscall.h>
#endif

namespace jfr {

std::string path_of_handle(const UniqueFd& handle) { return fmt::format("/proc/self/fd/{}", handle.get()); }

#ifdef __linux__

namespace {

// The C library's wrappers would change every thread. On 32-bit systems the plain calls take 16-bit ids.
#ifdef SYS_setresuid32
constexpr long kSetUser = SYS_setresuid32, kSetGroup = SYS_setresgid32, kSetGroups = SYS_setgroups32;
#else
constexpr long kSetUser = SYS_setresuid, kSetGroup = SYS_setresgid, kSetGroups = SYS_setgroups;
#endif

bool set_thread_user(uid_t user) { return ::syscall(kSetUser, -1, user, -1) == 0; }
bool set_thread_group(gid_t group) { return ::syscall(kSetGroup, -1, group, -1) == 0; }
bool set_thread_groups(const std::vector<gid_t>& groups) {
  return ::syscall(kSetGroups, groups.size(), groups.data()) == 0;
}

std::vector<gid_t> thread_groups() {
  std::vector<gid_t> groups(static_cast<size_t>(std::max(::getgroups(0, nullptr), 0)));
  groups.resize(
      static_cast<size_t>(std::max(::getgroups(static_cast<int>(groups.size()), groups.data()), 0)));
  return groups;
}

}  // namespace

void require_attach_support() {}

ActingAs::ActingAs(const Credentials& credentials) {
  if (::geteuid() != 0 || (credentials.user == 0 && credentials.group == ::getegid())) return;
  own_ = {0, ::getegid(), thread_groups()};
  has_switched_ = true;
  if ((credentials.other_groups == own_.other_groups || set_thread_groups(credentials.other_groups)) &&
      set_thread_group(credentials.group) && set_thread_user(credentials.user)) {
    return;
  }
  restore();
  throw_system_error("act as", fmt::format("user {}, who runs the JVM", credentials.user));
}

void ActingAs::restore() {
  if (!has_switched_) return;
  const int error = errno;
  // Continuing with another user's id would make that user the owner of our files.
  if (!set_thread_user(own_.user)) std::abort();
  set_thread_group(own_.group);
  set_thread_groups(own_.other_groups);
  errno = error;
}

UniqueFd open_handle(int folder, const std::string& name, bool follows_link) {
  return UniqueFd(::openat(folder, name.c_str(), O_PATH | O_CLOEXEC | (follows_link ? 0 : O_NOFOLLOW)));
}

UniqueFd new_local_socket() {
  UniqueFd socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  if (!socket) throw_system_error("create", "a socket");
  return socket;
}

int64_t peer_process_id(const UniqueFd& socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return ::getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 ? peer.pid : 0;
}

UniqueFd watch_for_new_entries(const UniqueFd& folder) {
  UniqueFd watch(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
  if (!watch || ::inotify_add_watch(watch.get(), path_of_handle(folder).c_str(), IN_CREATE) < 0)
    return UniqueFd();
  return watch;
}

std::vector<std::string> take_new_entries(int watch) {
  std::vector<std::string> names;
  std::array<char, 4096> block;
  for (ssize_t got = 0; watch >= 0 && (got = ::read(watch, block.data(), block.size())) > 0;) {
    for (const char* at = block.data(); at < block.data() + got;) {
      inotify_event event;
      std::memcpy(&event, at, sizeof event);
      at += sizeof event;
      names.emplace_back(at, ::strnlen(at, event.len));
      at += event.len;
    }
  }
  return names;
}

std::chrono::nanoseconds age_of(const Process& process) {
  constexpr size_t kStartTime = 19;  // Among the fields after the program's name, which is in brackets.
  const std::string stat = process.read("stat").value_or("");
  const std::vector<std::string> fields = split_list(stat.substr(stat.rfind(')') + 1), ' ');
  const int64_t start = fields.size() > kStartTime ? parse_integer(fields[kStartTime]).value_or(0) : 0;
  timespec now{};
  ::clock_gettime(CLOCK_BOOTTIME, &now);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec) -
         std::chrono::milliseconds(start * 1000 / ::sysconf(_SC_CLK_TCK));
}

void send_signal(const Process& process, int signal) {
#ifdef SYS_pidfd_send_signal
  if (::syscall(SYS_pidfd_send_signal, process.folder(), signal, nullptr, 0) == 0) return;
#endif
  // Older kernels lack that call, and some containers forbid it.
  errno = ESRCH;
  if (!process.is_alive() || ::kill(static_cast<pid_t>(process.id()), signal) != 0) {
    throw_system_error("signal", fmt::format("process {}", process.id()));
  }
}

#else

namespace {

[[noreturn]] void refuse_attaching() {
  throw Error("attaching to a JVM works only on Linux, and is left out of this build");
}

}  // namespace

void require_attach_support() { refuse_attaching(); }
ActingAs::ActingAs(const Credentials&) { refuse_attaching(); }
void ActingAs::restore() { has_switched_ = false; }
UniqueFd open_handle(int, const std::string&, bool) { refuse_attaching(); }
UniqueFd new_local_socket() { refuse_attaching(); }
int64_t peer_process_id(const UniqueFd&) { refuse_attaching(); }
UniqueFd watch_for_new_entries(const UniqueFd&) { return UniqueFd(); }
std::vector<std::string> take_new_entries(int) { return {}; }
std::chrono::nanoseconds age_of(const Process&) { refuse_attaching(); }
void send_signal(const Process&, int) { refuse_attaching(); }

#endif

}  // namespace jfr

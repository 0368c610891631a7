#include "tests/support/spawn.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <termios.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "libformat/base/error.h"

namespace jfr {
inline namespace test {
namespace {

struct Channel {
  UniqueFd ours;
  UniqueFd theirs;
};

enum class Direction { kToChild, kFromChild };

Channel pipe_channel(Direction direction) {
  int ends[2];
  if (::pipe2(ends, O_CLOEXEC) != 0) throw_system_error("create", "a pipe");
  Channel channel{UniqueFd(ends[0]), UniqueFd(ends[1])};
  if (direction == Direction::kToChild) std::swap(channel.ours, channel.theirs);
  ::fcntl(channel.ours.get(), F_SETFL, O_NONBLOCK);
  return channel;
}

Channel file_channel(const std::string& path, int flags) {
  UniqueFd file(::open(path.c_str(), flags | O_CLOEXEC, 0644));
  if (!file) throw_system_error("open", path);
  return {UniqueFd(), std::move(file)};
}

Channel terminal_channel(int columns) {
  UniqueFd ours(::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK));
  if (!ours || ::unlockpt(ours.get()) != 0) throw_system_error("open", "a pseudo-terminal");
  UniqueFd theirs = file_channel(::ptsname(ours.get()), O_RDWR | O_NOCTTY).theirs;
  termios modes{};
  ::tcgetattr(theirs.get(), &modes);
  ::cfmakeraw(&modes);  // Or every "\n" would arrive as "\r\n".
  ::tcsetattr(theirs.get(), TCSANOW, &modes);
  const winsize size{.ws_row = 24, .ws_col = static_cast<unsigned short>(columns)};
  ::ioctl(theirs.get(), TIOCSWINSZ, &size);
  return {std::move(ours), std::move(theirs)};
}

Channel output_channel(bool terminal, int columns) {
  return terminal ? terminal_channel(columns) : pipe_channel(Direction::kFromChild);
}

std::vector<std::string> child_environment(const RunOptions& options) {
  std::vector<std::string> variables = {"TZ=UTC", "LANG=C.UTF-8"};
  if (options.terminal || options.terminal_err) variables.emplace_back("TERM=xterm");
  for (const char* name :
       {"PATH", "TMPDIR", "LD_LIBRARY_PATH", "ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"}) {
    if (const char* value = std::getenv(name)) variables.push_back(std::string(name) + '=' + value);
  }
  for (const std::string& variable : options.env) {
    const std::string prefix = variable.substr(0, variable.find('=')) + '=';
    std::erase_if(variables, [&](const std::string& old) { return old.starts_with(prefix); });
    variables.push_back(variable);
  }
  return variables;
}

std::vector<char*> null_terminated(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

[[noreturn]] void give_up_in_child(const char* subject) {
  std::perror(subject);
  ::_exit(127);
}

[[noreturn]] void become_program(char** argv, char** envp, const RunOptions& options) {
  ::setsid();
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  // Ignored signals survive exec, and a shell ignores SIGINT and SIGQUIT for its background jobs.
  for (const int number : {SIGPIPE, SIGINT, SIGQUIT, SIGHUP, SIGXFSZ}) (void)std::signal(number, SIG_DFL);
  if (!options.directory.empty() && ::chdir(options.directory.c_str()) != 0) give_up_in_child("chdir");
  for (const ResourceLimit& limit : options.limits) {
    const rlimit both{limit.value, limit.value};
    if (::setrlimit(limit.resource, &both) != 0) give_up_in_child("setrlimit");
  }
  ::execvpe(argv[0], argv, envp);
  give_up_in_child(argv[0]);
}

}  // namespace

Spawned spawn(std::vector<std::string> command, const RunOptions& options) {
  // A child that stops reading its input must not end the tests.
  (void)std::signal(SIGPIPE, SIG_IGN);
  Channel in = options.stdin_path.empty() ? pipe_channel(Direction::kToChild)
                                          : file_channel(options.stdin_path, O_RDONLY);
  Channel out = options.stdout_path.empty() ? output_channel(options.terminal, options.terminal_columns)
                                            : file_channel(options.stdout_path, O_WRONLY | O_CREAT | O_TRUNC);
  Channel err = output_channel(options.terminal_err, options.terminal_columns);
  std::vector<std::string> environment = child_environment(options);
  std::vector<char*> argv = null_terminated(command);
  std::vector<char*> envp = null_terminated(environment);

  const pid_t pid = ::fork();
  if (pid < 0) throw_system_error("start", command.front());
  if (pid == 0) {
    ::dup2(in.theirs.get(), STDIN_FILENO);
    ::dup2(out.theirs.get(), STDOUT_FILENO);
    ::dup2(err.theirs.get(), STDERR_FILENO);
    become_program(argv.data(), envp.data(), options);
  }
  return {pid, std::move(in.ours), std::move(out.ours), std::move(err.ours)};
}

}  // namespace test
}  // namespace jfr

#include "tests/support/process.h"

#include <gtest/gtest.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>

#include "tests/support/spawn.h"

namespace jfr {
inline namespace test {
namespace {

std::string join_words(const std::vector<std::string>& words) {
  std::string joined;
  for (const std::string& word : words) joined += (joined.empty() ? "" : " ") + word;
  return joined;
}

bool has_sanitizer_report(std::string_view err) {
  return err.find("Sanitizer: ") != std::string_view::npos ||
         err.find(": runtime error: ") != std::string_view::npos;
}

// Wine's name for /tmp/a is Z:\tmp\a, and the tests know their files by the first.
std::string with_unix_paths(std::string text) {
  std::string lead = "Z:" + os::temporary_folder();
  std::ranges::replace(lead, '/', '\\');
  for (size_t at = 0; is_testing_windows() && (at = text.find(lead, at)) != std::string::npos;) {
    for (text.erase(at, 2); at < text.size() && text[at] != '\n'; ++at) {
      if (text[at] == '\\') text[at] = '/';
    }
  }
  return text;
}

void read_available(UniqueFd& fd, std::string& text) {
  char buffer[1 << 16];
  const ssize_t count = ::read(fd.get(), buffer, sizeof buffer);
  if (count > 0) {
    text.append(buffer, static_cast<size_t>(count));
  } else if (count == 0 || errno != EAGAIN) {
    fd = UniqueFd();
  }
}

void write_possible(UniqueFd& fd, std::string& text) {
  const ssize_t count = ::write(fd.get(), text.data(), text.size());
  if (count >= 0) {
    text.erase(0, static_cast<size_t>(count));
  } else if (errno != EAGAIN) {
    fd = UniqueFd();
  }
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
  return stream << "status " << outcome.status << ", signal " << outcome.signal
                << "\nout: " << outcome.out.substr(0, 2000) << "\nerr: " << outcome.err.substr(0, 8000);
}

ChildProcess::ChildProcess(const std::vector<std::string>& command, const RunOptions& options)
    : description_(join_words(command)),
      timeout_seconds_(options.timeout_seconds),
      unwritten_(options.input) {
  Spawned child = spawn(command, options);
  pid_ = child.pid;
  input_ = std::move(child.in);
  out_.fd = std::move(child.out);
  err_.fd = std::move(child.err);
}

ChildProcess::~ChildProcess() { kill(); }

bool ChildProcess::running() {
  if (int status = 0; !wait_status_ && ::waitpid(pid_, &status, WNOHANG) == pid_) wait_status_ = status;
  return !wait_status_;
}

void ChildProcess::signal(int number) {
  if (running()) ::kill(pid_, number);
}

void ChildProcess::kill() {
  if (!running()) return;
  ::kill(-pid_, SIGKILL);
  ::kill(pid_, SIGKILL);  // It may not have made its group yet.
  int status = 0;
  ::waitpid(pid_, &status, 0);
  wait_status_ = status;
}

// Moves bytes in all directions, so that no full pipe blocks the child. Returns whether any could move.
bool ChildProcess::exchange(int wait_millis) {
  pollfd fds[] = {{unwritten_.empty() ? -1 : input_.get(), POLLOUT, 0},
                  {out_.fd.get(), POLLIN, 0},
                  {err_.fd.get(), POLLIN, 0}};
  if (::poll(fds, 3, wait_millis) <= 0) return false;
  if (fds[0].revents != 0) write_possible(input_, unwritten_);
  if (fds[1].revents != 0) read_available(out_.fd, out_.unread);
  if (fds[2].revents != 0) read_available(err_.fd, err_.unread);
  return true;
}

template <typename Condition>
void ChildProcess::exchange_until(Condition done) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(timeout_seconds_);
  while (!done()) {
    if (std::chrono::steady_clock::now() > deadline) {
      ADD_FAILURE() << "timed out after " << timeout_seconds_ << " s: " << description_ << '\n'
                    << err_.unread;
      kill();
      return;
    }
    exchange(out_.fd || err_.fd ? 20 : 1);
  }
}

std::optional<std::string> ChildProcess::read_line_from(Stream& stream) {
  exchange_until([&] { return !stream.fd || stream.unread.find('\n') != std::string::npos; });
  if (stream.unread.empty()) return std::nullopt;
  std::string line = stream.unread.substr(0, stream.unread.find('\n'));
  stream.unread.erase(0, line.size() + 1);
  return line;
}

void ChildProcess::write(std::string_view bytes) {
  unwritten_ += bytes;
  exchange_until([&] { return !input_ || unwritten_.empty(); });
}

Outcome ChildProcess::wait() {
  write("");
  close_input();
  exchange_until([&] { return !running(); });
  exchange_until([&] { return !exchange(0); });
  if (has_sanitizer_report(err_.unread)) ADD_FAILURE() << description_ << '\n' << err_.unread;
  const int status = wait_status_.value();
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, WIFSIGNALED(status) ? WTERMSIG(status) : 0,
          with_unix_paths(std::move(out_.unread)), std::move(err_.unread)};
}

Outcome run_program(const std::vector<std::string>& command, const RunOptions& options) {
  return ChildProcess(command, options).wait();
}

std::string jfr_program() {
  const char* emulated = std::getenv("JFR_TEST_PROGRAM");
  return emulated != nullptr ? emulated : JFR_PROGRAM;
}

std::string tested_target() {
  const char* target = std::getenv("JFR_TEST_TARGET");
  return target != nullptr ? target : "";
}

ChildProcess start_jfr(std::vector<std::string> arguments, RunOptions options) {
  arguments.insert(arguments.begin(), jfr_program());
  options.env.insert(options.env.begin(), "PATH=/nonexistent");
  return ChildProcess(arguments, options);
}

Outcome run_jfr(std::vector<std::string> arguments, RunOptions options) {
  return start_jfr(std::move(arguments), std::move(options)).wait();
}

std::string jfr_output(std::vector<std::string> arguments, RunOptions options) {
  const std::string description = join_words(arguments);
  Outcome outcome = run_jfr(std::move(arguments), std::move(options));
  EXPECT_EQ(outcome.status, 0) << "jfr " << description << '\n' << outcome;
  return std::move(outcome.out);
}

}  // namespace test
}  // namespace jfr

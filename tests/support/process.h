// Running jfr and other programs as a user would.
#pragma once

#include <sys/resource.h>
#include <sys/types.h>

#include <filesystem>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "libformat/base/files/file.h"

// The inline namespace keeps these names from clashing with the product's at link time.
namespace jfr {
inline namespace test {

struct ResourceLimit {
  int resource;  // RLIMIT_FSIZE and the like.
  rlim_t value;
};

// Meant for designated initializers: run_jfr({"summary", "-"}, {.input = bytes}).
struct RunOptions {
  std::string input;             // Arrives through a pipe.
  std::string stdin_path;        // A file as standard input, in place of the pipe.
  std::vector<std::string> env;  // "NAME=value", over a clean environment with TZ=UTC and LANG=C.UTF-8.
  std::string directory;
  std::string stdout_path;
  bool terminal = false;      // Standard output is a pseudo-terminal.
  bool terminal_err = false;  // Standard error is a pseudo-terminal of its own.
  int terminal_columns = 80;
  std::vector<ResourceLimit> limits;
  int timeout_seconds = 60;  // For each wait. Running out kills the child and fails the test.
};

struct Outcome {
  int status = -1;  // -1 if a signal ended the program.
  int signal = 0;
  std::string out;
  std::string err;
};

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome);

// A program running in the background. The destructor kills it if it has not been waited for.
class ChildProcess {
 public:
  // The program is looked for on this process's PATH, which it inherits unless `options` sets another.
  explicit ChildProcess(const std::vector<std::string>& command, const RunOptions& options = {});
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  pid_t pid() const { return pid_; }
  bool running();

  // The next line of standard output or error, without its newline. Nothing once the stream has ended.
  std::optional<std::string> read_line() { return read_line_from(out_); }
  std::optional<std::string> read_error_line() { return read_line_from(err_); }

  void write(std::string_view bytes);
  void close_input() { input_ = UniqueFd(); }
  // As `head` does when it has seen enough.
  void close_output() { out_.fd = UniqueFd(); }
  void signal(int number);

  // Closes standard input and waits for the end. The outcome holds the output that was not read yet.
  Outcome wait();

 private:
  struct Stream {
    UniqueFd fd;
    std::string unread;
  };

  std::optional<std::string> read_line_from(Stream& stream);
  template <typename Condition>
  void exchange_until(Condition done);
  bool exchange(int wait_millis);
  void kill();

  std::string description_;
  int timeout_seconds_;
  pid_t pid_ = -1;
  std::optional<int> wait_status_;
  UniqueFd input_;
  std::string unwritten_;
  Stream out_;
  Stream err_;
};

Outcome run_program(const std::vector<std::string>& command, const RunOptions& options = {});

// The path of the jfr under test, or of the script that starts it under an emulator.
std::string jfr_program();
// As for ./dev --target. Empty unless jfr is emulated.
std::string tested_target();
inline bool is_testing_windows() { return tested_target() == "windows-x64"; }
// Wine gives a user's rights to their Unix group too, and takes all rights on a file to include running it.
inline unsigned mode_of_file(const std::string& path) {
  const auto mode = static_cast<unsigned>(std::filesystem::status(path).permissions());
  if (!is_testing_windows()) return mode;
  return ((mode & 0707) | (mode & 07) << 3) & (std::filesystem::is_directory(path) ? 0777 : 0666);
}
// What jfr puts between a folder and a name that it found there.
inline std::string listed_separator() { return is_testing_windows() ? "\\" : "/"; }

// These leave no JDK in reach unless `options.env` sets JAVA_HOME or PATH.
Outcome run_jfr(std::vector<std::string> arguments, RunOptions options = {});
ChildProcess start_jfr(std::vector<std::string> arguments, RunOptions options = {});

// What jfr printed. Fails the test unless it exits with 0.
std::string jfr_output(std::vector<std::string> arguments, RunOptions options = {});

// For tests that limit address space or memory, of which the sanitizers need a great deal.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool kSanitized = true;
#elif defined(__has_feature)
inline constexpr bool kSanitized = __has_feature(address_sanitizer) || __has_feature(thread_sanitizer);
#else
inline constexpr bool kSanitized = false;
#endif

// So do emulators.
inline bool can_limit_address_space() { return !kSanitized && tested_target().empty(); }

}  // namespace test
}  // namespace jfr

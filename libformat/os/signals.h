#pragma once

#include <chrono>

namespace jfr {

// While it lives, the signals that would end the program are only counted, so that a command can finish its
// work and clear up. The fourth ends the program all the same. There is one at a time.
class Signals {
 public:
  Signals();
  Signals(const Signals&) = delete;
  Signals& operator=(const Signals&) = delete;
  ~Signals();

  // Of SIGINT, SIGTERM and SIGHUP, or on Windows of Ctrl-C and Ctrl-Break.
  int interrupts() const;
  // Whether SIGUSR1 has come since the last call.
  bool take_user_signal();

 private:
  static constexpr int kFatalInterrupt = 4;
};

// Returns early if a signal comes or `fd` can be read. A negative `fd` is left out.
// Returns whether it can be read.
bool pause_for(std::chrono::nanoseconds time, int fd = -1);

}  // namespace jfr

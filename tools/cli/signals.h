#pragma once

#include <array>
#include <chrono>
#include <csignal>

namespace jfr {

// While it lives, the signals that would end the program are only counted, so that a command can finish its
// work and clear up. The fourth ends the program all the same. There is one at a time.
class Signals {
 public:
  Signals();
  Signals(const Signals&) = delete;
  Signals& operator=(const Signals&) = delete;
  ~Signals();

  // Of SIGINT, SIGTERM and SIGHUP.
  int interrupts() const;
  // Whether SIGUSR1 has come since the last call.
  bool take_user_signal();

 private:
  static constexpr std::array<int, 5> kWatched{SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGPIPE};

  std::array<struct sigaction, kWatched.size()> previous_{};
};

// Returns early if a signal comes or `fd` can be read. A negative `fd` is left out.
// Returns whether it can be read.
bool pause_for(std::chrono::nanoseconds time, int fd = -1);

}  // namespace jfr

#include "tools/cli/signals.h"

#include <poll.h>

#include <algorithm>
#include <atomic>

namespace jfr {
namespace {

constexpr int kFatalInterrupt = 4;

std::atomic<int> interrupt_count = 0;
std::atomic<bool> user_signal_came = false;

void count_signal(int number) {
  if (number == SIGUSR1) {
    user_signal_came = true;
  } else if (number != SIGPIPE && ++interrupt_count >= kFatalInterrupt) {
    (void)std::signal(number, SIG_DFL);
    (void)std::raise(number);
  }
}

}  // namespace

Signals::Signals() {
  interrupt_count = 0;
  user_signal_came = false;
  struct sigaction counting {};
  counting.sa_handler = count_signal;
  counting.sa_flags = SA_RESTART;
  for (size_t i = 0; i < kWatched.size(); ++i) {
    ::sigaction(kWatched[i], nullptr, &previous_[i]);
    const bool is_under_nohup = kWatched[i] == SIGHUP && previous_[i].sa_handler == SIG_IGN;
    if (!is_under_nohup) ::sigaction(kWatched[i], &counting, nullptr);
  }
}

Signals::~Signals() {
  for (size_t i = 0; i < kWatched.size(); ++i) ::sigaction(kWatched[i], &previous_[i], nullptr);
}

int Signals::interrupts() const { return interrupt_count; }

bool Signals::take_user_signal() { return user_signal_came.exchange(false); }

bool pause_for(std::chrono::nanoseconds time, int fd) {
  pollfd input{.fd = fd, .events = POLLIN};
  const int64_t millis = std::chrono::ceil<std::chrono::milliseconds>(time).count();
  return ::poll(&input, 1, static_cast<int>(std::max<int64_t>(millis, 0))) > 0;
}

}  // namespace jfr

#pragma once

#include <pthread.h>

#include <cstddef>
#include <functional>

namespace jfr {

// The CPUs that this process may use, by its affinity mask and its container's quota.
size_t available_cpus();

// A thread that begins on another CPU than its creator's, and may then run on any. Some kernels otherwise
// keep the two on one CPU for up to 20 ms, which is longer than most scans take.
class ThreadOnOtherCpu {
 public:
  // Throws std::system_error if no thread can be started. `run` must not throw.
  explicit ThreadOnOtherCpu(std::function<void()> run);
  ThreadOnOtherCpu(const ThreadOnOtherCpu&) = delete;
  ThreadOnOtherCpu& operator=(const ThreadOnOtherCpu&) = delete;
  // Waits for `run` to return.
  ~ThreadOnOtherCpu();

 private:
  bool start_elsewhere();

  std::function<void()> run_;
  pthread_t thread_{};
};

}  // namespace jfr

#include "libformat/base/threads/cpus.h"

#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <algorithm>
#include <array>
#include <system_error>
#include <thread>
#include <vector>

#include "libformat/base/files/file.h"
#include "libformat/base/text/strings.h"

namespace jfr {
namespace {

std::vector<std::string> words_of_kernel_file(const char* path) {
  const UniqueFd fd(::open(path, O_RDONLY | O_CLOEXEC));
  std::array<char, 64> text{};
  const ssize_t size = fd ? ::read(fd.get(), text.data(), text.size()) : 0;
  return split_list({text.data(), static_cast<size_t>(std::max<ssize_t>(size, 0))}, ' ');
}

// Rounded up. Inside a container, its own control group is mounted at the root.
std::optional<size_t> cpu_quota() {
  std::vector<std::string> words = words_of_kernel_file("/sys/fs/cgroup/cpu.max");
  if (words.empty()) {
    words = words_of_kernel_file("/sys/fs/cgroup/cpu/cpu.cfs_quota_us");
    for (std::string& word : words_of_kernel_file("/sys/fs/cgroup/cpu/cpu.cfs_period_us")) {
      words.push_back(std::move(word));
    }
  }
  if (words.size() != 2) return std::nullopt;
  const int64_t quota = parse_integer(words[0]).value_or(0);
  const int64_t period = parse_integer(words[1]).value_or(0);
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<size_t>((quota - 1) / period + 1);
}

size_t schedulable_cpus() {
#ifdef __linux__
  cpu_set_t allowed;
  if (::sched_getaffinity(0, sizeof allowed, &allowed) == 0) return static_cast<size_t>(CPU_COUNT(&allowed));
#endif
  return std::max(std::thread::hardware_concurrency(), 1U);
}

void* call_thread_function(void* function) {
  (*static_cast<std::function<void()>*>(function))();
  return nullptr;
}

}  // namespace

size_t available_cpus() { return std::min(schedulable_cpus(), cpu_quota().value_or(SIZE_MAX)); }

ThreadOnOtherCpu::ThreadOnOtherCpu(std::function<void()> run) : run_(std::move(run)) {
  if (start_elsewhere()) return;
  const int failure = ::pthread_create(&thread_, nullptr, call_thread_function, &run_);
  if (failure != 0) throw std::system_error(failure, std::generic_category(), "could not start a thread");
}

ThreadOnOtherCpu::~ThreadOnOtherCpu() { ::pthread_join(thread_, nullptr); }

// False where there is no other CPU, or the system does not let us choose.
bool ThreadOnOtherCpu::start_elsewhere() {
#if defined(__linux__) && defined(__GLIBC__)
  // A filter on system calls, such as systemd's, may answer sched_setaffinity by killing the process.
  if (::prctl(PR_GET_SECCOMP) > 0) return false;
  cpu_set_t allowed;
  const int here = ::sched_getcpu();
  if (here < 0 || ::sched_getaffinity(0, sizeof allowed, &allowed) != 0) return false;
  cpu_set_t others = allowed;
  CPU_CLR(here, &others);
  pthread_attr_t attributes;
  if (CPU_COUNT(&others) == 0 || ::pthread_attr_init(&attributes) != 0) return false;

  run_ = [allowed, usual = std::move(run_)] {
    ::sched_setaffinity(0, sizeof allowed, &allowed);
    usual();
  };
  const bool has_started = ::pthread_attr_setaffinity_np(&attributes, sizeof others, &others) == 0 &&
                           ::pthread_create(&thread_, &attributes, call_thread_function, &run_) == 0;
  ::pthread_attr_destroy(&attributes);
  return has_started;
#else
  return false;
#endif
}

}  // namespace jfr

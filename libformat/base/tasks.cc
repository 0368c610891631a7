#include "libformat/base/tasks.h"

#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "libformat/base/file.h"
#include "libformat/base/strings.h"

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

}  // namespace

size_t available_cpus() { return std::min(schedulable_cpus(), cpu_quota().value_or(SIZE_MAX)); }

struct TaskPool::Shared {
  using Lock = std::unique_lock<std::mutex>;

  void run(const std::deque<Task*>::iterator& queued, Lock& lock) {
    Task& task = **queued;
    queue.erase(queued);
    task.state_ = Task::State::kRunning;
    lock.unlock();
    try {
      task.run();
    } catch (...) {
      task.failure_ = std::current_exception();
    }
    lock.lock();
    task.state_ = Task::State::kDone;
    task_done.notify_all();
  }

  void serve() {
    Lock lock(mutex);
    for (;;) {
      task_queued.wait(lock, [this] { return stopping || !queue.empty(); });
      if (stopping) return;
      --idle;
      run(queue.begin(), lock);
      ++idle;
    }
  }

  std::mutex mutex;
  std::condition_variable task_queued;
  std::condition_variable task_done;
  std::deque<Task*> queue;
  std::vector<std::thread> threads;
  size_t idle = 0;
  bool stopping = false;
};

TaskPool::TaskPool(size_t jobs) : jobs_(std::max<size_t>(jobs, 1)), shared_(std::make_unique<Shared>()) {}

TaskPool::~TaskPool() {
  {
    const Shared::Lock lock(shared_->mutex);
    shared_->stopping = true;
  }
  shared_->task_queued.notify_all();
  for (std::thread& thread : shared_->threads) thread.join();
}

void TaskPool::submit(Task& task, const void* group) {
  Shared& shared = *shared_;
  Shared::Lock lock(shared.mutex);
  task.group_ = group;
  shared.queue.push_back(&task);
  // A lone task is left to its owner, so a file of one chunk starts no thread.
  if (shared.queue.size() > shared.idle + 1 && shared.threads.size() + 1 < jobs_) {
    try {
      shared.threads.emplace_back([&shared] { shared.serve(); });
      ++shared.idle;
    } catch (const std::system_error&) {
      // Under a tight resource limit, the threads that exist do the work.
    }
  }
  lock.unlock();
  shared.task_queued.notify_one();
}

void TaskPool::wait_for(Task& task) {
  Shared::Lock lock(shared_->mutex);
  while (task.state_ != Task::State::kDone) {
    // Another group's task could take far longer than the one that is awaited.
    const auto sibling = std::find_if(shared_->queue.begin(), shared_->queue.end(),
                                      [&](const Task* queued) { return queued->group_ == task.group_; });
    if (sibling == shared_->queue.end()) {
      shared_->task_done.wait(lock);
    } else {
      shared_->run(sibling, lock);
    }
  }
  if (task.failure_) std::rethrow_exception(task.failure_);
}

void TaskPool::withdraw(Task& task) {
  Shared::Lock lock(shared_->mutex);
  std::erase(shared_->queue, &task);
  shared_->task_done.wait(lock, [&] { return task.state_ != Task::State::kRunning; });
}

}  // namespace jfr

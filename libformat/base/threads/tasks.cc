#include "libformat/base/threads/tasks.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <utility>

#include "libformat/base/os/system.h"

namespace jfr {

struct TaskPool::Shared {
  using Lock = std::unique_lock<std::mutex>;

  void run(const std::deque<Task*>::iterator& queued, Lock& lock) {
    Task& task = **queued;
    queue.erase(queued);
    task.state_ = Task::State::kRunning;
    lock.unlock();
    const Task* const outer = std::exchange(running, &task);
    try {
      task.run();
    } catch (...) {
      task.failure_ = std::current_exception();
    }
    running = outer;
    lock.lock();
    task.state_ = Task::State::kDone;
    task_changed.notify_all();
  }

  static bool is_ready(const Task* task) {
    return std::ranges::all_of(
        task->needs_, [](const Task* need) { return need == nullptr || need->state_ == Task::State::kDone; });
  }

  // A task of the group, or else one that such a task queued. Any other could take far longer than the task
  // that is waited for, or need a lock that the waiting thread holds.
  std::deque<Task*>::iterator find_work_for(const void* group) {
    const auto is_member = [group](const Task* task) { return task->group_ == group && is_ready(task); };
    const auto is_part = [&](const Task* task) {
      if (!is_ready(task)) return false;
      while (task != nullptr && !is_member(task)) task = task->parent_;
      return task != nullptr;
    };
    const auto member = std::find_if(queue.begin(), queue.end(), is_member);
    return member != queue.end() ? member : std::find_if(queue.begin(), queue.end(), is_part);
  }

  void serve() {
    Lock lock(mutex);
    for (;;) {
      task_queued.wait(lock, [this] { return stopping || std::ranges::any_of(queue, is_ready); });
      if (stopping) return;
      --idle;
      run(std::ranges::find_if(queue, is_ready), lock);
      ++idle;
    }
  }

  static inline thread_local const Task* running = nullptr;

  std::mutex mutex;
  std::condition_variable task_queued;
  std::condition_variable task_changed;  // Queued or done.
  std::deque<Task*> queue;
  std::deque<os::Thread> threads;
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
  shared_->threads.clear();
}

void TaskPool::submit(Task& task, const void* group, std::array<const Task*, 2> needs) {
  Shared& shared = *shared_;
  Shared::Lock lock(shared.mutex);
  task.group_ = group;
  task.parent_ = Shared::running;
  task.needs_ = needs;
  shared.queue.insert(needs[0] != nullptr ? shared.queue.begin() : shared.queue.end(), &task);
  // A single task is run by the thread that queued it, so a file of one chunk starts no thread.
  if (shared.queue.size() > shared.idle + 1 && shared.threads.size() + 1 < jobs_) {
    if (shared.threads.emplace_back([&shared] { shared.serve(); }).has_started()) {
      os::move_to_other_cpu(shared.threads.back());
      ++shared.idle;
    } else {
      shared.threads.pop_back();  // Under a tight resource limit, the threads that exist do the work.
    }
  }
  lock.unlock();
  shared.task_queued.notify_one();
  if (Shared::running != nullptr) shared.task_changed.notify_all();
}

void TaskPool::wait_for(Task& task) {
  Shared::Lock lock(shared_->mutex);
  while (task.state_ != Task::State::kDone) {
    const auto work = shared_->find_work_for(task.group_);
    if (work == shared_->queue.end()) {
      shared_->task_changed.wait(lock);
    } else {
      shared_->run(work, lock);
    }
  }
  if (task.failure_) std::rethrow_exception(task.failure_);
}

void TaskPool::withdraw(Task& task) {
  Shared::Lock lock(shared_->mutex);
  std::erase(shared_->queue, &task);
  shared_->task_changed.wait(lock, [&] { return task.state_ != Task::State::kRunning; });
}

}  // namespace jfr

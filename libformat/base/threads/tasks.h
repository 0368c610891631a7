// The project's only threads. Work is pushed in order and its results are popped in the same order, so
// nothing that is computed depends on scheduling.
#pragma once

#include <array>
#include <cstddef>
#include <deque>
#include <exception>
#include <memory>
#include <optional>
#include <utility>

namespace jfr {

class TaskPool {
 public:
  class Task {
   public:
    virtual ~Task() = default;
    virtual void run() = 0;

   private:
    friend class TaskPool;
    enum class State { kQueued, kRunning, kDone };
    State state_ = State::kQueued;
    const void* group_ = nullptr;
    const Task* parent_ = nullptr;        // The one that queued it.
    std::array<const Task*, 2> needs_{};  // It waits in the queue until these are done.
    std::exception_ptr failure_;
  };

  // `jobs` counts the calling thread, which works while it waits. Others start only when there is work.
  explicit TaskPool(size_t jobs);
  ~TaskPool();

  size_t jobs() const { return jobs_; }

 private:
  template <class Result>
  friend class OrderedTasks;
  struct Shared;

  // A task that needs others goes before all the rest once those are done.
  void submit(Task& task, const void* group, std::array<const Task*, 2> needs = {});
  // Runs tasks of the same group, and the tasks that they queue, until this one is done. Rethrows its
  // failure.
  void wait_for(Task& task);
  // Afterwards the task neither runs nor will.
  void withdraw(Task& task);

  size_t jobs_;
  std::unique_ptr<Shared> shared_;
};

// A queue of functions that run in parallel. It belongs to one thread, which may itself be running a task.
template <class Result>
class OrderedTasks {
 public:
  explicit OrderedTasks(TaskPool& pool) : pool_(pool) {}
  OrderedTasks(const OrderedTasks&) = delete;
  OrderedTasks& operator=(const OrderedTasks&) = delete;
  ~OrderedTasks() {
    for (; !tasks_.empty(); tasks_.pop_back()) pool_.withdraw(*tasks_.back());
  }

  template <class Work>
  void push(Work work) {
    pool_.submit(add(std::move(work)), this);
  }

  // The result of the oldest function, or its exception.
  Result pop() {
    const std::unique_ptr<Pending> task = std::move(tasks_.front());
    tasks_.pop_front();
    pool_.wait_for(*task);
    return std::move(*task->result);
  }

  // Like `while (!empty()) merge(pop())`, but each call is made by the first thread that is free for it. So
  // the calls do not pile up while this thread runs one of the functions. Tasks that `merge` queues must end
  // with it.
  template <class Merge>
  void drain(const Merge& merge) {
    if (tasks_.size() == 1) merge(pop());
    OrderedTasks<bool> turns(pool_);
    TaskPool::Task* previous = nullptr;
    for (const std::unique_ptr<Pending>& task : tasks_) {
      TaskPool::Task& turn = turns.add([&, previous] {
        if (previous != nullptr) pool_.wait_for(*previous);  // Passes on its failure.
        pool_.wait_for(*task);
        merge(std::move(*task->result));
        task->result.reset();
        return true;
      });
      pool_.submit(turn, this, {task.get(), std::exchange(previous, &turn)});
    }
    for (const auto& turn : turns.tasks_) pool_.wait_for(*turn);
    tasks_.clear();
  }

  bool empty() const { return tasks_.empty(); }
  // Whether enough is queued to keep every thread busy. Popping then bounds the memory in flight. While the
  // owner runs one function it pops nothing, and meanwhile each other thread can finish two and begin a
  // third.
  bool full() const { return tasks_.size() >= (pool_.jobs() == 1 ? 1 : 3 * pool_.jobs() - 1); }

 private:
  template <class Other>
  friend class OrderedTasks;
  struct Pending : TaskPool::Task {
    std::optional<Result> result;
  };
  template <class Work>
  struct Call : Pending {
    explicit Call(Work function) : work(std::move(function)) {}
    void run() override {
      this->result.emplace((*work)());
      work.reset();  // Frees what it captured now, on this thread.
    }
    std::optional<Work> work;
  };

  template <class Work>
  TaskPool::Task& add(Work work) {
    return *tasks_.emplace_back(std::make_unique<Call<Work>>(std::move(work)));
  }

  TaskPool& pool_;
  std::deque<std::unique_ptr<Pending>> tasks_;
};

// Calls `work(i)` for each i below `count` in parallel, and `merge(result)` on this thread in order of i.
template <class Work, class Merge>
void map_in_order(TaskPool& pool, size_t count, const Work& work, Merge&& merge) {
  OrderedTasks<decltype(work(size_t{}))> tasks(pool);
  for (size_t i = 0; i < count; ++i) {
    tasks.push([&work, i] { return work(i); });
    if (tasks.full()) merge(tasks.pop());
  }
  while (!tasks.empty()) merge(tasks.pop());
}

}  // namespace jfr

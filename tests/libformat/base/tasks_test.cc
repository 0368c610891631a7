#include "libformat/base/threads/tasks.h"

#include <gtest/gtest.h>

#include <atomic>
#include <thread>
#include <vector>

#include "jfr/error.h"
#include "libformat/base/threads/cpus.h"
#include "libformat/base/threads/once.h"
#include "tests/support/files.h"
#include "tests/support/reading.h"

namespace jfr {
namespace {

void work_unevenly(size_t index) { std::this_thread::sleep_for(std::chrono::microseconds(index * 37 % 200)); }

TEST(TasksThreaded, ResultsComeInOrderOnTheCallersThreadWithFewInFlight) {
  for (const size_t jobs : {1, 2, 8}) {
    TaskPool pool(jobs);
    std::atomic<size_t> started = 0;
    size_t merged = 0;
    const auto caller = std::this_thread::get_id();
    map_in_order(
        pool, 100,
        [&](size_t i) {
          ++started;
          EXPECT_TRUE(jobs > 1 || std::this_thread::get_id() == caller);
          work_unevenly(i);
          return i;
        },
        [&](size_t i) {
          EXPECT_EQ(std::this_thread::get_id(), caller);
          EXPECT_LE(started - merged, 3 * jobs);
          EXPECT_EQ(i, merged++);
        });
    EXPECT_EQ(merged, 100U);
  }
}

TEST(TasksThreaded, TasksRunAtTheSameTime) {
  constexpr size_t kJobs = 3;
  TaskPool pool(kJobs);
  std::atomic<size_t> arrived = 0;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
  map_in_order(
      pool, kJobs,
      [&](size_t) {
        ++arrived;
        while (arrived < kJobs && std::chrono::steady_clock::now() < deadline) work_unevenly(1);
        return arrived.load();
      },
      [&](size_t seen) { EXPECT_EQ(seen, kJobs); });
}

TEST(TasksThreaded, TasksCanWaitForTasksOfTheirOwn) {
  for (const size_t jobs : {1, 2, 4}) {
    TaskPool pool(jobs);
    size_t total = 0;
    map_in_order(
        pool, 20,
        [&](size_t outer) {
          size_t sum = 0;
          map_in_order(
              pool, 20, [&](size_t inner) { return 20 * outer + inner; }, [&](size_t n) { sum += n; });
          return sum;
        },
        [&](size_t sum) { total += sum; });
    EXPECT_EQ(total, 399U * 400 / 2);
  }
}

TEST(TasksThreaded, AWaitingThreadHelpsWithThePartsOfWhatItWaitsFor) {
  TaskPool pool(2);
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
  const auto meet = [&](std::atomic<int>& arrived) {
    ++arrived;
    while (arrived < 2 && std::chrono::steady_clock::now() < deadline) work_unevenly(1);
    return arrived.load();
  };
  const auto caller = std::this_thread::get_id();
  std::atomic<int> in_tasks = 0;
  std::atomic<int> in_parts = 0;
  const auto expect_two = [](int seen) { EXPECT_EQ(seen, 2); };
  // The other thread's task has two parts that wait for each other, so the caller must run one.
  const auto task = [&](size_t) {
    const int seen = meet(in_tasks);
    const auto part = [&](size_t) { return meet(in_parts); };
    if (std::this_thread::get_id() != caller) map_in_order(pool, 2, part, expect_two);
    return seen;
  };
  map_in_order(pool, 2, task, expect_two);
  EXPECT_EQ(in_parts, 2);
}

// One task cannot end before an earlier result is merged. If the caller runs that task, the other thread must
// merge.
TEST(TasksThreaded, DrainingMergesOnWhicheverThreadIsFree) {
  TaskPool pool(2);
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
  const auto wait_until = [&](const std::atomic<bool>& flag) {
    while (!flag && std::chrono::steady_clock::now() < deadline) work_unevenly(1);
    return flag.load();
  };
  std::atomic<bool> has_first_begun = false;
  std::atomic<bool> has_second_begun = false;
  std::atomic<bool> is_first_merged = false;
  OrderedTasks<bool> tasks(pool);
  tasks.push([&] {
    has_first_begun = true;
    return wait_until(has_second_begun);
  });
  tasks.push([&] {
    has_second_begun = true;
    return wait_until(is_first_merged);
  });
  ASSERT_TRUE(wait_until(has_first_begun));
  std::vector<bool> results;
  tasks.drain([&](bool was_in_time) {
    results.push_back(was_in_time);
    is_first_merged = true;
  });
  EXPECT_EQ(results, std::vector<bool>({true, true}));
  EXPECT_TRUE(tasks.empty());
}

TEST(TasksThreaded, DrainingKeepsTheOrderAndStopsAtTheEarliestFailure) {
  for (const size_t jobs : {1, 2, 8}) {
    for (const size_t failing_merge : {3, 30}) {
      TaskPool pool(jobs);
      OrderedTasks<size_t> tasks(pool);
      for (size_t i = 0; i < 40; ++i) {
        tasks.push([i] {
          work_unevenly(i);
          if (i >= 20) throw Error("work " + std::to_string(i));
          return i;
        });
      }
      size_t merged = 0;
      const auto merge = [&](size_t i) {
        if (i == failing_merge) throw Error("merge");
        map_in_order(
            pool, 3, [](size_t part) { return part; }, work_unevenly);
        EXPECT_EQ(i, merged++);
      };
      EXPECT_EQ(message_thrown_by([&] { tasks.drain(merge); }), failing_merge == 3 ? "merge" : "work 20");
      EXPECT_EQ(merged, std::min<size_t>(failing_merge, 20));
    }
  }
}

TEST(Cpus, AreBoundByTheOwnControlGroupAndThoseAboveIt) {
  const TemporaryFolder root;
  const auto cpus_in = [&](const char* groups) {
    write_file(root / "proc/self/cgroup", groups);
    return cpus_by_quota(root.path());
  };
  write_file(root / "sys/fs/cgroup/slice/cpu.max", "350000 100000\n");
  write_file(root / "sys/fs/cgroup/slice/free/cpu.max", "max 100000\n");
  write_file(root / "sys/fs/cgroup/slice/tight/cpu.max", "50000 100000\n");
  EXPECT_EQ(cpus_in("0::/\n"), SIZE_MAX);
  EXPECT_EQ(cpus_in("0::/slice/free\n"), 4U);
  EXPECT_EQ(cpus_in("0::/slice/tight\n"), 1U);

  for (const auto& [group, quota] : {std::pair{"", "600000\n"}, {"app/", "200000\n"}, {"free/", "-1\n"}}) {
    write_file(root / "sys/fs/cgroup/cpu/" + group + "cpu.cfs_quota_us", quota);
    write_file(root / "sys/fs/cgroup/cpu/" + group + "cpu.cfs_period_us", "100000\n");
  }
  EXPECT_EQ(cpus_in("3:cpuset:/free\n2:cpu,cpuacct:/app\n0::/\n"), 2U);
  EXPECT_EQ(cpus_in("3:cpuset:/app\n2:cpu:/free\n"), 6U);
  EXPECT_EQ(cpus_in("2:cpu:/docker/as-the-host-sees-it\n"), 6U);
}

TEST(TasksThreaded, TheEarliestFailureWinsAndNothingRunsAfterIt) {
  TaskPool pool(4);
  std::atomic<int> running = 0;
  size_t merged = 0;
  const auto work = [&](size_t i) {
    ++running;
    work_unevenly(i);
    --running;
    if (i >= 5) throw Error(std::to_string(i));
    return i;
  };
  EXPECT_EQ(message_thrown_by([&] { map_in_order(pool, 50, work, [&](size_t) { ++merged; }); }), "5");
  EXPECT_EQ(running, 0);
  EXPECT_EQ(merged, 5U);
  map_in_order(pool, 5, work, [&](size_t) { ++merged; });
  EXPECT_EQ(merged, 10U);
}

TEST(OnceThreaded, OneThreadMakesTheValueAndAFailureIsRetried) {
  Once<int> once;
  EXPECT_THROW(once.get([]() -> int { throw Error("not yet"); }), Error);
  TaskPool pool(4);
  std::atomic<int> calls = 0;
  const auto make = [&] {
    work_unevenly(5);
    return ++calls;
  };
  map_in_order(
      pool, 16, [&](size_t) { return once.get(make); }, [](int value) { EXPECT_EQ(value, 1); });
  EXPECT_EQ(calls, 1);
}

}  // namespace
}  // namespace jfr

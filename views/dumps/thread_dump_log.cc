#include "views/dumps/thread_dump_log.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "libformat/model/stable_names.h"
#include "libformat/reader/datum.h"

namespace jfr {
namespace {

// Each keeps a whole dump alive.
constexpr size_t kMostKeptIncidents = 8;
// A chunk ends with a dump and the next begins with one, which says nothing new.
constexpr int64_t kLeastStillNanos = 2 * kNanosPerSecond;

bool has_not_run(const DumpedThread& before, const DumpedThread& now) {
  // Enough for a few spurious wake-ups, and less than a request takes.
  constexpr double kMostCpuSeconds = 0.000'5;
  return now.cpu_seconds.value_or(0) - before.cpu_seconds.value_or(0) <= kMostCpuSeconds &&
         now.has_same_frames(before);
}

struct DumpReader : PartReader {
  void read(const EventRecord& event, size_t /*tag*/) override {
    const Chunk& chunk = *event.chunk;
    if (!jvm) jvm.emplace(ThreadDumpLog::OfJvm{chunk.run().jvm, OwnCode(chunk)});
    dumps.push_back(std::make_shared<ThreadDump>(event.fields()["result"].string().value_or(""),
                                                 chunk.clock().instant(event.ticks().start)));
  }

  std::optional<ThreadDumpLog::OfJvm> jvm;
  std::vector<std::shared_ptr<const ThreadDump>> dumps;
};

}  // namespace

std::string WaitingGroup::name() const {
  return std::string(threads.size() == 1 ? threads[0]->name : pool_name(threads[0]->name));
}

template <class Wanted>
std::vector<WaitingGroup> ThreadHistory::groups_in_last(const OwnCode& own_code, const Wanted& wanted) const {
  std::set<const DumpedThread*> deadlocked;
  for (const ThreadDump::Deadlock& deadlock : last_->deadlocks()) {
    deadlocked.insert(deadlock.circle.begin(), deadlock.circle.end());
    deadlocked.insert(deadlock.behind.begin(), deadlock.behind.end());
  }
  // A pool's threads mostly share a stack, and judging one is slow.
  std::map<std::string_view, RestFinder::Verdict> verdicts;
  std::map<std::tuple<std::string_view, std::string, Activity, bool>, WaitingGroup> groups;
  for (const DumpedThread& thread : last_->threads()) {
    if (!wanted(thread) || deadlocked.contains(&thread)) continue;
    const auto [verdict, is_new] = verdicts.try_emplace(thread.stack);
    if (is_new) verdict->second = RestFinder().judge(thread.wait());
    if (verdict->second.is_rest) continue;
    const Activity activity = verdict->second.activity;
    if (activity == Activity::kRunning || activity == Activity::kSleep) continue;
    const std::string place = thread.place(own_code);
    const auto since = still_since_.find(thread.id);
    const bool is_still =
        since != still_since_.end() && WideNanos{last_->nanos()} - since->second >= kLeastStillNanos;
    if (thread.hides_virtual_thread() && !is_still && !last_->pinned_perhaps_since(thread)) continue;
    WaitingGroup& group = groups
                              .try_emplace({pool_name(thread.name), place, activity, is_still},
                                           WaitingGroup{last_, {}, place, activity})
                              .first->second;
    group.threads.push_back(&thread);
    if (is_still) group.still_since = std::max(group.still_since.value_or(INT64_MIN), since->second);
  }
  std::vector<WaitingGroup> listed;
  listed.reserve(groups.size());
  for (auto& [key, group] : groups) listed.push_back(std::move(group));
  return listed;
}

void ThreadHistory::add(std::shared_ptr<const ThreadDump> dump, const OwnCode& own_code) {
  if (dump->threads().empty() || (last_ && dump->nanos() <= last_->nanos())) return;
  constexpr double kNotableCpuSeconds = 0.02;
  std::map<int64_t, int64_t> still_since;
  std::map<int64_t, int64_t> ran_after;
  if (last_) {
    for (const DumpedThread& thread : dump->threads()) {
      const DumpedThread* before = last_->find(thread.id);
      if (before != nullptr &&
          thread.cpu_seconds.value_or(0) - before->cpu_seconds.value_or(0) > kNotableCpuSeconds)
        ran_after.emplace(thread.id, last_->nanos());
      if (before == nullptr || !has_not_run(*before, thread)) continue;
      const auto since = still_since_.find(thread.id);
      still_since[thread.id] = since != still_since_.end() ? since->second : last_->nanos();
    }
    for (WaitingGroup& group : groups_in_last(own_code, [&](const DumpedThread& thread) {
           const auto since = still_since_.find(thread.id);
           return since != still_since_.end() && !still_since.contains(thread.id) &&
                  WideNanos{last_->nanos()} - since->second >= kLeastStillNanos;
         })) {
      ended_.push_back(std::move(group));
    }
    std::stable_sort(ended_.begin(), ended_.end(),
                     [](const auto& a, const auto& b) { return a.threads.size() > b.threads.size(); });
    ended_.resize(std::min(ended_.size(), kMostKeptIncidents));
  }
  for (const ThreadDump::Deadlock& deadlock : dump->deadlocks()) {
    const auto known = std::find_if(deadlocks_.begin(), deadlocks_.end(), [&](const SeenDeadlock& seen) {
      return seen.dump == last_ && seen.threads->circle[0]->id == deadlock.circle[0]->id;
    });
    if (known != deadlocks_.end()) {
      *known = {dump, &deadlock, known->first_seen_nanos};
      continue;
    }
    if (deadlocks_.size() >= kMostKeptIncidents)
      std::erase_if(deadlocks_,
                    [&](const SeenDeadlock& seen) { return seen.dump != last_ && seen.dump != dump; });
    constexpr size_t kMostDeadlocks = 1000;
    if (deadlocks_.size() < kMostDeadlocks) deadlocks_.push_back({dump, &deadlock, dump->nanos()});
  }
  last_ = std::move(dump);
  still_since_ = std::move(still_since);
  ran_after_ = std::move(ran_after);
}

std::optional<int64_t> ThreadHistory::still_since(const DumpedThread& thread) const {
  const auto since = still_since_.find(thread.id);
  return since == still_since_.end() ? std::nullopt : std::optional(since->second);
}

bool ThreadHistory::has_run_since(const DumpedThread& thread, int64_t nanos) const {
  const auto ran = ran_after_.find(thread.id);
  return ran != ran_after_.end() && WideNanos{ran->second} + kNanosPerSecond > nanos;
}

std::vector<WaitingGroup> ThreadHistory::waiting_groups(const OwnCode& own_code) const {
  if (!last_) return {};
  std::vector<WaitingGroup> groups = groups_in_last(own_code, [](const DumpedThread&) { return true; });
  groups.insert(groups.end(), ended_.begin(), ended_.end());
  std::stable_sort(groups.begin(), groups.end(), [](const WaitingGroup& a, const WaitingGroup& b) {
    return std::pair(a.still_since.has_value(), a.threads.size()) >
           std::pair(b.still_since.has_value(), b.threads.size());
  });
  return groups;
}

const ThreadHistory& ThreadDumpLog::of_jvm(size_t jvm) const {
  static const ThreadHistory none;
  const auto found = jvms_.find(jvm);
  return found == jvms_.end() ? none : found->second.history;
}

std::unique_ptr<PartReader> ThreadDumpLog::begin_part(const Chunk& chunk, Bindings& bindings) const {
  for (const Type& type : chunk.metadata().types()) {
    if (type.is_jdk_event("ThreadDump")) bindings.bind(type, 0, Reach::kInRange);
  }
  return std::make_unique<DumpReader>();
}

void ThreadDumpLog::merge(PartReader& reader) {
  auto& part = static_cast<DumpReader&>(reader);
  if (!part.jvm) return;
  const size_t index = part.jvm->process->index();
  OfJvm& jvm = jvms_.try_emplace(index, std::move(*part.jvm)).first->second;
  std::stable_sort(part.dumps.begin(), part.dumps.end(),
                   [](const auto& a, const auto& b) { return a->nanos() < b->nanos(); });
  for (std::shared_ptr<const ThreadDump>& dump : part.dumps) jvm.history.add(std::move(dump), jvm.own_code);
}

}  // namespace jfr

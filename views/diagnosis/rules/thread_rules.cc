// Threads that cannot go on.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "libformat/model/stable_names.h"
#include "views/diagnosis/rules/rule.h"

namespace jfr {
namespace {

constexpr Probe kPinnedThreads{"VirtualThreadPinned", "duration", "stackTrace", Probe::kSeries};
constexpr Probe kPinningReasons{"VirtualThreadPinned", "duration", "pinnedReason"};

// When these threads were sampled or ended a wait, up to the dump. A thread in native code is sampled also
// while it hangs, so those samples do not count.
Tally signs_of_life(const ExaminedJvm& jvm, const ThreadDump& dump,
                    const std::vector<const DumpedThread*>& threads) {
  std::set<int64_t> ids;
  for (const DumpedThread* thread : threads) {
    ids.insert(thread->id);
    if (thread->carried_id != 0) ids.insert(thread->carried_id);
  }
  std::vector<bool> is_wanted(jvm.samples.threads.size());
  for (uint32_t i = 0; i < is_wanted.size(); ++i) is_wanted[i] = ids.contains(jvm.samples.threads[i].id);
  Tally signs;
  for (const ProfileKind kind :
       {ProfileKind::kCpu, ProfileKind::kAlloc, ProfileKind::kWait, ProfileKind::kExceptions}) {
    const Profile& profile = jvm.samples[kind];
    if (profile.resolution == SampleRows::kTimeless) continue;
    for (const std::vector<Sample>* rows : {&profile.rows, &profile.idle_rows}) {
      for (const Sample& exact : *rows) {
        const Sample row = in_steps_of_rules(exact);
        if (!is_wanted[row.thread] || row.end() > dump.nanos()) continue;
        signs.add(Tally::of(row.time,
                            saturate_nanos(WideNanos{row.end()} + std::max(profile.resolution, kStepOfRules)),
                            static_cast<double>(row.weight.events)));
      }
    }
  }
  return signs;
}

size_t size_of_pool(const ThreadDump& dump, const DumpedThread& member) {
  return static_cast<size_t>(std::count_if(
      dump.threads().begin(), dump.threads().end(),
      [&](const DumpedThread& thread) { return pool_name(thread.name) == pool_name(member.name); }));
}

void check_deadlocks(const ExaminedJvm& jvm, Verdict& verdict) {
  if (jvm.dumps.last() == nullptr) verdict.needs = "jdk.ThreadDump#period=endChunk";
  std::map<std::vector<std::string>, size_t> repeats;
  std::vector<std::vector<std::string>> places_of_findings;
  for (const ThreadHistory::SeenDeadlock& seen : jvm.dumps.deadlocks()) {
    const auto& [circle, behind] = *seen.threads;
    std::vector<std::string> places;
    places.reserve(circle.size());
    for (const DumpedThread* thread : circle) places.push_back(thread->place(jvm.own_code));
    std::vector<std::string> sorted = places;
    std::sort(sorted.begin(), sorted.end());
    constexpr size_t kMostTold = 16;
    if (repeats[sorted]++ > 0 || verdict.findings.size() == kMostTold) continue;
    places_of_findings.push_back(sorted);

    const bool has_ended = seen.dump.get() != jvm.dumps.last();
    const bool may_time_out = std::any_of(circle.begin(), circle.end(),
                                          [](auto* thread) { return thread->state == "TIMED_WAITING"; });
    Finding& finding =
        verdict.add(severity_if(true, !has_ended && !may_time_out), 1,
                    fmt::format("{} threads {} deadlocked", circle.size(), has_ended ? "were" : "are"));
    finding.culprit = places[0];
    const Tally signs = signs_of_life(jvm, *seen.dump, circle);
    finding.period =
        Period{signs.count > 0 ? std::min(signs.end, seen.first_seen_nanos) : seen.first_seen_nanos,
               seen.dump->nanos()};
    for (size_t i = 0; i < std::min<size_t>(circle.size(), 4); ++i) {
      finding.evidence.push_back(fmt::format(
          "{} is {} at {}, {}held by {}", circle[i]->name, circle[i]->describe_activity(jvm.own_code),
          places[i], circle[i]->awaited.is_presumed ? "probably " : "", circle[i]->blocker->name));
    }
    if (!behind.empty())
      finding.evidence.push_back(fmt::format("Behind them {} {}", behind.size() == 1 ? "waits" : "wait",
                                             say_count(static_cast<double>(behind.size()), "more thread")));
    finding.figures = {{"deadlocked_threads", static_cast<double>(circle.size())},
                       {"waiting_threads", static_cast<double>(behind.size())}};
    finding.threads = std::string(pool_name(circle[0]->name)) + '*';
    finding.advice = has_ended || may_time_out ? "" : "Only a restart frees them. ";
    finding.advice +=
        std::ranges::any_of(circle, &DumpedThread::awaits_class)
            ? "Break the circle of static initializers, or initialise these classes on one thread first"
            : "Take these locks in the same order everywhere";
    finding.commands = {{{"view", "deadlocks"}}};
  }
  for (size_t i = 0; i < places_of_findings.size(); ++i) {
    if (const size_t count = repeats[places_of_findings[i]]; count > 1)
      verdict.findings[i].evidence.push_back(fmt::format("There are {} deadlocks like this", count));
  }
}

struct Hang {
  const WaitingGroup* group;
  Period period;
  bool fell_silent;
};

// For carriers whose virtual threads the dump does not show. While pinning keeps ending, they are not stuck.
int64_t pinned_since(const ExaminedJvm& jvm, const WaitingGroup& group) {
  int64_t since = std::max(jvm.time.begin_nanos(), jvm[kPinnedThreads].total().end);
  for (const DumpedThread* thread : group.threads)
    since = std::max(since, group.dump->pinned_perhaps_since(*thread).value_or(group.dump->nanos()));
  return std::min(since, group.dump->nanos());
}

std::optional<Hang> hang_of(const ExaminedJvm& jvm, const WaitingGroup& group) {
  constexpr double kLeastSeconds = 4;
  const int64_t end = group.dump->nanos();
  // One dump is enough for threads that had been busy and then fell silent.
  const Tally signs = signs_of_life(jvm, *group.dump, group.threads);
  const double silence = seconds_between(signs.end, end);
  const bool fell_silent =
      signs.sum >= 20 && signs.sum * silence >= 10 * seconds_between(signs.begin, signs.end);
  const int64_t begin =
      fell_silent ? signs.end : std::max(signs.end, group.still_since.value_or(pinned_since(jvm, group)));
  if (seconds_between(begin, end) < kLeastSeconds) return std::nullopt;
  return Hang{&group, {begin, end}, fell_silent};
}

std::string advice_on_hang(const WaitingGroup& group) {
  if (group.threads[0]->hides_virtual_thread())
    return "Look for a deadlock in synchronized code. `jcmd PID Thread.dump_to_file FILE` shows the stacks "
           "of virtual threads";
  if (group.threads[0]->awaits_class) return "Do nothing slow in a static initializer";
  if (is_io(group.activity) || group.activity == Activity::kInNative)
    return "Give that call a timeout, and find out why the other side is silent";
  if (group.threads[0]->blocker != nullptr) return "Do nothing slow while holding that lock";
  return group.activity == Activity::kSignal
             ? "Find the work that they await: it may be queued behind these very threads"
             : "Look for a path that takes it and never gives it back";
}

// `stuck_in_pool` counts also those of the pool's threads that hang elsewhere.
void add_hang(const ExaminedJvm& jvm, const Hang& hang, size_t stuck_in_pool, Verdict& verdict) {
  const WaitingGroup& group = *hang.group;
  const DumpedThread& first = *group.threads[0];
  const size_t count = group.threads.size();
  const size_t pool = size_of_pool(*group.dump, first);
  // A lone thread that listens to a socket or awaits a signal may be meant to.
  const bool waits_for_lock = group.activity == Activity::kMonitor || group.activity == Activity::kLock ||
                              group.activity == Activity::kPool;
  const bool is_warning =
      waits_for_lock || stuck_in_pool >= (hang.fell_silent || first.carried_id != 0 ? 2 : 4);
  const bool has_ended = group.dump.get() != jvm.dumps.last();
  const double share_of_pool =
      static_cast<double>(stuck_in_pool) / static_cast<double>(std::max<size_t>(pool, 2));
  const double harm = harm_of_hang(share_of_pool, first.frames_outside_jdk(), is_io(group.activity));
  const std::string who = count == 1 ? "The thread " + group.name()
                                     : fmt::format("{} of {} {} threads", count, pool, group.name());
  Finding& finding =
      verdict.add(severity_if(is_warning, stuck_in_pool >= 2 && 2 * stuck_in_pool > pool && !has_ended), harm,
                  fmt::format("{} {} stuck {}", who,
                              has_ended    ? "got"
                              : count == 1 ? "is"
                                           : "are",
                              first.describe_activity(jvm.own_code)));
  const double seconds = seconds_between(hang.period.start, hang.period.end);
  finding.period = jvm.episode(hang.period);
  finding.culprit = group.place;
  finding.confidence = group.still_since && first.cpu_seconds ? Confidence::kHigh : Confidence::kMedium;
  finding.evidence = {
      first.hides_virtual_thread()
          ? "Neither the carriers nor their virtual threads showed a sign of life for " + say_seconds(seconds)
          : fmt::format("Nothing moved at {} for at least {}", group.place, say_seconds(seconds))};
  if (const DumpedThread* holder = first.blocker) {
    finding.culprit = holder->place(jvm.own_code);
    finding.evidence.push_back(fmt::format("{} holds the lock, and is {} at {}", holder->name,
                                           holder->describe_activity(jvm.own_code), finding.culprit));
  }
  finding.figures = {{"threads", static_cast<double>(count)}, {"stuck", seconds, Figure::Unit::kSeconds}};
  finding.threads = group.name() + (count == 1 ? "" : "*");
  finding.advice = advice_on_hang(group);
  finding.commands = {{{"view", "stuck-threads"}}};
  finding.possible_causes = {"deadlock", "stuck-threads"};
}

void check_stuck_threads(const ExaminedJvm& jvm, Verdict& verdict) {
  constexpr size_t kMostGroups = 16;
  if (jvm.dumps.last() == nullptr) verdict.needs = "jdk.ThreadDump#period=endChunk";
  std::vector<WaitingGroup> groups = jvm.dumps.waiting_groups(jvm.own_code);
  std::stable_sort(groups.begin(), groups.end(),
                   [](const auto& a, const auto& b) { return a.threads.size() > b.threads.size(); });
  groups.resize(std::min(groups.size(), kMostGroups));
  std::vector<Hang> hangs;
  std::map<std::pair<int64_t, std::string_view>, size_t> stuck;  // By dump and pool.
  const auto pool_of = [](const WaitingGroup& group) {
    return std::pair(group.dump->nanos(), pool_name(group.threads[0]->name));
  };
  for (const WaitingGroup& group : groups) {
    const std::optional<Hang> hang = hang_of(jvm, group);
    if (!hang) continue;
    hangs.push_back(*hang);
    stuck[pool_of(group)] += group.threads.size();
  }
  for (const Hang& hang : hangs) add_hang(jvm, hang, stuck[pool_of(*hang.group)], verdict);
}

void check_pinning(const ExaminedJvm& jvm, Verdict& verdict) {
  const Stretch worst = jvm.worst_stretch_in_service(jvm[kPinnedThreads].series(), 0.1);
  if (worst.lost.sum < 0.1) return;
  const double carriers = std::max(jvm.available_processors(), 1.0);
  const double share = worst.share() / carriers;
  Finding& finding = verdict.add(
      severity_if(worst.lost.count >= 5 && worst.lost.sum >= 1, share >= 0.75 && worst.lost.sum >= 5), share,
      "Virtual threads blocked their carrier threads");
  finding.period = jvm.episode(worst.period);
  finding.evidence = {fmt::format("They were pinned {}, for {} in {}",
                                  say_times(static_cast<double>(worst.lost.count)),
                                  say_seconds(worst.lost.sum), say_seconds(worst.seconds()))};
  if (jvm.available_processors() > 0)
    finding.evidence[0] += fmt::format(", and the JVM has {} to carry them", say_count(carriers, "CPU"));
  const std::vector<Readings::Group> sites = jvm[kPinnedThreads].ranked(worst.period);
  if (!sites.empty() && !sites[0].key[0].empty()) {
    finding.culprit = sites[0].key[0];
    finding.evidence.push_back(fmt::format("{} of that was at {}",
                                           say_percent(std::min(sites[0].total.sum / worst.lost.sum, 1.0)),
                                           finding.culprit));
  }
  const std::string reason = jvm[kPinningReasons].top().key[0];
  if (!reason.empty()) finding.evidence.push_back("The JVM's reason: " + reason);
  finding.figures = {{"pinned", worst.lost.sum, Figure::Unit::kSeconds},
                     {"times", static_cast<double>(worst.lost.count)}};
  finding.advice =
      reason.empty()
          ? "Replace synchronized around the blocking call with a ReentrantLock, or move to JDK 24 or later"
          : "Do not block under a native frame or in a class's initializer";
  finding.commands = {view_command("pinned-threads")};
}

}  // namespace

std::vector<Rule> thread_rules() {
  return {
      {"deadlock", check_deadlocks},
      {"stuck-threads", check_stuck_threads, {nullptr, &kPinnedThreads}},
      {"pinned-virtual-threads", check_pinning, {&kPinnedThreads, &kPinningReasons}},
  };
}

}  // namespace jfr

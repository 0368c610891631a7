// Deadlocks and hung threads.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "libformat/model/authored_names.h"
#include "libformat/model/stable_names.h"
#include "views/diagnosis/blind_spots.h"
#include "views/diagnosis/evidence/sites.h"
#include "views/diagnosis/rules/rule.h"

namespace jfr::diagnosis {
namespace {

// The last time that any thread of the deadlock was active, or the time of the first dump that showed the
// deadlock if that is earlier.
int64_t start_of_deadlock(const ExaminedJvm& jvm, const analysis::ThreadHistory::SeenDeadlock& seen) {
  int64_t start = INT64_MIN;
  for (const analysis::DumpedThread* thread : seen.threads->circle) {
    const int64_t* sign =
        jvm.ledger.last_signs.find(thread->carried_id != 0 ? thread->carried_id : thread->id);
    if (sign != nullptr) start = std::max(start, *sign);
  }
  return start == INT64_MIN ? seen.first_seen_nanos : std::min(start, seen.first_seen_nanos);
}

void show_dump(const ExaminedJvm& jvm, const analysis::ThreadDump& dump,
               std::span<const analysis::DumpedThread* const> threads, Finding& finding, size_t apart = 0) {
  finding.dumped = analysis::stacks_of(threads, apart, jvm.own_code);
  finding.dump_nanos = dump.nanos();
}

void check_deadlocks(const ExaminedJvm& jvm, Verdict& verdict) {
  constexpr size_t kMostTold = 16;
  if (jvm.dumps.last() == nullptr) verdict.needs = "jdk.ThreadDump#period=endChunk";
  std::map<std::vector<std::string>, std::vector<const analysis::ThreadHistory::SeenDeadlock*>> by_places;
  for (const analysis::ThreadHistory::SeenDeadlock& seen : jvm.dumps.deadlocks()) {
    std::vector<std::string> places;
    for (const analysis::DumpedThread* thread : seen.threads->circle)
      places.push_back(thread->place(jvm.own_code));
    std::ranges::sort(places);
    if (by_places.size() < kMostTold || by_places.contains(places)) by_places[places].push_back(&seen);
  }
  for (const auto& [places, alike] : by_places) {
    const analysis::ThreadHistory::SeenDeadlock& seen = *alike.front();
    const auto& [circle, behind] = *seen.threads;
    const bool has_ended = !jvm.dumps.is_last(*seen.dump);
    const bool is_final = !has_ended && std::ranges::none_of(circle, [](auto* thread) {
      return thread->state == "TIMED_WAITING";
    });
    Finding& finding =
        verdict.add(is_final ? Impact::failure() : Impact::unmeasured(),
                    fmt::format("{} threads {} deadlocked", circle.size(), has_ended ? "were" : "are"));
    finding.culprit = circle[0]->place(jvm.own_code);
    finding.period = Period{start_of_deadlock(jvm, seen), seen.dump->nanos()};
    for (const analysis::DumpedThread* thread : std::span(circle).first(std::min<size_t>(circle.size(), 4))) {
      finding.evidence.push_back(
          fmt::format("{} is {} at {}, {}held by {}", thread->name, thread->describe_activity(),
                      model::authored_name(thread->place(jvm.own_code)),
                      thread->awaited.is_presumed ? "probably " : "", thread->blocker->name));
    }
    double waiting = 0;
    for (const analysis::DumpedThread* thread : behind) waiting += static_cast<double>(thread->count);
    if (!behind.empty())
      finding.evidence.push_back(fmt::format("{} {} blocked behind them", say_count(waiting, "more thread"),
                                             waiting == 1 ? "is" : "are"));
    if (alike.size() > 1)
      finding.evidence.push_back(fmt::format("There are {} deadlocks like this", alike.size()));
    finding.figures = {{"deadlocked_threads", static_cast<double>(circle.size())},
                       {"waiting_threads", waiting}};
    std::vector<const analysis::DumpedThread*> threads = circle;
    threads.insert(threads.end(), behind.begin(), behind.end());
    show_dump(jvm, *seen.dump, threads, finding, circle.size());
    finding.threads = std::string(model::pool_name(circle[0]->name)) + '*';
    finding.advice = is_final ? "Only a restart frees them. " : "";
    finding.advice +=
        std::ranges::any_of(circle, &analysis::DumpedThread::awaits_class)
            ? "Break the circle of static initializers, or initialise these classes on one thread first"
            : "Take these locks in the same order everywhere";
    finding.commands = {{{"view", "deadlocks"}}};
  }
}

std::string advice_on_hang(const ExaminedJvm& jvm, const Hang& hang) {
  if (const analysis::DumpedThread* dumped = hang.dumped) {
    if (dumped->hides_virtual_thread())
      return jvm.dumps.last_virtual() != nullptr ? "Look for a deadlock in synchronized code"
                                                 : "Look for a deadlock in synchronized code. `jfr report "
                                                   "--pid PID` also shows where virtual threads are";
    if (dumped->awaits_class) return "Do nothing slow in a static initializer";
    if (dumped->blocker != nullptr) return "Do nothing slow while holding that lock";
  }
  switch (hang.account->state) {
    case ThreadState::kTask:
      return "Find the task that they wait for: it may be queued in this same pool, with no free thread to "
             "run it";
    case ThreadState::kLock:
      return "Look for code that takes the lock and never releases it";
    case ThreadState::kPool:
      return "Look for code that borrows from the pool and never gives back, such as a connection leak";
    default:
      return "Give that call a timeout, and find out why the other side does not answer";
  }
}

// Groups the hangs of one pool by site. Threads stuck in a call come before those waiting for a lock or a
// pool, since the former probably hold what the latter wait for.
std::vector<std::vector<const Hang*>> group_hangs(const std::vector<const Hang*>& hangs) {
  std::map<std::pair<ThreadState, analysis::FrameId>, std::vector<const Hang*>> by_site;
  for (const Hang* hang : hangs) by_site[{hang->account->state, hang->account->site}].push_back(hang);
  std::vector<std::vector<const Hang*>> groups;
  groups.reserve(by_site.size());
  for (auto& [key, group] : by_site) groups.push_back(std::move(group));
  std::ranges::stable_sort(groups, std::greater(), [](const std::vector<const Hang*>& group) {
    const ThreadState state = group.front()->account->state;
    return std::pair(state != ThreadState::kLock && state != ThreadState::kPool, group.size());
  });
  return groups;
}

void add_hangs_of_pool(const ExaminedJvm& jvm, const std::vector<const Hang*>& hangs, Verdict& verdict) {
  constexpr size_t kMostSites = 3;
  const std::vector<std::vector<const Hang*>> groups = group_hangs(hangs);
  const Hang& first = *groups.front().front();
  const Account& account = *first.account;
  const BookedPool& pool = jvm.ledger.pools[account.pool];
  // A single thread may be designed to wait forever. It counts as stuck only if it waits for a lock, for a
  // pooled resource or inside a request, or has stopped making its usual I/O calls.
  const bool is_abnormal =
      hangs.size() > 1 || account.state == ThreadState::kLock ||
      jvm.ledger.context_of(account).shape.has(model::WaitShape::kBorrows | model::WaitShape::kInRequest) ||
      (first.fell_silent && account.state == ThreadState::kIo);
  Period period{INT64_MAX, first.period.end};
  for (const Hang* hang : hangs) period.start = std::min(period.start, hang->period.start);
  const auto threads = static_cast<double>(hangs.size());
  const double seconds = seconds_between(period.start, period.end);
  double lost = 0;
  for (const Hang* hang : hangs) lost += seconds_between(hang->period.start, hang->period.end);
  const Impact impact =
      Impact::of_lost_time({lost / std::max(pool.busy_seconds(period), lost),
                            threads * seconds / std::max(pool.capacity(period), 1e-9), seconds, threads});

  const auto doing = [&](const Hang& hang) {
    return hang.dumped != nullptr ? hang.dumped->describe_activity() : say_doing(jvm, *hang.account);
  };
  const auto place = [&](const Hang& hang) {
    if (hang.dumped == nullptr || !hang.dumped->hides_virtual_thread())
      return hang.account->site == analysis::kNoId ? "" : jvm.samples.stacks.label(hang.account->site);
    const analysis::ThreadDump* dump = jvm.dumps.last_virtual();
    const analysis::DumpedThread* carried = dump == nullptr ? nullptr : dump->find(hang.dumped->carried_id);
    return carried == nullptr ? "" : carried->place(jvm.own_code);
  };
  Finding& finding =
      verdict.add(is_abnormal ? impact : Impact(),
                  fmt::format("{} stuck {}",
                              pool.threads == 1 ? "The thread " + pool.name + " is"
                                                : fmt::format("{} of {} {}", hangs.size(), pool.text(),
                                                              hangs.size() == 1 ? "is" : "are"),
                              groups.size() == 1 ? doing(first) : "at several places"));
  finding.period = jvm.episode(period);
  finding.culprit = place(first);
  if (!first.is_certain && !first.fell_silent) finding.confidence = Confidence::kMedium;
  finding.evidence = {fmt::format("{} showed no activity for up to {}, until the recording ended",
                                  hangs.size() == 1 ? "It" : "They", say_seconds(seconds))};
  for (const auto& group : std::span(groups).first(std::min(groups.size(), kMostSites))) {
    if (const std::string at = place(*group.front()); !at.empty())
      finding.evidence.push_back(
          fmt::format("{} {} {} at {}", say_count(static_cast<double>(group.size()), "thread"),
                      group.size() == 1 ? "is" : "are", doing(*group.front()), model::without_package(at)));
  }
  const bool has_own_stack = first.dumped == nullptr || !first.dumped->hides_virtual_thread();
  if (std::string path = say_call_path(jvm, account); !path.empty() && has_own_stack)
    finding.evidence.push_back(std::move(path));
  if (const analysis::DumpedThread* holder = first.dumped == nullptr ? nullptr : first.dumped->blocker) {
    finding.culprit = holder->place(jvm.own_code);
    finding.evidence.push_back(fmt::format("{} holds the lock, and is {} at {}", holder->name,
                                           holder->describe_activity(),
                                           model::authored_name(finding.culprit)));
  }
  finding.figures = {{"threads", threads}, {"stuck", seconds, Figure::Unit::kSeconds}};
  std::vector<const analysis::DumpedThread*> dumped;
  for (const std::vector<const Hang*>& group : groups) {
    for (const Hang* hang : group) {
      if (hang->dumped != nullptr) dumped.push_back(hang->dumped);
    }
  }
  if (!dumped.empty()) show_dump(jvm, *jvm.dumps.last(), dumped, finding);
  finding.threads = pool.glob;
  finding.advice = advice_on_hang(jvm, first);
  // The view stuck-threads reads only thread dumps. It is suggested only if the dump alone shows that the
  // thread is not idle.
  const bool is_in_view = first.dumped != nullptr && !model::RestFinder().judge(first.dumped->wait()).is_rest;
  finding.profile = is_in_view ? "" : "wall";
  finding.commands = {!is_in_view ? flame_graph_command("wall") : NextCommand{{"view", "stuck-threads"}}};
}

void check_stuck_threads(const ExaminedJvm& jvm, Verdict& verdict) {
  constexpr size_t kMostPools = 16;
  if (jvm.dumps.last() == nullptr) verdict.needs = "jdk.ThreadDump#period=endChunk";
  std::map<uint32_t, std::vector<const Hang*>> by_pool;
  for (const Hang& hang : jvm.ledger.hangs) {
    const ThreadState state = hang.account->state;
    const bool has_other_rule =
        hang.is_of_virtual_threads() || (hang.dumped != nullptr && hang.dumped->is_deadlocked);
    if (state != ThreadState::kSleep && state != ThreadState::kNative && !has_other_rule)
      by_pool[hang.account->pool].push_back(&hang);
  }
  for (const auto& [pool, hangs] : by_pool) add_hangs_of_pool(jvm, hangs, verdict);
  std::ranges::stable_sort(verdict.findings, std::greater(), &Finding::impact);
  verdict.findings.resize(std::min(verdict.findings.size(), kMostPools));
}

// Finds hangs that earlier thread dumps show but the last does not. If wait events cover the hang, the ledger
// has it as one long wait, and the rules on waits report it.
void check_hangs_that_ended(const ExaminedJvm& jvm, Verdict& verdict) {
  for (const analysis::WaitingGroup& group : jvm.dumps.waiting_groups(jvm.own_code)) {
    if (group.dump.get() == jvm.dumps.last() || group.dump->is_of_virtual_threads() || !group.still_since ||
        group.threads.size() < 2)
      continue;
    const Period period{*group.still_since, group.dump->nanos()};
    const double seconds = seconds_between(period.start, period.end);
    if (seconds < kLeastSilenceSeconds || amount_of(jvm.ledger.waits, period) >= seconds) continue;
    Finding& finding =
        verdict.add(Impact::unmeasured(), fmt::format("{} {} threads got stuck {}", group.threads.size(),
                                                      group.name(), group.threads[0]->describe_activity()));
    finding.period = period;
    finding.culprit = group.place;
    finding.evidence = {fmt::format("Thread dumps taken {} apart show them unchanged at {}",
                                    say_seconds(seconds), group.place)};
    finding.figures = {{"threads", static_cast<double>(group.threads.size())},
                       {"stuck", seconds, Figure::Unit::kSeconds}};
    show_dump(jvm, *group.dump, group.threads, finding);
    finding.advice = "Find what they waited for, and give the wait a timeout";
    finding.commands = {{{"view", "stuck-threads"}}};
  }
}

// Without a thread dump, hung threads look like idle ones. But if the pool were idle for lack of requests,
// the threads that accept and read connections would be idle too.
void check_silent_pools(const ExaminedJvm& jvm, Verdict& verdict) {
  for (const auto& [pool, silence] : silent_pools(jvm)) {
    const Accounts of_listeners = accounts_where(jvm.ledger.allocations, [&](const Account& account) {
      return (jvm.ledger.pools[account.pool].marks & model::WaitShape::kListens) != 0;
    });
    const double rate = count_of(of_listeners, silence) / jvm.recorded_seconds(silence);
    const Period before{jvm.warm_nanos, silence.start};
    if (count_of(of_listeners, silence) < 10 ||
        rate < count_of(of_listeners, before) / jvm.recorded_seconds(before) / 4)
      continue;
    Finding& finding =
        verdict.add(Impact::unmeasured(),
                    fmt::format("All {} stopped working while requests kept arriving", pool->text()));
    finding.confidence = Confidence::kMedium;
    finding.period = silence;
    finding.evidence = {fmt::format("They had been busy, and then showed no activity for {}",
                                    say_seconds(jvm.recorded_seconds(silence))),
                        "The threads that accept and read connections kept working"};
    finding.threads = pool->glob;
    finding.advice =
        "They probably wait for a lock or a pool. `jfr record PID` adds the thread dump that shows where";
  }
}

}  // namespace

std::vector<Rule> hang_rules() {
  using enum FindingKind;
  return {{kDeadlock, check_deadlocks},
          {kStuckThreads, check_stuck_threads},
          {kStuckThreads, check_hangs_that_ended},
          {kStuckThreads, check_silent_pools}};
}

}  // namespace jfr::diagnosis

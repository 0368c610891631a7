// Threads that are held up by a lock, a pool, I/O or another thread's task.
#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "libformat/base/text/strings.h"
#include "libformat/model/stable_names.h"
#include "views/diagnosis/evidence/episodes.h"
#include "views/diagnosis/rules/rule.h"
#include "views/samples/blame.h"

namespace jfr {
namespace {

struct WaitKind {
  bool (*includes)(const SampleTables& tables, const Sample& wait);
  std::string_view stalled;  // The title of an episode.
  std::string_view steady;   // The title if it lasts throughout. Empty if that is normal.
  std::string_view advice;
  bool has_holder;
  std::string_view event;  // One that it needs.
};

constexpr WaitKind kLockWaits{[](const SampleTables&, const Sample& wait) {
                                return wait.activity == Activity::kMonitor ||
                                       wait.activity == Activity::kLock;
                              },
                              "Threads stalled on a lock",
                              "Threads contend for a lock",
                              "Do less while holding the lock, above all no I/O, or split it",
                              true,
                              "jdk.JavaMonitorEnter"};
constexpr WaitKind kPoolWaits{
    [](const SampleTables& tables, const Sample& wait) {
      return wait.activity == Activity::kSemaphore || wait.activity == Activity::kPool ||
             (wait.activity == Activity::kSignal && takes_from_own_queue(tables, wait));
    },
    "A pool ran dry",
    "Threads queue for a pool",
    "Find what holds the pool's members so long, or give it more of them",
    true,
    "jdk.ThreadPark"};
constexpr WaitKind kIoWaits{[](const SampleTables&, const Sample& wait) { return is_io(wait.activity); },
                            "Threads stalled on I/O",
                            "Threads spend their time waiting for I/O",
                            "Check that peer or disk, and give the call a timeout or batch it",
                            false,
                            "jdk.SocketRead"};
constexpr WaitKind kTaskWaits{[](const SampleTables& tables, const Sample& wait) {
                                return wait.activity == Activity::kSignal &&
                                       !takes_from_own_queue(tables, wait);
                              },
                              "Threads stalled waiting for another thread",
                              "",
                              "Find the task or the reply that they wait for, and give the wait a timeout",
                              true,
                              "jdk.ThreadPark"};
constexpr WaitKind kSleeps{
    [](const SampleTables&, const Sample& wait) { return wait.activity == Activity::kSleep; },
    "Threads slept in the middle of their work",
    "",
    "Find what fails and makes them back off, and do not hold a thread while it waits to retry",
    false,
    "jdk.ThreadSleep"};

struct OtherWork {
  std::string text;
  std::string code;
  bool is_owner = false;  // The JVM names its thread as one that held the monitor.
  bool is_io = false;
};

// What threads did in the period, beyond what they usually do, other than queue.
std::optional<OtherWork> find_other_work(const ExaminedJvm& jvm, std::span<const Sample> waits,
                                         const Episode& episode) {
  const Samples& samples = jvm.samples;
  std::set<uint32_t> owners;
  for (const Sample& wait : waits) owners.insert(wait.owner);
  // Where threads take turns throughout, each is an owner, and what else they do is beside the point.
  for (const Sample& wait : episode.share_of_time < 1 ? waits.first(0) : waits) owners.erase(wait.thread);
  struct Candidate {
    double excess = 0;
    std::vector<Sample> rows;
  };
  // By whether the thread was an owner, the profile, the pool and the method.
  std::map<std::tuple<bool, ProfileKind, std::string_view, uint32_t>, Candidate> candidates;
  const double usual_share =
      episode.share_of_time < 1 ? episode.share_of_time / (1 - episode.share_of_time) : 0;
  for (const ProfileKind kind : {ProfileKind::kCpu, ProfileKind::kWait}) {
    for (const Sample& row : jvm.rows(kind, {.start = jvm.warm_nanos})) {
      const FrameId frame = charged_frame(samples, row);
      if (frame == kNoId || is_contention(row.activity) || row.activity == waits.front().activity) continue;
      Candidate& candidate =
          candidates[{owners.contains(row.thread), kind, pool_name(samples.threads[row.thread].name),
                      samples.stacks.frames()[frame].function}];
      const double seconds = static_cast<double>(row.weight.total) * seconds_per_weight(samples[kind]);
      const bool is_inside = episode.period.overlaps(row.time, row.end());
      candidate.excess += is_inside
                              ? std::min(seconds, episode.seconds * static_cast<double>(row.weight.events))
                              : -seconds * usual_share;
      if (is_inside) candidate.rows.push_back(row);
    }
  }
  // Without a usual time to compare with, only an owner's work says anything.
  std::erase_if(candidates, [&](const auto& entry) {
    return entry.second.excess < 0.2 * episode.seconds || (usual_share == 0 && !std::get<0>(entry.first));
  });
  if (candidates.empty()) return std::nullopt;
  const auto best = std::max_element(candidates.begin(), candidates.end(), [](const auto& a, const auto& b) {
    return std::pair(std::get<0>(a.first), a.second.excess) <
           std::pair(std::get<0>(b.first), b.second.excess);
  });
  const std::vector<Sample>& rows = best->second.rows;
  const Blame blame = blame_own_code(samples, rows, 1).front();
  const BusiestPool pool = busiest_pool(samples, rows);
  const std::string doing = std::get<1>(best->first) == ProfileKind::kCpu ? "running" : blame.what + " at";
  return OtherWork{fmt::format("Meanwhile {} {} {} {}", pool.text(), pool.size == 1 ? "was" : "were", doing,
                               without_package(blame.code)),
                   blame.code, std::get<0>(best->first), is_io(rows.front().activity)};
}

// The finding on their lock or pool then tells of the sleepers that held it.
bool do_others_queue(const ExaminedJvm& jvm, Period period) {
  std::vector<Sample> rows = jvm.rows(ProfileKind::kWait);
  std::erase_if(rows, [&](const Sample& row) {
    return !kLockWaits.includes(jvm.samples, row) && !kPoolWaits.includes(jvm.samples, row);
  });
  Timeline timeline(jvm, jvm.samples[ProfileKind::kWait].resolution);
  timeline.add(rows, 1e-9);
  const Episode queueing = timeline.measure(period);
  return queueing.rate() >= 1 && queueing.rate() >= 4 * queueing.usual_rate;
}

void judge_site(const ExaminedJvm& jvm, const WaitKind& kind, Site site, Verdict& verdict) {
  constexpr double kLeastSecondsLost = 2;
  constexpr double kNotableThreads = 0.2;
  Timeline timeline(jvm, jvm.samples[ProfileKind::kWait].resolution);
  timeline.add(site.rows, 1e-9);
  std::optional<Episode> stall = timeline.find_episode(0.5, 4);
  if (stall && stall->amount < kLeastSecondsLost) stall.reset();
  const Episode episode = stall.value_or(timeline.measure({.start = jvm.warm_nanos}));
  // Outside a request, what takes from a queue all the time is a consumer.
  const bool may_be_steady = !kind.steady.empty() && site.rows.front().activity != Activity::kSignal;
  if (!stall &&
      (!may_be_steady || episode.rate() < kNotableThreads || episode.amount < kLeastSecondsLost / 4))
    return;

  std::erase_if(site.rows, [&](const Sample& row) { return !episode.period.overlaps(row.time, row.end()); });
  const std::vector<Blame> blames = blame_own_code(jvm.samples, site.rows, 1);
  if (blames.empty()) return;
  const Blame& blame = blames.front();
  const BusiestPool pool = busiest_pool(jvm.samples, site.rows);
  Weight weight;
  for (const Sample& row : site.rows) weight += row.weight;
  const double mean_wait = static_cast<double>(weight.total) / 1e9 / static_cast<double>(weight.events);
  const double share = episode.rate() / std::max(static_cast<double>(pool.size), episode.rate());
  const bool are_several = pool.threads > 1 || episode.rate() > 1.1;
  // One thread may well wait once for a reply. I/O is what most services do, so it takes slow calls too.
  const bool is_long =
      &kind != &kIoWaits || (stall ? share >= 0.5 || mean_wait >= 0.1 : share >= 0.5 && mean_wait >= 0.25);
  const bool is_warning =
      is_long && (stall ? &kind == &kLockWaits || are_several || (weight.events >= 3 && may_be_steady)
                        : are_several && episode.rate() >= 1 && episode.seconds >= 2 && share >= 0.25);
  const double usual = episode.usual_rate * episode.seconds;
  Finding& finding =
      verdict.add(severity_if(is_warning && (share >= 0.1 || episode.rate() >= 2),
                              are_several && share >= (stall ? 0.5 : 0.75) && episode.seconds >= 2),
                  share * (are_several ? 1 : 0.5), std::string(stall ? kind.stalled : kind.steady));
  finding.evidence = {
      fmt::format("{} waited {}{} in all at {}{}", pool.text(), blame.is_lower_bound ? "at least " : "",
                  say_seconds(episode.amount), without_package(blame.code),
                  stall ? fmt::format(" (usually {})", usual > 0 ? say_seconds(usual) : "none") : ""),
      fmt::format("They were {}, {} at a time on average", blame.what, say_seconds(mean_wait))};
  finding.figures = {{"time_waited", episode.amount, Figure::Unit::kSeconds},
                     {"share_of_threads_time", share, Figure::Unit::kFraction},
                     {"mean_wait", mean_wait, Figure::Unit::kSeconds}};
  if (blame.code != kNoStackLabel) finding.culprit = blame.code;
  if (stall) finding.period = stall->period;
  finding.advice = kind.advice;
  finding.threads = pool.glob;
  finding.profile = "wait";
  finding.commands = {flame_graph_command("wait")};
  finding.possible_causes = {"deadlock", "pinned-virtual-threads"};
  if (&kind == &kSleeps) {
    finding.harm *= 0.9;  // The program chose this wait, so one that it did not comes first.
    if (do_others_queue(jvm, episode.period)) finding.severity = Severity::kInfo;
    finding.possible_causes.emplace_back("exception-storm");
  } else if (!kind.has_holder) {
    if (site.rows.front().activity <= Activity::kSocketWrite)
      finding.commands.push_back(view_command("socket-time-by-peer"));
  } else if (finding.severity != Severity::kInfo) {
    finding.possible_causes.emplace_back("stuck-threads");
    if (&kind != &kLockWaits) finding.possible_causes.emplace_back("lock-contention");
    if (const std::optional<OtherWork> other = find_other_work(jvm, site.rows, episode)) {
      finding.evidence.insert(finding.evidence.begin() + 1, other->text);
      if (other->is_owner) finding.culprit = other->code;
      if (other->is_io) finding.possible_causes.emplace_back("slow-io");
    }
  }
  // A pause stops all threads, wherever they wait.
  if (stall && static_cast<size_t>(weight.events) <= 2 * pool.threads)
    finding.possible_causes.insert(finding.possible_causes.end(),
                                   {"gc-pressure", "slow-safepoint", "vm-operation"});
}

// Threads that stall for one reason often do so at several sites.
void join_coinciding_stalls(std::vector<Finding>& findings) {
  for (auto first = findings.begin(); first != findings.end(); ++first) {
    for (auto other = first + 1;
         first->period && first->severity != Severity::kInfo && other != findings.end();) {
      if (!other->period || other->threads != first->threads ||
          !first->period->overlaps(other->period->start, other->period->end)) {
        ++other;
        continue;
      }
      first->evidence.insert(first->evidence.begin() + 1, other->evidence.front());
      first->harm += other->harm;
      if (first->harm >= 0.5) first->severity = Severity::kCritical;
      other = findings.erase(other);
    }
  }
}

template <const WaitKind& kKind>
void check_waits(const ExaminedJvm& jvm, Verdict& verdict) {
  constexpr size_t kMostSites = 64;
  constexpr size_t kMostFindings = 3;
  std::vector<Sample> rows = jvm.rows(ProfileKind::kWait);
  std::erase_if(rows, [&](const Sample& row) { return !kKind.includes(jvm.samples, row); });
  if (rows.empty() && !jvm.settings.was_on(kKind.event))
    verdict.needs = fmt::format("{}#enabled=true", kKind.event);
  for (Site& site : split_by_site(jvm.samples, rows, kMostSites)) {
    if (site.weight.total >= kNanosPerSecond / 2 && verdict.findings.size() < 4 * kMostFindings)
      judge_site(jvm, kKind, std::move(site), verdict);
  }
  std::stable_sort(verdict.findings.begin(), verdict.findings.end(), [](const Finding& a, const Finding& b) {
    return std::tie(a.severity, a.harm) > std::tie(b.severity, b.harm);
  });
  join_coinciding_stalls(verdict.findings);
  verdict.findings.resize(std::min(verdict.findings.size(), kMostFindings));
}

void check_longest_io(const ExaminedJvm& jvm, Verdict& verdict) {
  const auto is_slow = [](const Sample& row) {
    const int64_t least = row.activity <= Activity::kSocketWrite ? 1000 : 250;
    return is_io(row.activity) && row.weight.events == 1 && row.weight.total >= least * kNanosPerMilli;
  };
  std::vector<Sample> rows = jvm.rows(ProfileKind::kWait, {.start = jvm.warm_nanos});
  std::erase_if(rows, std::not_fn(is_slow));
  if (rows.empty()) return;
  const Sample& longest = *std::max_element(rows.begin(), rows.end(), [](const Sample& a, const Sample& b) {
    return a.weight.total < b.weight.total;
  });
  const double seconds = static_cast<double>(longest.weight.total) / 1e9;
  Finding& finding = verdict.note(
      fmt::format("A thread spent {} {} in one call", say_seconds(seconds), activity_text(longest.activity)),
      std::string(kIoWaits.advice));
  if (const FrameId frame = charged_frame(jvm.samples, longest); frame != kNoId)
    finding.culprit = jvm.samples.stacks.label(frame);
  finding.evidence = {fmt::format("It was {}, and this was the longest of {}",
                                  jvm.samples.threads[longest.thread].name,
                                  say_count(static_cast<double>(rows.size()), "slow call"))};
  finding.figures = {{"longest_wait", seconds, Figure::Unit::kSeconds}};
  finding.period = {longest.time, longest.end()};
  finding.profile = "wait";
  finding.commands = {flame_graph_command("wait")};
}

// The samples in which a thread has been found in the same native call, from some time to the end.
struct LastCall {
  std::deque<Sample> rows;
  int64_t earlier_events = 0;  // Of any other kind.
};

bool may_block(const StackTable& stacks, StackId stack) {
  const std::span<const FrameId> frames = stacks.frames_of(stack);
  if (frames.empty()) return false;
  const ProfileFunction& top = stacks.function_of(frames[0]);
  const std::string method = to_lower_ascii(std::string_view(top.name).substr(top.class_length));
  constexpr std::string_view kWords[] = {"read",   "write", "poll", "connect", "recv",  "receive", "send",
                                         "lookup", "lock",  "wait", "open",    "force", "sync"};
  return std::any_of(std::begin(kWords), std::end(kWords),
                     [&](auto word) { return method.find(word) != std::string::npos; });
}

std::map<uint32_t, LastCall> find_last_calls(const ExaminedJvm& jvm) {
  std::vector<Sample> native = jvm.rows(ProfileKind::kWall);
  std::erase_if(native, [](const Sample& row) { return row.activity != Activity::kInNative; });
  std::stable_sort(native.begin(), native.end(),
                   [](const Sample& a, const Sample& b) { return a.time < b.time; });
  std::map<uint32_t, LastCall> calls;
  for (const Sample& row : native) {
    LastCall& call = calls[row.thread];
    if (!call.rows.empty() && call.rows.back().stack != row.stack) call.rows.clear();
    call.rows.push_back(row);
  }
  std::erase_if(calls, [&](const auto& entry) {
    return entry.second.rows[0].is_idle || !may_block(jvm.samples.stacks, entry.second.rows[0].stack);
  });
  // Whatever else a thread did shows that the call had returned.
  const auto note = [&](const Sample& row) {
    const auto call = calls.find(row.thread);
    if (call == calls.end()) return;
    std::deque<Sample>& rows = call->second.rows;
    call->second.earlier_events += row.weight.events;
    rows.erase(rows.begin(), std::partition_point(rows.begin(), rows.end(), [&](const Sample& each) {
                 return each.time <= row.end();
               }));
  };
  for (const ProfileKind kind :
       {ProfileKind::kCpu, ProfileKind::kAlloc, ProfileKind::kWait, ProfileKind::kExceptions}) {
    for (const std::vector<Sample>* rows : {&jvm.samples[kind].rows, &jvm.samples[kind].idle_rows})
      std::for_each(rows->begin(), rows->end(), note);
  }
  return calls;
}

// A wait is recorded only when it ends, so one that never does shows only in the samples of native code.
void check_calls_that_never_return(const ExaminedJvm& jvm, Verdict& verdict) {
  constexpr double kLeastSeconds = 5;
  constexpr size_t kLeastSamples = 4;
  constexpr size_t kDeepStack = 20;
  const int64_t end = jvm.time.end_nanos();
  std::vector<Sample> stuck;  // A row for each thread, from its first sample to the end.
  std::map<uint32_t, double> events_due;
  for (const auto& [thread, call] : find_last_calls(jvm)) {
    if (call.rows.size() < kLeastSamples) continue;
    const int64_t begin = call.rows.front().time;
    const double seconds = seconds_between(begin, end);
    if (seconds < kLeastSeconds || seconds_between(call.rows.back().time, end) > seconds / 2) continue;
    stuck.emplace_back(call.rows.front()).weight = Weight::of_sample(end - begin);
    events_due[thread] = static_cast<double>(call.earlier_events) * seconds /
                         std::max(seconds_between(jvm.time.begin_nanos(), begin), kLeastSeconds);
  }
  for (const Site& site : split_by_site(jvm.samples, stuck, 3)) {
    // Many quick calls look the same, unless the threads have stopped leaving the traces that they used to.
    double due = 0;
    int64_t begin = end;
    for (const Sample& row : site.rows) {
      due += events_due[row.thread];
      begin = std::min(begin, row.time);
    }
    const BusiestPool pool = busiest_pool(jvm.samples, site.rows);
    const std::span<const FrameId> frames = jvm.samples.stacks.frames_of(site.rows[0].stack);
    const bool are_requests = pool.threads > 1 && frames.size() >= kDeepStack;
    if (due < 10 && !are_requests) continue;
    const double share =
        static_cast<double>(pool.threads) / static_cast<double>(std::max<size_t>(pool.size, 1));
    const auto outside_jdk = std::count_if(frames.begin(), frames.end(), [&](FrameId frame) {
      return jvm.samples.stacks.function_of(frame).owner != CodeOwner::kJdk;
    });
    Finding& finding = verdict.add(
        severity_if(pool.threads > 1 || frames.size() >= kDeepStack, pool.threads > 1 && share >= 0.5),
        harm_of_hang(share, static_cast<double>(outside_jdk), true),
        "Threads are stuck in a call that never returned");
    finding.culprit = blame_own_code(jvm.samples, site.rows, 1).front().code;
    finding.evidence = {
        fmt::format("{} stayed at {} for up to {}, until the recording ended", pool.text(),
                    without_package(finding.culprit), say_seconds(seconds_between(begin, end))),
        fmt::format("Every sample of them is in {}",
                    without_package(jvm.samples.stacks.function_of(frames[0]).name))};
    finding.figures = {{"threads", static_cast<double>(pool.threads)},
                       {"longest_wait", seconds_between(begin, end), Figure::Unit::kSeconds}};
    finding.confidence = due < 10 ? Confidence::kMedium : Confidence::kHigh;
    finding.period = jvm.episode({begin, end});
    finding.advice = "Check the peer or the device that the call waits for, and give the call a timeout";
    finding.threads = pool.glob;
    finding.profile = "wall";
    finding.commands = {flame_graph_command("wall")};
    finding.possible_causes = {"deadlock", "stuck-threads"};
    // A thread dump shows all stuck threads, and these may only be waiting for the others.
    if (jvm.dumps.last() != nullptr && seconds_between(begin, jvm.dumps.last()->nanos()) >= kLeastSeconds) {
      finding.severity = std::min(finding.severity, Severity::kWarning);
      finding.harm /= 100;
    }
  }
}

}  // namespace

std::vector<Rule> wait_rules() {
  return {{"lock-contention", check_waits<kLockWaits>}, {"pool-starvation", check_waits<kPoolWaits>},
          {"slow-io", check_waits<kIoWaits>},           {"slow-io", check_longest_io},
          {"slow-task", check_waits<kTaskWaits>},       {"stuck-threads", check_calls_that_never_return},
          {"sleeping-threads", check_waits<kSleeps>}};
}

}  // namespace jfr

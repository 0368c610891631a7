// Things that only ever grow.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "libformat/base/text/strings.h"
#include "views/diagnosis/evidence/heap.h"
#include "views/diagnosis/rules/rule.h"
#include "views/samples/blame.h"
#include "views/samples/landmarks.h"

namespace jfr {
namespace {

constexpr double kMegabyte = 1 << 20;

constexpr Probe kSurvivors{"OldObjectSample", "allocationTime",
                           "object,stackTrace,object.type,allocationTime"};
constexpr Probe kUnloadedClasses{"ClassLoadingStatistics", "unloadedClassCount", "", Probe::kSeries};
constexpr Probe kClassLoaders{"ClassLoaderStatistics", "", "classLoader,classLoaderData"};
constexpr Probe kMetaspaceUsed{"MetaspaceSummary", "metaspace.used", "when", Probe::kSeries};
constexpr Probe kLoadsOfClass{"ClassLoad", "", "loadedClass"};
constexpr Probe kUnloadsOfClass{"ClassUnload", "", "unloadedClass"};
constexpr Probe kDefinitionsOfClass{"ClassDefine", "", "definedClass,stackTrace"};
constexpr Probe kDirectMemory{"DirectBufferStatistics", "totalCapacity", "", Probe::kSeries};
constexpr Probe kMaxDirectMemory{"DirectBufferStatistics", "maxCapacity"};
constexpr Probe kNativeMemory{"NativeMemoryUsage", "committed", "type", Probe::kSeries};
constexpr Probe kLiveThreads{"JavaThreadStatistics", "activeCount", "", Probe::kSeries};
constexpr Probe kStartedThreads{"JavaThreadStatistics", "accumulatedCount", "", Probe::kSeries};
constexpr Probe kThreadStarts{"ThreadStart", "", "thread,stackTrace:callers"};
constexpr Probe kThreadEnds{"ThreadEnd", "", "thread"};

// Infinite without a limit.
double seconds_until(const Growth& growth, double limit) {
  return limit > 0 ? std::max(limit - growth.to, 0.0) / growth.per_second()
                   : std::numeric_limits<double>::infinity();
}

Finding& add_growth_in_bytes(Verdict& verdict, bool is_warning, const Growth& growth, double limit,
                             std::string title) {
  const double left = seconds_until(growth, limit);
  Finding& finding =
      verdict.add(severity_if(is_warning, left < 300), limit > 0 ? growth.to / limit : 0.3, std::move(title));
  finding.evidence = {fmt::format("It rose from {} to {} in {}", say_bytes(growth.from),
                                  say_part_of(growth.to, limit), say_seconds(growth.seconds()))};
  if (limit > 0 && growth.to < 0.9 * limit)
    finding.evidence[0] += ", and at that rate is full in " + say_seconds(left);
  finding.figures = {{"from", growth.from, Figure::Unit::kBytes},
                     {"to", growth.to, Figure::Unit::kBytes},
                     {"growth", growth.per_second(), Figure::Unit::kBytesPerSecond}};
  return finding;
}

// The keys of the old objects of the last list that were allocated in the period.
std::vector<Readings::Key> survivors_from(const ExaminedJvm& jvm, Period period) {
  const int64_t listed = jvm[kSurvivors].total().end;
  std::vector<Readings::Key> objects;
  for (Readings::Group& object : jvm[kSurvivors].ranked()) {
    const int64_t born = truncate_to_long(object.total.last * 1e9);
    if (seconds_between(object.total.end, listed) < 1 && period.overlaps(born, born))
      objects.push_back(std::move(object.key));
  }
  return objects;
}

std::pair<std::string, int64_t> commonest_text(const std::vector<Readings::Key>& objects, size_t key) {
  WeightTally<std::string> texts;
  for (const Readings::Key& object : objects) {
    if (!object[key].empty()) texts.add(object[key], 1);
  }
  const auto ranked = texts.ranked();
  return ranked.empty() ? std::pair<std::string, int64_t>() : ranked[0];
}

// Most of what the busiest code allocates dies young. Code that allocates about as much as stays is likelier.
void name_allocator_of_like_amount(const ExaminedJvm& jvm, const Growth& growth, Finding& finding) {
  constexpr size_t kMostSites = 8;
  const std::vector<Blame> sites =
      blame_own_code(jvm.samples, jvm.rows(ProfileKind::kAlloc, growth.period), kMostSites);
  const auto distance = [&](const Blame& site) {
    return std::abs(std::log((static_cast<double>(site.weight) + 1) / growth.amount()));
  };
  const auto nearest = std::min_element(
      sites.begin(), sites.end(), [&](const Blame& a, const Blame& b) { return distance(a) < distance(b); });
  if (nearest == sites.end() || distance(*nearest) > std::log(2) || nearest->code == kNoStackLabel) return;
  finding.culprit = nearest->code;
  finding.evidence.push_back(fmt::format("A suspect is {}, which allocated about as much meanwhile: {}",
                                         nearest->code, say_bytes(static_cast<double>(nearest->weight))));
}

// Returns whether one field is known to hold objects from early in the growth.
bool name_survivors(const ExaminedJvm& jvm, const Growth& growth, Finding& finding) {
  // What is young may be about to die, as in a bounded cache.
  const auto [start, end] = growth.period;
  std::vector<Readings::Key> objects = survivors_from(jvm, {start, std::midpoint(start, end)});
  const bool are_early = objects.size() >= 2;
  if (!are_early) objects = survivors_from(jvm, {.start = start});
  const std::string all = say_count(static_cast<double>(objects.size()), "sampled object") +
                          (are_early ? " from the first half of the rise" : "");
  const auto holder = commonest_text(objects, 0);
  const auto site = commonest_text(objects, 1);
  const auto type = commonest_text(objects, 2);
  for (const auto& [top, verb] : {std::pair(&holder, "holds"), std::pair(&site, "allocated")}) {
    if (top->first.empty()) continue;
    if (finding.culprit.empty()) finding.culprit = top->first;
    finding.evidence.push_back(fmt::format("{} {} {} of {}", top->first, verb, top->second, all));
  }
  if (finding.culprit.empty()) {
    if (!type.first.empty())
      finding.evidence.push_back(fmt::format("{} of {} are {}", type.second, all, type.first));
    name_allocator_of_like_amount(jvm, growth, finding);
  }
  finding.advice = holder.first.empty()
                       ? "To learn which field holds the objects, record with path-to-gc-roots=true"
                       : "Remove entries from that field once they are done with, or bound its size";
  finding.commands = {{{"view", !holder.first.empty() ? "memory-leaks-by-path"
                                : !site.first.empty() ? "memory-leaks-by-site"
                                                      : "gc"}}};
  return are_early && holder.second >= 5;
}

void check_heap_leak(const ExaminedJvm& jvm, Verdict& verdict) {
  const double limit = max_heap(jvm);
  const Series after = heap_after_gc(jvm).since(jvm.warm_nanos);
  const std::optional<Growth> growth = steady_growth(
      after, jvm.time.end_nanos(), limit > 0 ? 0.9 * limit : std::numeric_limits<double>::infinity());
  if (!growth || growth->amount() < 16 * kMegabyte || growth->amount() < 0.1 * growth->from) return;
  Finding& finding =
      add_growth_in_bytes(verdict, true, *growth, limit, "The heap keeps growing after collections");
  const bool is_held = name_survivors(jvm, *growth, finding);
  finding.possible_causes = {"finalizers", "class-leak", "thread-leak"};
  const Series floors = heap_after_old_gc(jvm).since(growth->period.start);
  const bool is_full = limit > 0 && growth->to >= 0.9 * limit;
  if (!is_full && (has_levelled_off(after, *growth) || has_levelled_off(floors, *growth))) {
    finding.severity = Severity::kInfo;
    finding.title = "The heap grew and then levelled off";
    finding.evidence[0].resize(std::min(finding.evidence[0].find(", and at"), finding.evidence[0].size()));
    finding.advice =
        "Loading data or filling a cache looks like this. Record for longer to see that it stays";
    return;
  }
  // Young collections leave the old generation's garbage, so without more evidence only a steep rise counts.
  const Tally old = floors.total();
  const bool is_proven =
      is_held || (old.count >= 2 && (is_full || old.last - old.first >= growth->amount() / 4));
  const double left = seconds_until(*growth, limit);
  const bool is_steep = left < 1800 && growth->amount() >= std::min(64 * kMegabyte, limit / 10) &&
                        growth->to >= (growth->to >= limit / 3 ? 1.5 : 3) * growth->from;
  if (!is_steep && !(is_proven && (limit <= 0 || left < 7 * 86'400))) finding.severity = Severity::kInfo;
  if (is_proven) return;
  finding.confidence = is_steep ? Confidence::kMedium : Confidence::kLow;
  finding.severity = std::min(finding.severity, Severity::kWarning);
  finding.evidence.emplace_back(
      "The old generation was hardly collected meanwhile, so some of this may be garbage");
}

// The type of class loader of which most appeared during the period, and their number.
std::pair<std::string, int64_t> newest_loaders(const ExaminedJvm& jvm, Period period) {
  WeightTally<std::string> types;
  const int64_t last = jvm[kClassLoaders].total().end;
  for (const Readings::Group& loader : jvm[kClassLoaders].ranked()) {
    if (!loader.key[0].empty() && loader.total.begin >= period.start &&
        seconds_between(loader.total.end, last) < 2)
      types.add(loader.key[0], 1);
  }
  const auto ranked = types.ranked();
  return ranked.empty() ? std::pair<std::string, int64_t>() : ranked[0];
}

// While a JVM is young, it may still be loading its application.
bool is_mature(const ExaminedJvm& jvm, const Growth& growth) {
  return jvm.age_at(growth.period.start).value_or(kLongestStartUpSeconds) >= kLongestStartUpSeconds;
}

void check_class_leak(const ExaminedJvm& jvm, Verdict& verdict) {
  const Series loaded = jvm.after_start_up(kLoadedClasses);
  const Series unloaded = jvm.after_start_up(kUnloadedClasses);
  Series live;
  for (size_t i = 0; i < loaded.points().size(); ++i) {
    const Tally& point = loaded.points()[i];
    live.add(Tally::of(point.begin, point.end,
                       point.last - (i < unloaded.points().size() ? unloaded.points()[i].last : 0)));
  }
  const std::optional<Growth> growth = steady_growth(live, jvm.time.end_nanos());
  if (!growth || growth->amount() < 500 || growth->amount() < 0.05 * growth->from) return;
  const auto [loader, loaders] = newest_loaders(jvm, growth->period);
  const bool has_many_loaders = loaders >= 100 && !loader.ends_with("DelegatingClassLoader");
  const bool is_beyond_warm_up = is_mature(jvm, *growth) || growth->evenness >= 0.7;
  if (!has_many_loaders && (growth->amount() < 1000 || !is_beyond_warm_up)) return;

  Finding& finding = verdict.add(Severity::kWarning, 0.5 * growth->amount() / growth->to,
                                 "Classes keep being loaded and stay");
  if (old_collections(jvm, growth->period) == 0) finding.confidence = Confidence::kMedium;
  finding.evidence = {fmt::format("Their number rose from {} to {} in {}", say_number(growth->from),
                                  say_number(growth->to), say_seconds(growth->seconds()))};
  if (loaders >= 10)
    finding.evidence.push_back(fmt::format("{} new class loaders are of the type {}",
                                           say_number(static_cast<double>(loaders)), loader));
  if (!jvm[kDefinitionsOfClass].empty()) finding.culprit = jvm[kDefinitionsOfClass].top().key[1];
  if (finding.culprit.empty()) {
    const LandmarkFinder loading(jvm.samples.stacks, Landmark::kClassLoading);
    finding.culprit = jvm.busiest_site(ProfileKind::kCpu, growth->period,
                                       [&](const Sample& row) { return loading.is_in(row.stack); })
                          .code;
  }
  if (!finding.culprit.empty()) finding.evidence.push_back(finding.culprit + " loads most");
  finding.figures = {
      {"from", growth->from}, {"to", growth->to}, {"growth", growth->per_second(), Figure::Unit::kPerSecond}};
  finding.advice =
      "Reuse class loaders, proxies and compiled scripts, and drop every reference to a loader that is done";
  finding.commands = {{{"view", "class-loaders"}}};
}

void check_metaspace_leak(const ExaminedJvm& jvm, Verdict& verdict) {
  const std::optional<Growth> growth =
      steady_growth(jvm[kMetaspaceUsed].series_of("After GC").since(jvm.warm_nanos), jvm.time.end_nanos());
  if (!growth || growth->amount() < 16 * kMegabyte || growth->amount() < 0.1 * growth->from) return;
  Finding& finding = add_growth_in_bytes(verdict, is_mature(jvm, *growth), *growth, 0,
                                         "Metaspace keeps growing after collections");
  finding.harm = 0.01;
  finding.advice = "Look for class loaders or generated classes that are never released";
  finding.commands = {{{"view", "class-loaders"}}};
  finding.possible_causes = {"class-leak"};
}

void check_repeated_classes(const ExaminedJvm& jvm, Verdict& verdict) {
  std::map<std::string, double> unloads;
  for (const Readings::Group& type : jvm[kUnloadsOfClass].ranked()) unloads[type.key[0]] = type.total.sum;
  for (const Readings::Group& type : jvm[kLoadsOfClass].ranked()) {
    const double kept = type.total.sum - unloads[type.key[0]];
    // Every loader asks for the JDK's classes, and generated classes share names.
    if (kept < 8 || usual_owner(type.key[0]) == CodeOwner::kJdk) continue;
    verdict.note(
        fmt::format("{} was loaded {} more often than it was unloaded", type.key[0], say_times(kept)),
        "If each load is by a new class loader, see that the old ones are released", "class-loaders");
    return;
  }
}

void check_direct_memory(const ExaminedJvm& jvm, Verdict& verdict) {
  const double limit = jvm[kMaxDirectMemory].total().last;
  // It is measured too seldom to spare the values of start-up. A pool that filled then is flat afterwards.
  const Series used = jvm[kDirectMemory].series();
  const std::optional<Growth> growth = steady_growth(
      used, jvm.time.end_nanos(), limit > 0 ? 0.95 * limit : std::numeric_limits<double>::infinity());
  Finding* finding = nullptr;
  if (growth && growth->amount() >= 16 * kMegabyte && growth->amount() >= 0.2 * growth->from) {
    const bool is_proven = old_collections(jvm, growth->period) > 0;
    finding = &add_growth_in_bytes(verdict, is_proven || seconds_until(*growth, limit) < 3600, *growth, limit,
                                   "Direct buffers keep growing");
    if (!is_proven) finding->confidence = Confidence::kMedium;
    if (!is_proven) finding->severity = std::min(finding->severity, Severity::kWarning);
  } else if (const Tally late = used.since(jvm.time.end_nanos() - jvm.time.nanos() / 2).total();
             limit > 0 && late.least >= 0.9 * limit) {
    finding = &verdict.add(severity_if(late.count >= 2), late.least / limit,
                           "Direct buffers stay near their limit");
    finding->evidence = {"They hold " + say_part_of(late.last, limit)};
  } else {
    return;
  }
  const LandmarkFinder allocation(jvm.samples.stacks, Landmark::kDirectAllocation);
  WeightTally<FrameId> sites;
  for (const ProfileKind kind : {ProfileKind::kAlloc, ProfileKind::kCpu, ProfileKind::kWall}) {
    for (const Sample& row : jvm.rows(kind)) {
      if (allocation.is_in(row.stack)) sites.add(charged_frame(jvm.samples, row), row.weight.events);
    }
  }
  if (const auto ranked = sites.ranked(); !ranked.empty() && ranked[0].first != kNoId) {
    finding->culprit = jvm.samples.stacks.label(ranked[0].first);
    finding->evidence.push_back(finding->culprit + " was seen allocating them");
  }
  finding->advice =
      "Release or reuse them: a direct buffer's memory is freed only when the buffer is collected";
  finding->commands = {{{"view", "jdk.DirectBufferStatistics"}}};
}

void check_native_leak(const ExaminedJvm& jvm, Verdict& verdict) {
  const std::optional<Growth> growth = steady_growth(jvm.after_start_up(kResidentSize), jvm.time.end_nanos());
  if (!growth) return;
  // The heap becomes resident as it is first used, so any of it may be part of the rise.
  const Tally used = jvm[kHeapUsed].series().during({.end = growth->period.start}).total();
  const double heap = jvm[kHeapCommitted].empty() ? max_heap(jvm) : jvm[kHeapCommitted].total().most;
  const double unexplained = growth->amount() - std::max(jvm.setup.heap_mappings() * heap - used.most, 0.0);
  if (heap <= 0 || unexplained < 128 * kMegabyte || unexplained < 0.1 * growth->from) return;
  Finding& finding =
      add_growth_in_bytes(verdict, true, *growth, 0, "The process keeps growing outside the heap");
  finding.confidence = Confidence::kMedium;
  finding.evidence.push_back(fmt::format("The heap cannot explain {} of that", say_bytes(unexplained)));
  for (const Readings::Group& type : jvm[kNativeMemory].ranked(growth->period)) {
    const double rise = type.total.last - type.total.first;
    if (type.key[0] != "Java Heap" && rise >= unexplained / 4)
      finding.evidence.push_back(
          fmt::format("The JVM's category '{}' grew by {}", type.key[0], say_bytes(rise)));
  }
  finding.advice =
      "Look for unclosed zip streams and native libraries, unless the program maps files, which count too" +
      jvm.setup.advise(". {} shows the JVM's own part", JvmFlag::kNativeMemoryTracking);
  // What leaks is taken from the machine. The pages of a mapped file are its cache, and were mostly there
  // before.
  const Tally machine = jvm[kHostMemoryUsed].total();
  const bool spans_growth = seconds_between(machine.begin, growth->period.start) > -1 &&
                            seconds_between(growth->period.end, machine.end) > -1;
  // On a full machine a leak only pushes out cached files.
  const bool has_room = machine.most < 0.8 * jvm[kHostMemory].total().last;
  if (machine.count >= 2 && spans_growth && has_room && machine.last - machine.first < unexplained / 4) {
    finding.severity = Severity::kInfo;
    finding.title = "The process grows outside the heap, probably by mapping files";
    finding.evidence.push_back(fmt::format("The memory in use on the machine went only from {} to {}",
                                           say_bytes(machine.first), say_bytes(machine.last)));
    finding.advice = "That is no leak: the system takes such pages back when it needs them";
  }
  finding.commands = {
      {{"view", jvm[kNativeMemory].empty() ? "jdk.ResidentSetSize" : "native-memory-committed"}}};
  finding.possible_causes = {"direct-memory-leak", "thread-leak", "class-leak"};
}

// "pool-*-thread-*" for "pool-12-thread-1": a leak is often of whole pools.
std::string without_numbers(std::string_view name) {
  std::string glob;
  for (const char c : name) {
    const bool is_digit = c >= '0' && c <= '9';
    if (!is_digit || !glob.ends_with('*')) glob += is_digit ? '*' : c;
  }
  return glob;
}

// Names the pool with most of the threads that began since `nanos`, and the line that starts them.
void name_thread_starter(const ExaminedJvm& jvm, int64_t nanos, bool only_living, Finding& finding) {
  std::map<std::string, int64_t> ends;
  if (only_living) {
    for (const Readings::Group& end : jvm[kThreadEnds].ranked()) ends[end.key[0]] = end.total.count;
  }
  const std::vector<Readings::Group> starts = jvm[kThreadStarts].ranked();
  WeightTally<std::string> stacks;
  std::map<std::string, WeightTally<std::string>> pools;
  for (const Readings::Group& start : starts) {
    const int64_t count = start.total.count - ends[start.key[0]];
    if (start.total.end < nanos || count <= 0 || start.key[0].empty()) continue;
    stacks.add(start.key[1], count);
    pools[start.key[1]].add(without_numbers(start.key[0]), count);
  }
  const auto ranked = stacks.ranked();
  if (ranked.empty()) return;
  const std::string& stack = ranked[0].first;
  const std::string pool = pools[stack].ranked()[0].first;
  finding.threads = pool;
  finding.evidence.push_back(
      fmt::format("{} threads named {}", say_number(static_cast<double>(ranked[0].second)), pool));
  // A helper that starts other threads too is not to blame.
  const std::vector<std::string> lines = split_list(stack, '\n');
  const auto own = std::find_if(lines.begin(), lines.end(), [&](const std::string& line) {
    return std::none_of(starts.begin(), starts.end(), [&](const Readings::Group& other) {
      return other.key[1] != stack && other.key[1].find(line) != std::string::npos;
    });
  });
  if (lines.empty()) return;
  finding.culprit = own == lines.end() ? lines[0] : *own;
  finding.evidence.back() += " were started by " + finding.culprit;
}

void check_thread_leak(const ExaminedJvm& jvm, Verdict& verdict) {
  const std::optional<Growth> growth = steady_growth(jvm.after_start_up(kLiveThreads), jvm.time.end_nanos());
  if (!growth || growth->amount() < 30 || growth->amount() < 0.25 * growth->from) return;
  // A server's pool grows with its load, to a couple of hundred.
  const bool is_warning = growth->amount() >= 200 || (growth->amount() >= 50 && growth->evenness >= 0.6);
  Finding& finding =
      verdict.add(severity_if(is_warning, growth->to >= 10'000), std::max(growth->to / 10'000, 0.3),
                  "Threads keep being started and do not end");
  if (growth->amount() < 200) finding.confidence = Confidence::kMedium;
  finding.evidence = {fmt::format("Their number rose from {} to {} in {}", say_number(growth->from),
                                  say_number(growth->to), say_seconds(growth->seconds()))};
  name_thread_starter(jvm, growth->period.start, true, finding);
  finding.figures = {
      {"from", growth->from}, {"to", growth->to}, {"growth", growth->per_second(), Figure::Unit::kPerSecond}};
  finding.advice = "Share one executor, timer or client, or shut each one down after use";
  finding.commands = {{{"view", "thread-start"}}};
  finding.possible_causes = {"deadlock", "stuck-threads"};
}

void check_thread_churn(const ExaminedJvm& jvm, Verdict& verdict) {
  const Tally started = jvm.after_start_up(kStartedThreads).total();
  const Tally live = jvm.after_start_up(kLiveThreads).total();
  const double ended = started.last - started.first - (live.last - live.first);
  if (ended < 100) return;
  const double rate = ended / std::max(seconds_between(started.begin, started.end), 1.0);
  if (rate < 10) return;
  Finding& finding = verdict.add(severity_if(rate >= 500), 0.05,
                                 fmt::format("{} threads start and end every second", say_number(rate)));
  name_thread_starter(jvm, started.begin, false, finding);
  finding.figures = {{"started", rate, Figure::Unit::kPerSecond}};
  finding.advice = "Use a pool or virtual threads";
  finding.commands = {{{"view", "thread-start"}}};
}

}  // namespace

std::vector<Rule> leak_rules() {
  return {
      {"memory-leak", check_heap_leak, {&kHeapUsed, &kSurvivors}},
      {"class-leak",
       check_class_leak,
       {&kLoadedClasses, &kUnloadedClasses, &kClassLoaders, &kDefinitionsOfClass}},
      {"class-leak", check_metaspace_leak, {&kMetaspaceUsed}},
      {"reloaded-class", check_repeated_classes, {&kLoadsOfClass, &kUnloadsOfClass}},
      {"direct-memory-leak", check_direct_memory, {&kDirectMemory, &kMaxDirectMemory}},
      {"native-memory-leak", check_native_leak, {&kResidentSize, &kNativeMemory, &kHostMemoryUsed}},
      {"thread-leak", check_thread_leak, {&kLiveThreads, &kThreadStarts, &kThreadEnds}},
      {"thread-churn", check_thread_churn, {&kStartedThreads, &kLiveThreads, &kThreadStarts}},
  };
}

}  // namespace jfr

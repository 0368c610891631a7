// The JVM's own work: safepoints, the compiler, class loading and its end.
#include <fmt/core.h>

#include <algorithm>

#include "libformat/base/text/strings.h"
#include "views/diagnosis/evidence/heap.h"
#include "views/diagnosis/rules/rule.h"

namespace jfr {
namespace {

constexpr Probe kSafepointArrivals{"SafepointBegin", "duration", "", Probe::kSeries};
constexpr Probe kSafepointWaits{"SafepointStateSynchronization", "duration", "", Probe::kSeries};
constexpr Probe kVmOperations{"ExecuteVMOperation", "duration", "operation,safepoint", Probe::kSeries};
constexpr Probe kVmOperationCallers{"ExecuteVMOperation", "duration", "operation,caller"};
constexpr Probe kRevokedClasses{"BiasedLockClassRevocation", "", "revokedClass,disableBiasing"};
constexpr Probe kCodeCacheFailures{"CodeCacheFull", "", "codeBlobType"};
constexpr Probe kCodeCacheFullCount{"CodeCacheStatistics", "fullCount"};
constexpr Probe kFreeCodeCache{"CodeCacheStatistics", "unallocatedCapacity",
                               "codeBlobType,startAddress,reservedTopAddress"};
constexpr Probe kDeoptimizations{"Deoptimization", "", "method,lineNumber,reason"};
constexpr Probe kClassLoadTimes{"ClassLoad", "duration", "loadedClass"};
constexpr Probe kErrorsByPlace{"JavaErrorThrow", "", "thrownClass,stackTrace:callers"};
constexpr Probe kShutdowns{"Shutdown", "", "reason"};
constexpr Probe kDumpReasons{"DumpReason", "", "reason"};

// Returns null if too little time was lost to speak of.
Finding* add_halts(const ExaminedJvm& jvm, Verdict& verdict, const Series& halts, std::string_view noun,
                   std::string title) {
  const Stretch worst = jvm.worst_stretch_in_service(halts, 0.05);
  if (worst.lost.sum < 0.25) return nullptr;
  const double share = std::min(worst.share(), worst.lost.sum / 10);
  Finding& finding =
      verdict.add(severity_if(worst.lost.sum >= 1 && (share >= 0.1 || worst.lost.most >= 1), share >= 0.4),
                  share, std::move(title));
  finding.period = jvm.episode(worst.period);
  finding.evidence = {
      fmt::format("{} took {} of {}, the longest {}", say_count(static_cast<double>(worst.lost.count), noun),
                  say_seconds(worst.lost.sum), say_seconds(worst.seconds()), say_seconds(worst.lost.most))};
  finding.figures = {{"paused", worst.lost.sum, Figure::Unit::kSeconds},
                     {"longest_pause", worst.lost.most, Figure::Unit::kSeconds}};
  return &finding;
}

void check_slow_safepoints(const ExaminedJvm& jvm, Verdict& verdict) {
  // The first is the wait alone, and the second, which is on by default, is little more.
  const Probe& probe = jvm[kSafepointWaits].empty() ? kSafepointArrivals : kSafepointWaits;
  if (jvm[probe].empty() && !jvm.settings.was_on("jdk.SafepointBegin"))
    verdict.needs = "jdk.SafepointBegin#enabled=true";
  Finding* finding = add_halts(jvm, verdict, jvm[probe].series(), "such wait",
                               "All threads stood still while the JVM waited for one to reach a safepoint");
  if (finding == nullptr) return;
  if (const BusiestSite site = jvm.busiest_site(ProfileKind::kCpu, finding->period.value_or(Period()));
      site.share >= 0.3) {
    finding->culprit = site.code;
    finding->evidence.push_back(fmt::format("The likeliest place is {}, which has {} of the CPU samples",
                                            site.code, say_percent(site.share)));
  }
  finding->advice = "Look for a long counted loop or array copy" +
                    jvm.setup.advise(". {} cures the first", JvmFlag::kLoopSafepoints) +
                    jvm.setup.advise(". {} names the thread", JvmFlag::kSafepointTimeout);
  finding->commands = {view_command(fmt::format("jdk.{}", probe.event))};
  finding->possible_causes = {"cpu-throttling"};
}

bool is_collectors_operation(std::string_view name) {
  constexpr std::string_view kGlobs[] = {"G1*",     "*Collect*", "ParallelGC*", "Serial*",
                                         "CMS*",    "CGC_*",     "Shenandoah*", "ZMark*",
                                         "ZReloc*", "XMark*",    "XReloc*"};
  return std::any_of(std::begin(kGlobs), std::end(kGlobs),
                     [&](auto glob) { return matches_glob(glob, name); });
}

void check_vm_operations(const ExaminedJvm& jvm, Verdict& verdict) {
  for (const Readings::Group& operation : jvm[kVmOperations].ranked()) {
    const std::string& name = operation.key[0];
    if (operation.key[1] != "true" || is_collectors_operation(name)) continue;
    Finding* finding = add_halts(jvm, verdict, jvm[kVmOperations].series_of(name), "such operation",
                                 fmt::format("The JVM's operation {} stopped the program", name));
    if (finding == nullptr) continue;
    for (const Readings::Group& caller : jvm[kVmOperationCallers].ranked()) {
      if (caller.key[0] != name || caller.key[1].empty()) continue;
      finding->evidence.push_back(fmt::format("The thread {} asked for most", caller.key[1]));
      break;
    }
    // The search for paths to GC roots is the price of this very recording.
    if (name == "JFROldObject") finding->severity = Severity::kInfo;
    finding->advice =
        "Thread dumps, heap walks and class redefinitions stop all threads: ask for them less often";
    finding->commands = {view_command("vm-operations")};
    finding->possible_causes = {"heap-inspection", "out-of-memory"};
  }
}

void check_biased_locking(const ExaminedJvm& jvm, Verdict& verdict) {
  const double paused =
      jvm[kVmOperations]
          .series_where([](const Readings::Key& key) { return key[0].ends_with("RevokeBias"); })
          .total()
          .sum;
  const double disabled = jvm[kRevokedClasses]
                              .series_where([](const Readings::Key& key) { return key[1] == "true"; })
                              .total()
                              .sum;
  if (paused < 0.1 && disabled < 1) return;
  verdict
      .note("Biased locks keep being revoked",
            "Turn biased locking off, as it is by default from JDK 15" +
                jvm.setup.advise(", with {}", JvmFlag::kNoBiasedLocking),
            "vm-operations")
      .evidence = {fmt::format("That paused the program for {}, and {} lost biasing", say_seconds(paused),
                               say_count(disabled, "class"))};
}

void check_code_cache(const ExaminedJvm& jvm, Verdict& verdict) {
  const std::string advice =
      jvm.setup.advise("Without room for compiled code the JVM interprets, many times slower: raise {}",
                       JvmFlag::kCodeCacheSize);
  const Tally failures = jvm[kCodeCacheFailures].total();
  if (const double times = std::max(failures.sum, jvm[kCodeCacheFullCount].total().most); times > 0) {
    Finding& finding = verdict.add(Severity::kWarning, 0.6, "The code cache was full");
    finding.evidence = {fmt::format("The compiler found no room {}{}", say_times(times),
                                    failures.count == 0 ? " since the JVM started" : "")};
    finding.advice = advice;
    finding.commands = {{{"view", failures.count > 0 ? "jdk.CodeCacheFull" : "jdk.CodeCacheStatistics"}}};
    return;
  }
  // A segment that is full borrows from the others.
  double size = 0;
  double used = 0;
  std::string crowded;
  for (const auto& [key, unallocated] : jvm[kFreeCodeCache].ranked()) {
    const double segment = static_cast<double>(parse_integer(key[2]).value_or(0)) -
                           static_cast<double>(parse_integer(key[1]).value_or(0));
    if (segment <= 0) continue;
    size += segment;
    used += segment - unallocated.last;
    if (unallocated.last <= 0.2 * segment)
      crowded = fmt::format("{} holds {}", key[0], say_part_of(segment - unallocated.last, segment));
  }
  if (crowded.empty()) return;
  Finding& finding = verdict.note("The code cache is filling up", advice, "jdk.CodeCacheStatistics");
  finding.severity = severity_if(used >= 0.95 * size);
  finding.harm = used / size / 2;
  finding.evidence = {crowded};
}

void check_deoptimizations(const ExaminedJvm& jvm, Verdict& verdict) {
  const Readings::Group top = jvm[kDeoptimizations].top();
  // The compiler gives up on a guess after a few failures, and each thread that is in the code fails once.
  const double seconds = seconds_between(top.total.begin, top.total.end);
  if (top.total.count < 100 || seconds < 2) return;
  Finding& finding = verdict.add(severity_if(top.total.count >= 5000 && top.total.sum / seconds >= 100), 0.1,
                                 "Compiled code keeps falling back to the interpreter at one place");
  finding.culprit = top.key[0] + ':' + top.key[1];
  finding.period = jvm.episode({top.total.begin, top.total.end});
  finding.evidence = {
      fmt::format("{} did so {}, for the reason {}", finding.culprit, say_times(top.total.sum), top.key[2])};
  finding.figures = {{"deoptimizations", top.total.sum}};
  finding.advice = "Rewrite that line, or try a newer JDK: a loop like this is a fault of the compiler";
  finding.commands = {view_command("deoptimizations-by-site")};
}

void check_class_loading(const ExaminedJvm& jvm, Verdict& verdict) {
  const Tally all = jvm[kClassLoadTimes].total();
  if (all.most < 1 && (all.sum < 1 || all.sum < 0.1 * jvm.time.seconds())) return;
  verdict.note(fmt::format("Loading classes took {}, and {} for the slowest", say_seconds(all.sum),
                           say_seconds(all.most)),
               "Shorten the class path, or use class data sharing", "longest-class-loading");
}

void check_errors(const ExaminedJvm& jvm, Verdict& verdict) {
  for (const Readings::Group& errors : jvm[kErrorsByPlace].ranked()) {
    // The JDK throws these to itself whenever it links a lambda, and each Error's constructor is on the
    // stack.
    if (errors.key[0] == "java.lang.NoSuchMethodError" ||
        errors.key[0] == "java.lang.IncompatibleClassChangeError")
      continue;
    const double per_minute =
        60 * errors.total.sum / std::max(seconds_between(errors.total.begin, errors.total.end), 60.0);
    if (per_minute < 30) continue;
    Finding& finding =
        verdict.add(severity_if(per_minute >= 60 && errors.total.end > jvm.warm_nanos), 0.05,
                    fmt::format("{} was thrown {}", errors.key[0], say_times(errors.total.sum)));
    for (const std::string& line : split_list(errors.key[1], '\n')) {
      if (finding.culprit.empty() && !line.starts_with(errors.key[0] + ".<init>")) finding.culprit = line;
    }
    finding.period = jvm.episode({errors.total.begin, errors.total.end});
    if (!finding.culprit.empty()) finding.evidence = {"They come from " + finding.culprit};
    finding.figures = {{"errors", errors.total.sum}};
    finding.advice =
        "An Error usually means a broken installation or a failed assertion, even if it is caught";
    finding.commands = {view_command("exception-by-site")};
    finding.profile = "exceptions";
    finding.possible_causes = {"exception-storm"};
    return;
  }
}

void check_crash(const ExaminedJvm& jvm, Verdict& verdict) {
  Tally crash = jvm[kShutdowns].series_of("VM Error").total();
  for (const std::string_view reason : {"Crash", "Core Dump"})
    crash.add(jvm[kDumpReasons].series_of(reason).total());
  if (crash.count == 0) return;
  Finding& finding = verdict.add(Severity::kCritical, 1, "The JVM crashed");
  finding.period = Period{crash.begin, crash.end};
  finding.advice = "Read the file hs_err_pid*.log that it left in its working folder";
  finding.possible_causes = {"out-of-memory"};
}

void check_emergency_dump(const ExaminedJvm& jvm, Verdict& verdict) {
  const Tally dumps = jvm[kDumpReasons]
                          .series_where([](const Readings::Key& key) {
                            return equals_ignoring_case(key[0], "Out of Memory");
                          })
                          .total();
  if (dumps.count == 0) return;
  // Older JVMs give that reason at any exit that skips the shutdown hooks.
  constexpr int kFirstWithTrueReason = 17;
  const bool may_be_halt = jvm[kShutdowns].empty()
                               ? jvm.setup.version > 0 && jvm.setup.version < kFirstWithTrueReason
                               : !jvm[kShutdowns].series_of("Shutdown requested from Java").empty();
  const bool is_heap_full = max_heap(jvm) > 0 && heap_after_gc(jvm).total().last >= 0.9 * max_heap(jvm);
  if (may_be_halt && !is_heap_full) return;
  Finding& finding =
      verdict.add(Severity::kCritical, 1, "The JVM ran out of memory and wrote this recording as it ended");
  finding.period = Period{dumps.begin, dumps.end};
  finding.advice = "See what the heap held at the end";
  finding.commands = {{{"view", "memory-leaks-by-class"}}};
  finding.possible_causes = {"memory-leak", "class-leak", "thread-leak", "gc-pressure"};
}

void check_shutdown(const ExaminedJvm& jvm, Verdict& verdict) {
  if (jvm[kShutdowns].series_of("No remaining non-daemon Java threads").empty()) return;
  verdict.note("The JVM ended because its last thread that was not a daemon did",
               "If a service stopped unexpectedly, look for an exception in its main thread", "jdk.Shutdown");
}

}  // namespace

std::vector<Rule> runtime_rules() {
  return {
      {"slow-safepoint", check_slow_safepoints, {nullptr, &kSafepointArrivals, &kSafepointWaits}},
      {"vm-operation", check_vm_operations, {&kVmOperations, &kVmOperationCallers}},
      {"biased-locking", check_biased_locking, {nullptr, &kVmOperations, &kRevokedClasses}},
      {"code-cache-full",
       check_code_cache,
       {nullptr, &kCodeCacheFailures, &kCodeCacheFullCount, &kFreeCodeCache}},
      {"deoptimization-loop", check_deoptimizations, {&kDeoptimizations}},
      {"slow-class-loading", check_class_loading, {&kClassLoadTimes}},
      {"errors-thrown", check_errors, {&kErrorsByPlace}},
      {"jvm-crash", check_crash, {nullptr, &kShutdowns, &kDumpReasons}},
      {"out-of-memory", check_emergency_dump, {&kDumpReasons, &kShutdowns}},
      {"jvm-exit", check_shutdown, {&kShutdowns}},
  };
}

}  // namespace jfr

// What garbage collection costs, and what makes it run.
#include <fmt/core.h>

#include <algorithm>

#include "libformat/base/text/strings.h"
#include "views/diagnosis/evidence/heap.h"
#include "views/diagnosis/rules/rule.h"

namespace jfr {
namespace {

constexpr Probe kLongestGcPauses{"GarbageCollection", "longestPause", "name,cause", Probe::kSeries};
constexpr Probe kSystemGcCalls{"SystemGC", "", "stackTrace,invokedConcurrent"};
constexpr Probe kAllocationStalls{"ZAllocationStall", "duration", "", Probe::kSeries};
constexpr Probe kPauseGoals{"G1MMU", "gcTime", "pauseTarget", Probe::kSeries};
constexpr Probe kConcurrentFailures{"ConcurrentModeFailure", "", "", Probe::kSeries};
constexpr Probe kEvacuationFailures{"EvacuationFailed", "", "", Probe::kSeries};
constexpr Probe kPausePhases{"GCPhasePause", "duration", "name"};
constexpr Probe kGcRealTime{"GCCPUTime", "realTime"};
constexpr Probe kGcUserTime{"GCCPUTime", "userTime"};
constexpr Probe kGcSystemTime{"GCCPUTime", "systemTime"};

Series pauses_caused_by(const ExaminedJvm& jvm, std::string_view cause) {
  return jvm[kGcPauses].series_where([&](const Readings::Key& key) { return key[1].starts_with(cause); });
}

std::string advice_on_gc_pressure(const ExaminedJvm& jvm, Period period) {
  const JvmSetup& setup = jvm.setup;
  const auto paused = [&](const auto& is_wanted) {
    return jvm[kGcPauses].series_where(is_wanted).during(period).total().sum;
  };
  if (paused(is_for_metaspace) > paused(std::not_fn(is_for_metaspace))) {
    return setup.advise(
        "Metaspace is what fills up, not the heap: load fewer classes, or raise {}",
        setup.sets(JvmFlag::kMaxMetaspace) ? JvmFlag::kMaxMetaspace : JvmFlag::kMetaspaceThreshold);
  }
  return max_heap(jvm) > 0 && live_set(jvm, period) > 0.6 * max_heap(jvm)
             ? setup.advise("The heap is too small for what stays in it: raise {}, or keep less",
                            JvmFlag::kMaxHeap)
             : setup.advise("Allocate less, or give the collector more room with {}", JvmFlag::kMaxHeap);
}

// Every sign of a collector in trouble has the same causes and the same cure.
Finding& add_gc_pressure(const ExaminedJvm& jvm, Verdict& verdict, Severity severity, double harm,
                         Period period, std::string title) {
  Finding& finding = verdict.add(severity, harm, std::move(title));
  finding.period = jvm.episode(period);
  const Period with_aftermath{period.start, saturate_nanos(WideNanos{period.end} + kNanosPerSecond)};
  const Tally after = heap_after_gc(jvm).during(with_aftermath).total();
  const double limit = max_heap(jvm);
  if (after.count > 0) {
    finding.evidence.push_back("The collections left at least " + say_part_of(after.least, limit) +
                               " in the heap");
    finding.figures.push_back({"heap_after_gc", after.least, Figure::Unit::kBytes});
  }
  if (const BusiestSite site = jvm.busiest_site(ProfileKind::kAlloc, period); site.share >= 0.25) {
    finding.culprit = site.code;
    finding.evidence.push_back(
        fmt::format("{} made {} of the allocations", site.code, say_percent(site.share)));
  }
  finding.advice = advice_on_gc_pressure(jvm, with_aftermath);
  finding.commands = {view_command("gc")};
  finding.profile = "alloc";
  finding.possible_causes = {"gc-pressure", "memory-leak", "humongous-allocation", "allocation-spike",
                             "class-leak",  "finalizers",  "cpu-throttling"};
  return finding;
}

void lead_evidence_with(Finding& finding, std::string line) {
  finding.evidence.insert(finding.evidence.begin(), std::move(line));
}

void check_paused_time(const ExaminedJvm& jvm, Verdict& verdict) {
  const Series pauses = jvm[kGcPauses].series_where(std::not_fn(is_requested_collection));
  Stretch worst = jvm.worst_stretch_in_service(pauses, 0.1);
  const bool is_warning = worst.lost.count >= 3 && worst.lost.sum >= 1 && worst.share() >= 0.15;
  if (!is_warning) worst = jvm.worst_stretch_in_service(pauses, 0.05);
  if (worst.lost.count < 3 || worst.lost.sum < 0.5) return;
  const double share = std::min(worst.share(), 1.0);
  Finding& finding = add_gc_pressure(
      jvm, verdict, severity_if(is_warning, share >= 0.4 && worst.lost.sum >= 3), share, worst.period,
      fmt::format("Garbage collection stopped the program for {} of the time", say_percent(share)));
  lead_evidence_with(finding, fmt::format("{} paused it for {} of {}, the longest for {}",
                                          say_count(static_cast<double>(worst.lost.count), "collection"),
                                          say_seconds(worst.lost.sum), say_seconds(worst.seconds()),
                                          say_seconds(worst.lost.most)));
  finding.figures.insert(finding.figures.end(), {{"paused", worst.lost.sum, Figure::Unit::kSeconds},
                                                 {"paused_share", share, Figure::Unit::kFraction},
                                                 {"collections", static_cast<double>(worst.lost.count)}});
}

void check_long_pause(const ExaminedJvm& jvm, Verdict& verdict) {
  const Series pauses =
      jvm[kLongestGcPauses].series_where(std::not_fn(is_requested_collection)).since(jvm.warm_nanos);
  const auto points = pauses.points();
  const auto longest =
      std::max_element(points.begin(), points.end(), [](auto& a, auto& b) { return a.most < b.most; });
  if (longest == points.end() || longest->most < 1) return;
  // Who chooses a collector for throughput accepts pauses.
  const bool is_warning = longest->most >= (collects_concurrently(jvm) ? 1 : 3);
  Finding& finding =
      add_gc_pressure(jvm, verdict, severity_if(is_warning, longest->most >= 10),
                      longest->most / std::max(jvm.time.seconds(), 60.0), {longest->begin, longest->end},
                      "One collection stopped the program for " + say_seconds(longest->most));
  finding.figures.push_back({"longest_pause", longest->most, Figure::Unit::kSeconds});
}

void check_full_collections(const ExaminedJvm& jvm, Verdict& verdict) {
  if (!collects_concurrently(jvm)) return;
  const Tally stops = jvm[kGcPauses]
                          .series_where([](const Readings::Key& key) {
                            const bool is_last_resort =
                                key[0] == "G1Full" || key[0] == "SerialOld" ||
                                (key[0] == "Shenandoah" && key[1].starts_with("Allocation Failure"));
                            return is_last_resort && !is_requested_collection(key);
                          })
                          .total();
  if (stops.count == 0) return;
  Finding& finding = add_gc_pressure(jvm, verdict, severity_if(stops.count >= 3 || stops.most >= 0.5),
                                     stops.sum / jvm.time.seconds() / 2, {stops.begin, stops.end},
                                     "The collector fell behind and needed ");
  lead_evidence_with(
      finding, fmt::format("They took {}, the longest {}", say_seconds(stops.sum), say_seconds(stops.most)));
  // Shenandoah mostly just finishes its cycle in a pause. Only the pause's name tells that from a full
  // collection.
  if (jvm.setup.collector == Collector::kShenandoah && jvm[kPausePhases].empty()) {
    finding.title += say_count(static_cast<double>(stops.count), "degenerated or full collection");
    return;
  }
  const auto is_degenerated = [](const Readings::Key& key) {
    return key[0].starts_with("Pause Degenerated");
  };
  const auto degenerated = static_cast<double>(jvm[kPausePhases].series_where(is_degenerated).total().count);
  const double full = std::max(static_cast<double>(stops.count) - degenerated, 0.0);
  std::vector<std::string> needed;
  if (full > 0) needed.push_back(say_count(full, "full collection"));
  if (degenerated > 0) needed.push_back(say_count(degenerated, "degenerated cycle"));
  finding.title += say_list(needed);
  finding.figures.push_back({"full_collections", full});
  if (degenerated > 0) finding.figures.push_back({"degenerated_cycles", degenerated});
}

void check_allocation_stalls(const ExaminedJvm& jvm, Verdict& verdict) {
  const Stretch worst = jvm.worst_stretch_in_service(jvm[kAllocationStalls].series(), 0.05);
  if (worst.lost.count == 0) return;
  Finding& finding = add_gc_pressure(
      jvm, verdict, severity_if(worst.lost.sum >= 1, worst.share() >= 1 && worst.lost.sum >= 10),
      worst.share(), worst.period, "Threads had to wait for ZGC to free memory");
  lead_evidence_with(finding,
                     fmt::format("{} took {} in all, the longest {}",
                                 say_count(static_cast<double>(worst.lost.count), "allocation stall"),
                                 say_seconds(worst.lost.sum), say_seconds(worst.lost.most)));
  finding.figures.push_back({"stalled", worst.lost.sum, Figure::Unit::kSeconds});
  finding.commands = {view_command("jdk.ZAllocationStall")};
}

void check_pause_goal(const ExaminedJvm& jvm, Verdict& verdict) {
  if (jvm[kPauseGoals].empty()) return;
  const Readings::Group goal = jvm[kPauseGoals].top();
  const double target = static_cast<double>(parse_integer(goal.key[0]).value_or(0)) / 1e9;
  const Series times = jvm[kPauseGoals].series_of(goal.key[0]).since(jvm.warm_nanos);
  Tally missed;
  for (const Tally& point : times.points()) {
    if (point.most > target) missed.add(point);
  }
  if (missed.count == 0 || target <= 0) return;
  add_gc_pressure(jvm, verdict, Severity::kInfo, 0, {missed.begin, missed.end},
                  fmt::format("G1 missed its goal of {} for pauses", say_seconds(target)));
}

void check_failed_collections(const ExaminedJvm& jvm, Verdict& verdict) {
  for (const auto& [probe, what] :
       {std::pair(&kEvacuationFailures, "G1 found no room to move objects to"),
        std::pair(&kConcurrentFailures, "The old generation filled up while it was being collected")}) {
    const Tally failures = jvm[*probe].total();
    if (failures.count == 0) continue;
    add_gc_pressure(jvm, verdict, Severity::kInfo, 0.01, {failures.begin, failures.end},
                    fmt::format("{}, {}", what, say_times(failures.sum)));
  }
}

void check_full_heap(const ExaminedJvm& jvm, Verdict& verdict) {
  const Period late{jvm.time.end_nanos() - jvm.time.nanos() / 4, jvm.time.end_nanos()};
  const Tally after = heap_after_gc(jvm).during(late).total();
  const double share = max_heap(jvm) > 0 ? after.least / max_heap(jvm) : 0;
  // Until the old generation is collected, its garbage counts too.
  if (share < 0.8 || old_collections(jvm, late) == 0) return;
  Finding& finding =
      add_gc_pressure(jvm, verdict, severity_if(share >= 0.9 && after.count >= 3), share - 0.8, late,
                      fmt::format("The heap stays {} full after collections", say_percent(share)));
  finding.period.reset();
}

void check_explicit_gc(const ExaminedJvm& jvm, Verdict& verdict) {
  const Series pauses = pauses_caused_by(jvm, "System.gc()");
  const Tally all = pauses.total();
  // One call may run a young and an old collection.
  const auto calls = static_cast<double>(jvm[kGcPauses]
                                             .series_where([](const Readings::Key& key) {
                                               return key[1] == "System.gc()" && !is_young_collection(key);
                                             })
                                             .total()
                                             .count);
  if (calls == 0) return;
  const Stretch worst = jvm.worst_stretch_in_service(pauses, 0.005);
  const bool is_habit = calls >= 5 && calls >= jvm.time.seconds() / 10 && all.end > jvm.warm_nanos;
  const bool is_warning =
      is_habit || (calls >= 3 && worst.lost.count >= 3 && worst.lost.sum >= 0.1) || worst.lost.most >= 1;
  const double share = std::min(worst.share(), worst.lost.sum / 10);
  Finding& finding = verdict.add(severity_if(is_warning, share >= 0.4), share,
                                 fmt::format("System.gc() stopped the program {}", say_times(calls)));
  finding.period = jvm.episode({all.begin, all.end});
  finding.evidence.push_back(fmt::format("The pauses took {} of {}, the longest {}", say_seconds(all.sum),
                                         say_seconds(jvm.time.seconds()), say_seconds(all.most)));
  bool is_concurrent = false;
  if (!jvm[kSystemGcCalls].empty()) {
    const Readings::Group caller = jvm[kSystemGcCalls].top();
    is_concurrent = caller.key[1] == "true";
    finding.culprit = caller.key[0];
    if (!finding.culprit.empty())
      finding.evidence.push_back(
          fmt::format("{} made {}", finding.culprit, say_count(caller.total.sum, "call")));
  }
  finding.figures = {{"calls", calls},
                     {"paused", all.sum, Figure::Unit::kSeconds},
                     {"longest_pause", all.most, Figure::Unit::kSeconds}};
  finding.advice = "Remove the call";
  if (!is_concurrent)
    finding.advice += jvm.setup.advise(", or shorten its pause with {}", JvmFlag::kConcurrentExplicitGc);
  finding.commands = {view_command(finding.culprit.empty() ? "gc"
                                   : is_concurrent         ? "jdk.SystemGC"
                                                           : "blocked-by-system-gc")};
  // The JDK calls it when direct buffers reach their limit.
  finding.possible_causes = {"direct-memory-leak"};
}

void check_heap_inspection(const ExaminedJvm& jvm, Verdict& verdict) {
  const Tally forced =
      jvm[kGcPauses]
          .series_where([](const Readings::Key& key) {
            return is_requested_collection(key) && key[1] != "System.gc()" && !is_young_collection(key);
          })
          .total();
  if (forced.count == 0) return;
  const double share = forced.sum / jvm.time.seconds();
  Finding& finding = verdict.add(
      severity_if(forced.most >= 1 || (forced.sum >= 1 && share >= 0.05)), share,
      fmt::format("A tool forced {}", say_count(static_cast<double>(forced.count), "full collection")));
  finding.period = jvm.episode({forced.begin, forced.end});
  finding.evidence = {
      fmt::format("The pauses took {}, the longest {}", say_seconds(forced.sum), say_seconds(forced.most))};
  finding.figures = {{"paused", forced.sum, Figure::Unit::kSeconds}};
  finding.advice =
      "Class histograms, heap dumps, GC.run and the event jdk.ObjectCount do this: keep them off a busy JVM";
  finding.commands = {view_command("gc")};
}

void check_humongous(const ExaminedJvm& jvm, Verdict& verdict) {
  const Series young = jvm[kGcPauses].series_where(is_young_collection).since(jvm.warm_nanos);
  const Tally forced = jvm[kGcPauses]
                           .series_where([](const Readings::Key& key) {
                             return is_young_collection(key) && key[1] == "G1 Humongous Allocation";
                           })
                           .since(jvm.warm_nanos)
                           .total();
  if (forced.count < 3) return;
  const Period period{forced.begin, saturate_nanos(WideNanos{forced.end} + 1)};
  const auto count = static_cast<double>(forced.count);
  const double share = count / std::max(static_cast<double>(young.during(period).total().count), count);
  const double seconds = std::max(seconds_between(period.start, period.end), 1.0);
  Finding& finding =
      verdict.add(severity_if(count >= 10 && share >= 0.3 && count / seconds >= 0.2), forced.sum / seconds,
                  fmt::format("Very large arrays forced {}", say_count(count, "collection")));
  finding.period = jvm.episode(period);
  finding.evidence = {fmt::format("They were {} of the young collections, and paused the program for {}",
                                  say_percent(share), say_seconds(forced.sum))};
  const BusiestSite site = jvm.busiest_site(ProfileKind::kAlloc, period, [&](const Sample& row) {
    return row.subject != kNoId && jvm.samples.classes[row.subject].ends_with("[]");
  });
  finding.culprit = site.code;
  if (!site.code.empty())
    finding.evidence.push_back(
        fmt::format("{} allocated {} of the bytes in arrays", site.code, say_percent(site.share)));
  finding.figures = {{"collections", count}, {"paused", forced.sum, Figure::Unit::kSeconds}};
  finding.advice = "Reuse or split arrays of half a G1 region or more" +
                   jvm.setup.advise(", or raise {}", JvmFlag::kRegionSize);
  finding.commands = {view_command(site.code.empty() ? "gc" : "allocation-by-site")};
  finding.profile = "alloc";
}

void check_gc_locker(const ExaminedJvm& jvm, Verdict& verdict) {
  const auto count = static_cast<double>(pauses_caused_by(jvm, "GCLocker").total().count);
  const double share = count / static_cast<double>(jvm[kGcPauses].total().count);
  if (count < 3 || share < 0.1) return;
  verdict.note(fmt::format("Native code delayed {} of the collections", say_percent(share)),
               "A JNI critical section, as in compression, holds collections up: pass it smaller arrays",
               "gc");
}

void check_starved_collector(const ExaminedJvm& jvm, Verdict& verdict) {
  const Tally real = jvm[kGcRealTime].total();
  const double cpu = jvm[kGcUserTime].total().sum + jvm[kGcSystemTime].total().sum;
  // The CPU's time is counted in steps of 10 ms.
  if (real.count < 5 || real.sum < 0.5 || cpu > real.sum / 2) return;
  const double share = (real.sum - cpu) / jvm.time.seconds();
  Finding& finding = verdict.add(severity_if(share >= 0.1), std::min(share, 0.1),
                                 "Collections waited for a CPU or for memory");
  finding.evidence = {
      fmt::format("Their pauses took {} but used only {} of CPU", say_seconds(real.sum), say_seconds(cpu))};
  finding.figures = {{"paused", real.sum, Figure::Unit::kSeconds}, {"cpu", cpu, Figure::Unit::kSeconds}};
  finding.advice = "Look for a CPU quota, busy neighbours, swapping, or a GC log on a slow disk";
  finding.commands = {view_command("gc-cpu-time")};
  finding.possible_causes = {"cpu-throttling", "cpu-starvation", "low-memory"};
}

void check_churn(const ExaminedJvm& jvm, Verdict& verdict) {
  const Tally after = heap_after_gc(jvm).total();
  const Tally before = jvm[kHeapUsed].series_of("Before GC").total();
  const double rate = (before.mean() - after.mean()) * static_cast<double>(after.count) / jvm.time.seconds();
  constexpr double kLeastBytesPerSecond = 100 << 20;
  if (after.count < 5 || rate < std::max(10 * live_set(jvm), kLeastBytesPerSecond)) return;
  Finding& finding = verdict.note(fmt::format("The program makes {} of garbage a second", say_bytes(rate)),
                                  "Less garbage means fewer collections and better use of the CPU's caches",
                                  "allocation-by-site");
  finding.evidence = {fmt::format("Only about {} stays in the heap", say_bytes(live_set(jvm)))};
  finding.figures = {{"freed", rate, Figure::Unit::kBytesPerSecond},
                     {"live", live_set(jvm), Figure::Unit::kBytes}};
  finding.profile = "alloc";
}

}  // namespace

std::vector<Rule> collector_rules() {
  return {
      {"gc-pressure", check_paused_time, {&kGcPauses}},
      {"gc-pressure", check_long_pause, {&kLongestGcPauses}},
      {"gc-pressure", check_full_collections, {&kGcPauses, &kPausePhases}},
      {"gc-pressure", check_full_heap, {&kHeapUsed}},
      {"gc-pressure", check_allocation_stalls, {&kGcPauses, &kAllocationStalls}},
      {"gc-pressure", check_pause_goal, {&kGcPauses, &kPauseGoals}},
      {"gc-pressure", check_failed_collections, {&kGcPauses, &kEvacuationFailures, &kConcurrentFailures}},
      {"explicit-gc", check_explicit_gc, {&kGcPauses, &kSystemGcCalls}},
      {"heap-inspection", check_heap_inspection, {&kGcPauses}},
      {"humongous-allocation", check_humongous, {&kGcPauses}},
      {"gc-locker", check_gc_locker, {&kGcPauses}},
      {"starved-gc", check_starved_collector, {&kGcRealTime, &kGcUserTime, &kGcSystemTime}},
      {"allocation-churn", check_churn, {&kHeapUsed}},
  };
}

}  // namespace jfr

// Whether the JVM gets the CPU that it wants.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "views/diagnosis/rules/rule.h"

namespace jfr {
namespace {

constexpr Probe kElapsedSlices{"ContainerCPUThrottling", "cpuElapsedSlices", "", Probe::kSeries};
constexpr Probe kThrottledSlices{"ContainerCPUThrottling", "cpuThrottledSlices", "", Probe::kSeries};
constexpr Probe kMachineLoad{"CPULoad", "machineTotal", "", Probe::kSeries};
constexpr Probe kHostProcesses{"SystemProcess", "", "pid"};
constexpr Probe kContextSwitches{"ThreadContextSwitchRate", "switchRate"};

double busy_cpus(const ExaminedJvm& jvm, Period period) { return cores_used(jvm.probed, period).value_or(0); }

void check_throttling(const ExaminedJvm& jvm, Verdict& verdict) {
  const Series elapsed = jvm[kElapsedSlices].series();
  const Series throttled = jvm[kThrottledSlices].series();
  if (elapsed.points().size() != throttled.points().size()) return;
  // The counters run from the container's start, which is all that a single reading can tell.
  const bool is_since_start = elapsed.points().size() == 1;
  double slices = elapsed.total().last;
  double stopped = throttled.total().last;
  Period period;
  if (!is_since_start) {
    Series lost;
    for (size_t i = 1; i < elapsed.points().size(); ++i) {
      const Tally &before = elapsed.points()[i - 1], &now = elapsed.points()[i];
      const double share = (throttled.points()[i].last - throttled.points()[i - 1].last) /
                           std::max(now.last - before.last, 1.0);
      lost.add(
          Tally::of(before.end, now.end, std::clamp(share, 0.0, 1.0) * seconds_between(before.end, now.end)));
    }
    period = jvm.worst_stretch_in_service(lost, 0.05).period;
    const Period readings{saturate_nanos(WideNanos{period.start} - kNanosPerSecond / 4),
                          saturate_nanos(WideNanos{period.end} + 1)};
    const auto rise = [&](const Series& counter) {
      return counter.during(readings).total().last - counter.during(readings).total().first;
    };
    slices = rise(elapsed);
    stopped = rise(throttled);
  }
  const double share = slices >= 20 ? stopped / slices : 0;
  if (share < 0.05) return;
  Finding& finding = verdict.add(
      severity_if(share >= 0.25, share >= 0.6 && !is_since_start), share,
      fmt::format("A CPU quota stopped the JVM in {} of the scheduler's periods", say_percent(share)));
  finding.evidence = {fmt::format("{} of {} were cut short{}", say_number(stopped),
                                  say_count(slices, "period"),
                                  is_since_start ? " since the container started" : "")};
  if (is_since_start) finding.confidence = Confidence::kMedium;
  // The first reading comes a whole interval after the start.
  if (!is_since_start && (period.start > elapsed.points().front().end || period.end < elapsed.total().end))
    finding.period = jvm.episode(period);
  if (const double quota = cpu_limit(jvm.probed).quota; quota > 0)
    finding.evidence.push_back(fmt::format("The quota is {:.3g} {}", quota, quota == 1 ? "CPU" : "CPUs"));
  finding.figures = {{"throttled_share", share, Figure::Unit::kFraction}};
  finding.advice = "Raise or remove the container's CPU limit, or run fewer threads at once";
  finding.commands = {{{"view", "container-cpu-throttling"}}};
  finding.possible_causes = {"cpu-spike"};
}

// Throttling is recorded only every half minute, so a short recording has just the load to go by.
void check_load_at_quota(const ExaminedJvm& jvm, Verdict& verdict) {
  const double quota = cpu_limit(jvm.probed).quota;
  const Period warm{.start = jvm.warm_nanos};
  if (!jvm[kElapsedSlices].empty() || quota <= 0 || !cpu_limit(jvm.probed).is_below_host ||
      jvm.after_start_up(kUserShare).total().count < 5)
    return;
  const double share = busy_cpus(jvm, warm) / quota;
  if (share < 0.9) return;
  Finding& finding = verdict.add(Severity::kWarning, 0.5, "The JVM uses all of its CPU quota");
  finding.confidence = Confidence::kMedium;
  finding.evidence = {
      fmt::format("It uses {:.2g} CPUs, and the quota is {:.2g}", busy_cpus(jvm, warm), quota)};
  finding.advice = "Raise or remove the container's CPU limit";
  finding.commands = {{{"view", "cpu-load"}}};
}

void check_busy_host(const ExaminedJvm& jvm, Verdict& verdict) {
  const Series machine = jvm[kMachineLoad].series();
  const Series user = jvm[kUserShare].series();
  const Series system = jvm[kSystemShare].series();
  if (user.points().size() != machine.points().size() || system.points().size() != machine.points().size())
    return;
  Series crowded;
  for (size_t i = 1; i < machine.points().size(); ++i) {
    const Tally& all = machine.points()[i];
    const int64_t before = machine.points()[i - 1].end;
    const double others = all.mean() - user.points()[i].mean() - system.points()[i].mean();
    // A long silence is a gap between recordings.
    if (all.mean() >= 0.9 && others >= 0.4 && seconds_between(before, all.begin) < 120)
      crowded.add(Tally::of(before, all.end, seconds_between(before, all.end)));
  }
  const Stretch worst = worst_stretch(crowded, 0.5);
  if (worst.lost.count < 3) return;
  const Period readings{saturate_nanos(WideNanos{worst.period.start} + 1),
                        saturate_nanos(WideNanos{worst.period.end} + 1)};
  const double own = user.during(readings).total().mean() + system.during(readings).total().mean();
  const double others = machine.during(readings).total().mean() - own;
  const bool wants_cpu = cores_used(jvm.probed, readings).value_or(own) >= 0.01;
  const bool is_long = worst.lost.sum >= std::clamp(jvm.time.seconds() / 5, 3.9, 30.0);
  // What the JVM lost by it is unknown, so anything that is measured ranks higher.
  Finding& finding =
      verdict.add(severity_if(wants_cpu && is_long), others / 100,
                  fmt::format("Other processes used {} of the machine's CPU", say_percent(others)));
  finding.period = jvm.episode(worst.period);
  finding.evidence = {fmt::format("The machine had no CPU to spare for {}, and the JVM got {}",
                                  say_seconds(worst.lost.sum), say_percent(own))};
  finding.figures = {{"others", others, Figure::Unit::kFraction}, {"jvm", own, Figure::Unit::kFraction}};
  finding.advice =
      "Threads queue for a CPU and all times are stretched: move the JVM or its neighbours, or reserve CPUs "
      "for it";
  finding.commands = {view_command("cpu-load-samples")};
}

void check_saturation(const ExaminedJvm& jvm, Verdict& verdict) {
  const double cpus = jvm.cpus();
  const double busy = busy_cpus(jvm, {.start = jvm.warm_nanos});
  if (jvm.after_start_up(kUserShare).total().count < 5 || cpus <= 0 || busy < 0.9 * cpus) return;
  Finding& finding =
      verdict.note("The JVM keeps all of its CPUs busy",
                   "That suits a batch job, but a service needs more CPUs or less work", "hot-methods");
  finding.evidence = {
      fmt::format("It uses {:.1f} of {:.4g} {}", std::min(busy, cpus), cpus, cpus == 1 ? "CPU" : "CPUs")};
  finding.profile = "cpu";
}

void check_unsampled_cpu(const ExaminedJvm& jvm, Verdict& verdict) {
  const Profile& profile = jvm.samples[ProfileKind::kCpu];
  const Period warm{.start = jvm.warm_nanos};
  const Tally load = jvm.after_start_up(kUserShare).total();
  // The JDK samples at most five threads at a time.
  const double busy = std::min(busy_cpus(jvm, warm), 5.0);
  if (load.count < 5 || busy < 0.5 || profile.unit != WeightUnit::kSamples || profile.period_nanos <= 0)
    return;
  double sampled = 0;
  for (const Sample& row : jvm.rows(ProfileKind::kCpu, warm))
    sampled += static_cast<double>(row.weight.total);
  const double share = sampled * static_cast<double>(profile.period_nanos) / 1e9 /
                       (busy * seconds_between(load.begin, load.end));
  if (!(share < 0.25)) return;
  verdict.note(
      fmt::format("The CPU samples explain only {} of the CPU that the JVM used", say_percent(share)),
      "The rest is native code, the kernel, the collector or the compiler. jdk.CPUTimeSample (JDK 25) sees "
      "native code",
      "thread-cpu-load");
}

void check_parallelism(const ExaminedJvm& jvm, Verdict& verdict) {
  const double busy = busy_cpus(jvm, {.start = jvm.warm_nanos});
  if (jvm.cpus() < 4 || busy < 0.8 || busy > jvm.cpus() / 2) return;
  std::map<uint32_t, double> threads;
  double all = 0;
  for (const Sample& row : jvm.rows(ProfileKind::kCpu)) {
    threads[row.thread] += static_cast<double>(row.weight.events);
    all += static_cast<double>(row.weight.events);
  }
  for (const auto& [thread, count] : threads) {
    if (all < 100 || count < 0.8 * all) continue;
    verdict.note(
        fmt::format("The thread {} does {} of the work, while the JVM has {}",
                    jvm.samples.threads[thread].name, say_percent(count / all), say_count(jvm.cpus(), "CPU")),
        "If that thread limits the program, divide its work", "thread-cpu-load");
  }
}

void check_context_switches(const ExaminedJvm& jvm, Verdict& verdict) {
  const double rate = jvm[kContextSwitches].total().mean();
  if (rate < 10'000) return;
  int64_t blocks = 0;
  for (const Sample& row : jvm.rows(ProfileKind::kWait))
    blocks += is_contention(row.activity) ? row.weight.events : 0;
  if (blocks < 50) return;
  verdict.note(fmt::format("The machine switches threads {} times a second while threads contend for locks",
                           say_number(rate)),
               "Contention that is too short to be recorded may cost more than the waits show",
               "locks-by-site");
}

void check_crowded_host(const ExaminedJvm& jvm, Verdict& verdict) {
  const std::vector<Readings::Group> all = jvm[kHostProcesses].ranked();
  const int64_t last = jvm[kHostProcesses].total().end;
  const auto count = std::count_if(all.begin(), all.end(),
                                   [&](const auto& one) { return seconds_between(one.total.end, last) < 1; });
  if (count < 150) return;
  verdict.note(fmt::format("The host runs {}", say_count(static_cast<double>(count), "process")),
               "They may compete with the JVM for CPU and memory", "system-processes");
}

}  // namespace

std::vector<Rule> cpu_rules() {
  return {
      {"cpu-throttling", check_throttling, {&kElapsedSlices, &kThrottledSlices}},
      {"cpu-throttling", check_load_at_quota, {&kUserShare}},
      {"cpu-starvation", check_busy_host, {&kMachineLoad}},
      {"cpu-saturation", check_saturation, {&kUserShare}},
      {"unsampled-cpu", check_unsampled_cpu, {&kUserShare}},
      {"low-parallelism", check_parallelism, {&kUserShare}},
      {"context-switches", check_context_switches, {&kContextSwitches}},
      {"crowded-host", check_crowded_host, {&kHostProcesses}},
  };
}

}  // namespace jfr

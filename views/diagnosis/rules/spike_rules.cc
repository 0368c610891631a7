// Stretches with far more CPU time, allocation or exceptions than usual, or slower events of the application.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "libformat/model/stable_names.h"
#include "views/diagnosis/evidence/episodes.h"
#include "views/diagnosis/evidence/heap.h"
#include "views/diagnosis/rules/rule.h"
#include "views/samples/blame.h"

namespace jfr {
namespace {

constexpr Probe kApplicationEvents{Probe::kApplicationEvents, "duration", "", Probe::kSeries};

struct Spike {
  Episode episode;  // Of the site.
  Episode whole;    // Of all sites, in the same period.
  std::vector<Sample> rows;
};

// A site that rises while the whole stays level is just the next phase of a job.
std::optional<Spike> find_spike(const ExaminedJvm& jvm, ProfileKind kind, double amount_per_weight,
                                double least_excess) {
  constexpr size_t kMostSites = 200;
  constexpr int64_t kLeastSamples = 25;
  constexpr double kLeastSeconds = 1.5;
  // The search needs only half seconds and the charged frame, for which one stack can stand.
  std::vector<StackId> examples(jvm.samples.stacks.frames().size() + 1, kNoId);
  SampleRows coarse(std::max(jvm.samples[kind].resolution, kStepOfRules));
  for (const Sample& row : jvm.samples[kind].rows) {
    const FrameId frame = charged_frame(jvm.samples, row);
    StackId& example = examples[frame == kNoId ? examples.size() - 1 : frame];
    if (example == kNoId) example = row.stack;
    coarse.add({.time = row.time, .weight = in_nanoseconds(row).weight, .stack = example});
  }
  const std::vector<Sample>& rows = coarse.rows();
  const Timeline empty(jvm, jvm.samples[kind].resolution);
  Timeline whole = empty;
  whole.add(rows, amount_per_weight);
  std::optional<Spike> best;
  const auto consider = [&](std::span<const Sample> of_site, double least_rise) {
    Timeline timeline = empty;
    timeline.add(of_site, amount_per_weight);
    const std::optional<Episode> episode = timeline.find_episode(least_excess, 4);
    if (!episode || episode->seconds < kLeastSeconds || episode->share_of_time > 0.6) return;
    Spike spike{*episode, whole.measure(episode->period)};
    if (spike.whole.rate() < least_rise * spike.whole.usual_rate ||
        spike.whole.excess_rate() < episode->excess_rate() / 2)
      return;
    Weight weight;
    for (const Sample& row : of_site) {
      if (episode->period.overlaps(row.time, row.time)) weight += spike.rows.emplace_back(row).weight;
    }
    const auto excess = [](const Spike& each) { return each.episode.excess_rate() * each.episode.seconds; };
    if (weight.events >= kLeastSamples && (!best || excess(spike) > excess(*best))) best = std::move(spike);
  };
  for (const Site& site : split_by_site(jvm.samples, rows, kMostSites)) {
    if (site.weight.events >= kLeastSamples) consider(site.rows, 1.5);
  }
  if (!best) consider(rows, 4);
  if (!best) return best;
  std::set<FrameId> frames;
  for (const Sample& row : best->rows) frames.insert(charged_frame(jvm.samples, row));
  best->rows = jvm.rows(kind, best->episode.period);
  std::erase_if(best->rows,
                [&](const Sample& row) { return !frames.contains(charged_frame(jvm.samples, row)); });
  if (best->rows.empty()) best.reset();
  return best;
}

// Allocating a gigabyte takes a good part of a second, so beyond that rate it is the work and not a
// by-product.
bool is_mostly_allocating(const ExaminedJvm& jvm, Period period) {
  const auto sum = [&](ProfileKind kind) {
    Weight weight;
    for (const Sample& row : jvm.rows(kind, period)) weight += row.weight;
    return weight;
  };
  return sum(ProfileKind::kAlloc).total > sum(ProfileKind::kCpu).nanos;
}

// Whether one thread, which is main or was at work before or after too, merely went on to another part of its
// job, and no other thread lost by it.
bool is_harmless_phase(const ExaminedJvm& jvm, const Spike& spike, const BusiestPool& pool) {
  const Period period = spike.episode.period;
  const double paused = jvm[kGcPauses].series().during(period).total().sum;
  if (pool.size != 1 || pool.glob.empty() || paused >= 0.15 * spike.episode.seconds) return false;
  Timeline own(jvm, jvm.samples[ProfileKind::kCpu].resolution);
  Timeline others = own;
  for (const ProfileKind kind : {ProfileKind::kCpu, ProfileKind::kWait}) {
    for (const Sample& row : jvm.rows(kind)) {
      const bool is_own = jvm.samples.threads[row.thread].name == pool.name;
      const Sample timed = in_nanoseconds(row);
      if (is_own || kind == ProfileKind::kCpu) (is_own ? own : others).add({&timed, 1}, 1e-9);
    }
  }
  const double usual = own.measure(period).usual_rate;
  const double of_others = others.measure(period).usual_rate;
  const bool are_others_at_work = of_others > std::max(usual / 4, 0.005);
  if (are_others_at_work && jvm.cpus() > 0 && jvm.cpus() < 1 + of_others) return false;
  return pool.name == "main" || usual >= 0.25 || !are_others_at_work;
}

// Fills in all but the first line of evidence.
Finding& add_spike(const ExaminedJvm& jvm, Verdict& verdict, const Spike& spike, ProfileKind kind,
                   Finding finding) {
  const Blame blame = blame_own_code(jvm.samples, spike.rows, 1).front();
  const BusiestPool pool = busiest_pool(jvm.samples, spike.rows);
  Weight all;
  for (const Sample& row : jvm.rows(kind, spike.episode.period)) all += row.weight;
  const double share = static_cast<double>(blame.weight) / static_cast<double>(all.total);
  if (blame.code != kNoStackLabel) finding.culprit = blame.code;
  finding.evidence.push_back(fmt::format("{} of it was at {}{}, on {}", say_percent(share),
                                         without_package(blame.code),
                                         blame.what.empty() ? "" : " (" + blame.what + ')', pool.text()));
  if (spike.episode.recurrence >= 2) {
    finding.severity = Severity::kInfo;
    finding.evidence.emplace_back("Such bursts recur, as those of a scheduled job do");
  } else if (is_harmless_phase(jvm, spike, pool)) {
    finding.severity = Severity::kInfo;
    finding.evidence.emplace_back("One thread changed its work and nothing else suffered, as in a batch job");
  }
  // The finding on the lock then tells what its holder was doing.
  std::vector<Sample> blocked = jvm.rows(ProfileKind::kWait);
  std::erase_if(blocked, [](const Sample& row) { return !is_contention(row.activity); });
  Timeline waits(jvm, jvm.samples[ProfileKind::kWait].resolution);
  waits.add(blocked, 1e-9);
  const Episode stall = waits.measure(spike.episode.period);
  if (pool.threads == 1 && stall.rate() >= 2 && stall.rate() >= 4 * stall.usual_rate)
    finding.severity = Severity::kInfo;
  if (share < 0.4) finding.confidence = Confidence::kMedium;
  finding.period = spike.episode.period;
  finding.threads = pool.glob;
  finding.profile = describe(kind).name;
  finding.commands = {flame_graph_command(finding.profile)};
  return verdict.findings.emplace_back(std::move(finding));
}

void check_cpu_spike(const ExaminedJvm& jvm, Verdict& verdict) {
  constexpr double kLeastThreads = 0.3;
  constexpr double kLeastCpuSeconds = 2.5;
  const Profile& profile = jvm.samples[ProfileKind::kCpu];
  if (profile.source == nullptr && !jvm.settings.was_on("jdk.ExecutionSample"))
    verdict.needs = "jdk.ExecutionSample#enabled=true";
  const std::optional<Spike> spike = find_spike(jvm, ProfileKind::kCpu, 1e-9, kLeastThreads);
  if (!spike) return;
  const double share_of_cpus = spike->episode.excess_rate() / std::max(jvm.cpus(), 1.0);
  Finding& finding = add_spike(
      jvm, verdict, *spike, ProfileKind::kCpu,
      {.severity = severity_if(spike->episode.excess_rate() * spike->episode.seconds >= kLeastCpuSeconds,
                               share_of_cpus >= 0.9 && jvm.cpus() > 0),
       .harm = 0.7 * std::min(share_of_cpus, 1.0),
       .title = "CPU use spiked",
       .evidence = {fmt::format("{:.2f} threads were running on average (usually {:.2f})",
                                spike->whole.rate(), spike->whole.usual_rate)},
       .figures = {{"running_threads", spike->whole.rate()},
                   {"usual_running_threads", spike->whole.usual_rate}},
       .advice = "Find what input or job reaches this code then, and make it cheaper or spread it out",
       .possible_causes = {"exception-storm"}});
  if (is_mostly_allocating(jvm, spike->episode.period))
    finding.possible_causes.emplace_back("allocation-spike");
}

void check_allocation_spike(const ExaminedJvm& jvm, Verdict& verdict) {
  constexpr double kLeastBytesPerSecond = 50e6;
  if (jvm.samples[ProfileKind::kAlloc].source == nullptr &&
      !jvm.settings.was_on("jdk.ObjectAllocationSample") &&
      !jvm.settings.was_on("jdk.ObjectAllocationInNewTLAB")) {
    verdict.needs = "settings=profile";
  }
  const std::optional<Spike> spike = find_spike(jvm, ProfileKind::kAlloc, 1, kLeastBytesPerSecond);
  if (!spike) return;
  const Episode& whole = spike->whole;
  Finding& finding =
      add_spike(jvm, verdict, *spike, ProfileKind::kAlloc,
                {.severity = severity_if(whole.excess_rate() >= 2 * kLeastBytesPerSecond &&
                                         whole.rate() >= 3 * whole.usual_rate),
                 .harm = 0.4 * std::min(whole.excess_rate() / 2e9, 1.0),
                 .title = "Allocation spiked",
                 .evidence = {fmt::format("About {}/s were allocated (usually {}/s)", say_bytes(whole.rate()),
                                          say_bytes(whole.usual_rate))},
                 .figures = {{"allocation_rate", whole.rate(), Figure::Unit::kBytesPerSecond},
                             {"usual_allocation_rate", whole.usual_rate, Figure::Unit::kBytesPerSecond}},
                 .advice = "Stream or page the data there, or reuse its buffers",
                 .possible_causes = {"exception-storm"}});
  if (!is_mostly_allocating(jvm, whole.period)) finding.possible_causes.emplace_back("cpu-spike");
}

// Where exceptions are not recorded, the samples that caught one being made tell where it was.
BusiestSite find_thrower(const ExaminedJvm& jvm, Period period, double thrown) {
  const SampleSource* source = jvm.samples[ProfileKind::kExceptions].source;
  Weight recorded;
  for (const Sample& row : jvm.rows(ProfileKind::kExceptions, period)) recorded += row.weight;
  // Errors alone say little of all exceptions, unless they are most of them. The JVM counts each twice.
  if (source != nullptr && (source->caveat.empty() || 4 * static_cast<double>(recorded.total) >= thrown))
    return jvm.busiest_site(ProfileKind::kExceptions, period);
  const auto makes_exception = [&](const Sample& row) {
    const auto is_exception = [](std::string_view type) {
      return type.ends_with("Exception") || type.ends_with("Error") || type.ends_with("Throwable");
    };
    const std::span<const FrameId> frames = jvm.samples.stacks.frames_of(row.stack);
    return (row.subject != kNoId && is_exception(jvm.samples.classes[row.subject])) ||
           (!frames.empty() && is_exception(jvm.samples.stacks.function_of(frames[0]).class_name()));
  };
  for (const ProfileKind kind : {ProfileKind::kAlloc, ProfileKind::kCpu}) {
    if (BusiestSite site = jvm.busiest_site(kind, period, makes_exception); !site.code.empty())
      return {site.code, "", site.share};
  }
  return {};
}

void check_exception_storm(const ExaminedJvm& jvm, Verdict& verdict) {
  constexpr double kLeastBurstRate = 100;
  constexpr double kLeastBurst = 500;
  constexpr double kNotableRate = 1000;
  constexpr double kHarmfulRate = 5000;
  Timeline timeline(jvm, jvm.samples[ProfileKind::kExceptions].resolution);
  const Series counter = jvm[kThrowables].series();
  const std::span<const Tally> counts = counter.points();
  for (size_t i = 1; i < counts.size(); ++i)
    timeline.add(counts[i - 1].end, counts[i].end, std::max(counts[i].last - counts[i - 1].last, 0.0));
  if (counts.size() < 2) {
    const std::vector<Sample> rows = jvm.rows(ProfileKind::kExceptions);
    Weight recorded;
    for (const Sample& row : rows) recorded += row.weight;
    timeline.add(rows, std::max(exceptions_counted(jvm.probed) /
                                    std::max<double>(static_cast<double>(recorded.total), 1),
                                1.0));
  }

  std::optional<Episode> burst = timeline.find_episode(kLeastBurstRate, 10);
  if (burst && burst->amount < kLeastBurst) burst.reset();
  const Episode episode = burst.value_or(timeline.measure());
  if (!burst && (episode.rate() < kNotableRate || episode.seconds < 1)) return;
  const bool is_brief = episode.seconds < 2 && episode.rate() < kHarmfulRate;
  Finding& finding = verdict.add(severity_if(burst ? !is_brief : episode.rate() >= kHarmfulRate),
                                 0.1 + 0.4 * std::min(episode.rate() / 1e5, 1.0),
                                 burst ? "A storm of exceptions" : "Exceptions are thrown at a high rate");
  finding.evidence = {fmt::format("{} were thrown, {} a second{}", say_number(episode.amount),
                                  say_number(episode.rate()),
                                  burst ? fmt::format(" (usually {})", say_number(episode.usual_rate)) : "")};
  finding.figures = {{"exceptions", episode.amount},
                     {"exception_rate", episode.rate(), Figure::Unit::kPerSecond}};
  if (burst) finding.period = burst->period;
  const BusiestSite site = find_thrower(jvm, episode.period, episode.amount);
  finding.culprit = site.code;
  if (!site.code.empty()) {
    finding.evidence.push_back(fmt::format("{} of those sampled were at {}{}", say_percent(site.share),
                                           without_package(site.code),
                                           site.what.empty() ? "" : " (" + site.what + ')'));
  }
  const bool has_stacks = !site.what.empty();
  finding.advice = has_stacks ? "Mend what fails there, or test for it without an exception"
                              : "To see each one's class and stack, record with " +
                                    jvm.setup.recording_option("jdk.JavaExceptionThrow#enabled=true");
  finding.profile = has_stacks ? "exceptions" : "";
  finding.commands = {has_stacks ? flame_graph_command("exceptions") : view_command("exception-count")};
}

void check_application_events(const ExaminedJvm& jvm, Verdict& verdict) {
  constexpr double kLeastEvents = 3;
  constexpr double kFactor = 4;
  const Readings& readings = jvm[kApplicationEvents];
  for (const Readings::Group& type : readings.ranked()) {
    Timeline seconds(jvm, 0);
    Timeline events = seconds;
    const Series series = readings.series_of(type.key[0]);
    for (const Tally& point : series.points()) {
      seconds.add(point.begin, point.end, point.sum);
      events.add(point.begin, point.begin, static_cast<double>(point.count));
    }
    // Time spent in the events also rises with their number, so it takes slower ones.
    const std::optional<Episode> episode = seconds.find_episode(0.5, 1.2);
    if (!episode || type.key[0].empty()) continue;
    const Episode count = events.measure(episode->period);
    if (count.amount < kLeastEvents || count.usual_rate * count.seconds < 5 * kLeastEvents) continue;
    const double mean = episode->amount / count.amount;
    const double usual = episode->usual_rate / count.usual_rate;
    if (mean < kFactor * usual || mean < 0.02) continue;
    Finding& finding = verdict.add(severity_if(episode->seconds >= 2 && episode->recurrence < 2), 0.05,
                                   fmt::format("{} events were slow", type.key[0]));
    finding.period = episode->period;
    finding.evidence = {fmt::format("{} took {} on average (usually {})", say_number(count.amount),
                                    say_seconds(mean), say_seconds(usual))};
    finding.figures = {{"mean_duration", mean, Figure::Unit::kSeconds},
                       {"usual_mean_duration", usual, Figure::Unit::kSeconds}};
    finding.advice = "See what their threads were waiting for or running then";
    finding.commands = {view_command("custom-events")};
    finding.possible_causes = {"deadlock",       "stuck-threads",  "lock-contention", "pool-starvation",
                               "slow-io",        "slow-task",      "gc-pressure",     "explicit-gc",
                               "slow-safepoint", "cpu-spike",      "exception-storm", "allocation-spike",
                               "cpu-throttling", "cpu-starvation", "sleeping-threads"};
  }
}

}  // namespace

std::vector<Rule> spike_rules() {
  return {{"cpu-spike", check_cpu_spike},
          {"allocation-spike", check_allocation_spike},
          {"exception-storm", check_exception_storm},
          {"slow-operations", check_application_events, {nullptr, &kApplicationEvents}}};
}

}  // namespace jfr

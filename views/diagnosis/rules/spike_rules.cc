// Stretches with far more CPU time, allocation or exceptions than usual, or slower events of the application.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "libformat/model/stable_names.h"
#include "views/analysis/samples/blame.h"
#include "views/analysis/samples/sample_request.h"
#include "views/diagnosis/evidence/heap.h"
#include "views/diagnosis/evidence/sites.h"
#include "views/diagnosis/ledger/work_kinds.h"
#include "views/diagnosis/requests/request_log.h"
#include "views/diagnosis/requests/slow_requests.h"
#include "views/diagnosis/rules/rule.h"

namespace jfr::diagnosis {
namespace {

constexpr Probe kApplicationEvents{Probe::kApplicationEvents, "duration", "", Probe::kSeries};
constexpr Probe kUserTime{"CPULoad", "jvmUser", "", Probe::kRates};
constexpr Probe kSystemTime{"CPULoad", "jvmSystem", "", Probe::kRates};
constexpr Probe kCompilerTime{"CompilerStatistics", "totalTimeSpent", "", Probe::kRises};
constexpr Probe kThrown{"ExceptionStatistics", "throwables", "", Probe::kRises};

// Whether the episode is just more load. That is so if the methods that make up half of the episode also have
// a quarter of the profile at other times, and the threads still went idle about as often.
bool is_more_of_the_same(const ExaminedJvm& jvm, const Accounts& accounts, Period period) {
  // The first moments of a large burst, and its last, can outweigh all the rest of the recording.
  const Period with_edges{saturate_nanos(WideNanos{period.start} - kNanosPerSecond),
                          saturate_nanos(WideNanos{period.end} + kNanosPerSecond)};
  const double inside = amount_of(accounts, period);
  const double outside = amount_of(accounts) - amount_of(accounts, with_edges);
  const std::vector<Accounts> methods =
      group_accounts(accounts, period, [&](const Account& account) { return jvm.ledger.method_of(account); });
  double top_inside = 0;
  double top_outside = 0;
  for (const Accounts& method : methods) {
    if (top_inside >= inside / 2) break;
    top_inside += amount_of(method, period);
    top_outside += amount_of(method) - amount_of(method, with_edges);
  }
  if (methods.empty() || top_outside < outside / 4 || outside <= 0) return false;
  const BookedPool& pool = jvm.ledger.pools[methods.front().front()->pool];
  const double share_of_time = jvm.recorded_seconds(period) / jvm.time.seconds();
  return count_of(pool.rests, period) >= 0.8 * share_of_time * count_of(pool.rests);
}

// Allocating a gigabyte takes a good part of a CPU second. So above 1 GB for each CPU second, the threads do
// little but allocate.
bool is_mostly_allocating(const ExaminedJvm& jvm, Period period) {
  return jvm.ledger.allocated_bytes.sum_in(period) > 1e9 * jvm.ledger.running_seconds.sum_in(period);
}

void tell_where(const ExaminedJvm& jvm, const Accounts& accounts, model::ProfileKind kind, Finding& finding) {
  const Site site = jvm.ledger.busiest_site(accounts, finding.period.value_or(Period()));
  if (site.code.empty()) return;
  const Account& typical = *site.accounts.front();
  const BookedPool& pool = jvm.ledger.pools[typical.pool];
  const std::string what = analysis::describe_sample(jvm.samples, typical.row);
  const bool is_itself =
      what.starts_with("in ") && model::without_package(site.code).starts_with(what.substr(3));
  finding.evidence.push_back(fmt::format("{} of it was at {}{}, on {}", say_percent(site.share),
                                         model::without_package(site.code),
                                         what.empty() || is_itself ? "" : " (" + what + ')', pool.text()));
  finding.culprit = site.code;
  finding.threads = pool.glob;
  finding.profile = model::describe(kind).name;
  finding.commands = {flame_graph_command(finding.profile)};
}

// The process's CPU time, minus that of the JIT and of GC pauses. Unlike samples, it includes native code and
// the JVM's own.
Series cpu_of_process(const ExaminedJvm& jvm) {
  const Series compiling = jvm[kCompilerTime].series();
  const Series pauses = jvm[kGcPauses].series();
  Series shares = jvm[kUserTime].series();
  shares.add(jvm[kSystemTime].series());
  Series seconds;
  for (Tally point : shares.points()) {
    const Period period{point.begin, point.end};
    point.sum = std::max(
        point.sum * host_cpus(jvm.probed) - compiling.sum_in(period) - pauses.sum_in(period) * jvm.cpus(),
        0.0);
    seconds.add(point);
  }
  return seconds;
}

// In a batch job, a rise in CPU use is only its next phase, so it is a minor finding there.
void check_cpu_spike(const ExaminedJvm& jvm, Verdict& verdict) {
  if (jvm.ledger.running.empty() && !jvm.settings.was_on("jdk.ExecutionSample"))
    verdict.needs = "jdk.ExecutionSample#enabled=true";
  Loss loss = weigh_cpu(jvm, jvm.ledger.running_seconds, Counts::kInEpisodes);
  bool is_unsampled = false;
  if (!loss.impact.warns()) {
    const Series process = cpu_of_process(jvm);
    Loss of_process = weigh_cpu(jvm, process, Counts::kInEpisodes);
    is_unsampled = of_process.lost.threads >= 0.6 &&
                   jvm.ledger.running_seconds.sum_in(of_process.period) < of_process.seconds / 2;
    if (is_unsampled) loss = std::move(of_process);
  }
  if (loss.is_steady() || !is_notable(loss)) return;
  const bool is_load = !is_unsampled && is_more_of_the_same(jvm, jvm.ledger.running, loss.period);
  Finding& finding = verdict.add(loss, is_load ? "CPU use rose with the load" : "CPU use spiked");
  // Recurring episodes of about one extra CPU are a scheduled job, as long as the JVM has CPUs to spare.
  const bool is_job = loss.episodes.all.size() > 1 &&
                      loss.episodes.excess(loss.episodes.worst()) < 1.3 * loss.episodes.worst().seconds() &&
                      loss.lost.share_of_capacity == 0;
  if (is_load || is_job || !jvm.serves) finding.impact = {};
  const double cores = loss.episodes.worst().rate();
  finding.evidence = {fmt::format("The program used {:.2f} CPUs on average (usually {:.2f})", cores,
                                  loss.episodes.usual_rate)};
  finding.figures = {{"running_threads", cores}, {"usual_running_threads", loss.episodes.usual_rate}};
  finding.advice =
      "Find which input or job runs this code at that time, and make it cheaper or spread it out";
  if (!is_unsampled) return tell_where(jvm, jvm.ledger.running, model::ProfileKind::kCpu, finding);
  finding.evidence.emplace_back(
      "Samples of Java code explain little of that, so it was used in native code or by the JVM itself");
  Accounts work;
  for (const BookedPool& pool : jvm.ledger.pools)
    std::ranges::copy_if(pool.work, std::back_inserter(work), [](const Account* account) {
      return account->state == ThreadState::kRunning || account->state == ThreadState::kNative;
    });
  finding.commands = {view_command("thread-cpu-load")};
  tell_where(jvm, work, model::ProfileKind::kWall, finding);
}

void check_allocation_spike(const ExaminedJvm& jvm, Verdict& verdict) {
  constexpr double kLeastBytesPerSecond = 100e6;
  constexpr double kLeastSeconds = 2;
  if (jvm.ledger.allocations.empty() && !jvm.settings.was_on("jdk.ObjectAllocationSample") &&
      !jvm.settings.was_on("jdk.ObjectAllocationInNewTLAB"))
    verdict.needs = "settings=profile";
  const Episodes episodes = episodes_in_service(jvm, jvm.ledger.allocated_bytes, kLeastBytesPerSecond);
  if (episodes.all.empty() || episodes.worst().seconds() < kLeastSeconds) return;
  const Episode& worst = episodes.worst();
  const bool is_harmful = jvm.serves && episodes.all.size() == 1 && is_mostly_allocating(jvm, worst.period) &&
                          !is_more_of_the_same(jvm, jvm.ledger.allocations, worst.period);
  Finding& finding = verdict.add(is_harmful ? Impact::unmeasured() : Impact(), "Allocation spiked");
  finding.period = worst.period;
  finding.episodes = episodes.periods();
  finding.evidence = {fmt::format("About {}/s were allocated (usually {}/s)", say_bytes(worst.rate()),
                                  say_bytes(episodes.usual_rate))};
  finding.figures = {{"allocation_rate", worst.rate(), Figure::Unit::kBytesPerSecond},
                     {"usual_allocation_rate", episodes.usual_rate, Figure::Unit::kBytesPerSecond}};
  finding.advice = "Stream or page the data there, or reuse its buffers";
  tell_where(jvm, jvm.ledger.allocations, model::ProfileKind::kAlloc, finding);
}

// If exceptions are not recorded, the site is taken from samples that fell inside an exception's constructor.
void name_thrower(const ExaminedJvm& jvm, double thrown, Finding& finding) {
  constexpr double kLeastSamples = 5;
  const Period period = finding.period.value_or(Period());
  const model::SampleSource* source =
      jvm.samples.source_in(jvm.process.index(), model::ProfileKind::kExceptions);
  // If only Errors were recorded, they are used only if they make up at least half of `thrown`, which counts
  // each Error twice.
  const bool are_recorded =
      (source != nullptr && source->caveat.empty()) || 4 * amount_of(jvm.ledger.exceptions, period) >= thrown;
  finding.advice = "Fix what fails there, or check for the condition instead of throwing";
  if (are_recorded && !jvm.ledger.exceptions.empty())
    return tell_where(jvm, jvm.ledger.exceptions, model::ProfileKind::kExceptions, finding);
  finding.advice = "To see each one's class and stack, record with " +
                   jvm.setup.recording_option("jdk.JavaExceptionThrow#enabled=true");
  finding.commands = {view_command("exception-count")};
  for (const Accounts* all : {&jvm.ledger.allocations, &jvm.ledger.running}) {
    const Accounts making =
        accounts_where(*all, [](const Account& account) { return (account.work & kMakesException) != 0; });
    const Site site = jvm.ledger.busiest_site(making, period);
    if (site.code.empty() || count_of(making, period) < kLeastSamples) continue;
    finding.culprit = site.code;
    finding.evidence.push_back(fmt::format("{} of the samples in exception constructors came from {}",
                                           say_percent(site.share), model::without_package(site.code)));
    return;
  }
}

// Many exceptions mean that something is failing. That harm is not lost time, so it gets a fixed impact.
void check_exception_storm(const ExaminedJvm& jvm, Verdict& verdict) {
  constexpr double kLeastBurstRate = 100;
  constexpr double kLeastBurstFactor = 10;
  constexpr double kNotableRate = 1000;
  constexpr double kHarmfulRate = 5000;
  Series thrown = jvm[kThrown].series();
  if (thrown.empty()) {
    const Series recorded = series_of(jvm.ledger.exceptions);
    const double factor = std::max(exceptions_counted(jvm.probed) / std::max(recorded.sum_in({}), 1.0), 1.0);
    for (Tally point : recorded.points()) {
      point.sum *= factor;
      thrown.add(point);
    }
  }
  const Episodes episodes = episodes_in_service(jvm, thrown, kLeastBurstRate);
  const bool is_burst = !episodes.all.empty() && episodes.worst().amount >= kNotableRate &&
                        episodes.worst().rate() >= kLeastBurstFactor * episodes.usual_rate;
  const Period period = is_burst ? episodes.worst().period : Period{.start = jvm.warm_nanos};
  const double count = thrown.sum_in(period);
  const double rate = count / std::max(jvm.recorded_seconds(period), 1.0);
  if (!is_burst && rate < kNotableRate) return;
  const bool is_harmful = rate >= kHarmfulRate || (jvm.serves && jvm.recorded_seconds(period) >=
                                                                     (is_burst ? 2 : kLeastSecondsToJudge));
  Finding& finding = verdict.add(is_harmful ? Impact::unmeasured() : Impact(),
                                 is_burst ? "A storm of exceptions" : "Exceptions are thrown at a high rate");
  finding.evidence = {
      fmt::format("{} were thrown{}, {} a second{}", say_number(count),
                  is_burst || jvm.warm_nanos == INT64_MIN ? "" : " after start-up", say_number(rate),
                  is_burst ? fmt::format(" (usually {})", say_number(episodes.usual_rate)) : "")};
  finding.figures = {{"exceptions", count}, {"exception_rate", rate, Figure::Unit::kPerSecond}};
  if (is_burst) {
    finding.period = period;
    finding.episodes = episodes.periods();
  }
  name_thrower(jvm, count, finding);
}

void tell_what_slow_ones_did(const ExaminedJvm& jvm, const std::string& type, Period period,
                             double usual_seconds, Finding& finding) {
  RequestSet slow;
  RequestSet others;
  for (const TimedRequest& request : jvm.requests->of_jvm(jvm.process.index())) {
    if (request.type == TimedRequest::kStretch || jvm.requests->types()[request.type].name != type) continue;
    const bool is_slow =
        period.overlaps(request.period.start, request.period.end) && request.seconds() >= 2 * usual_seconds;
    (is_slow ? slow : others).push_back(&request);
  }
  finding.advice = "Lower the thresholds of the wait events, to see what they waited for";
  if (slow.empty()) return;
  const SlowRequests compared = compare_requests(jvm.samples, slow, others);
  const RequestSite& site = compared.sites.front();
  finding.evidence.push_back(fmt::format("They spent {} of their time {}",
                                         say_percent(site.seconds / compared.slow.total_seconds),
                                         site.text()));
  if (site.state == ThreadState::kUnknown) return;
  finding.culprit = site.code;
  finding.advice = "Start there: it is where the slow events lost the most time compared with the others";
}

// The total time in the events also rises when there are merely more of them, so their mean duration must
// rise too.
void check_application_events(const ExaminedJvm& jvm, Verdict& verdict) {
  constexpr double kLeastEvents = 3;
  constexpr double kLeastFactor = 4;
  const Readings& readings = jvm[kApplicationEvents];
  for (const Readings::Group& type : readings.ranked()) {
    const Series series = readings.series_of(type.key[0]);
    const auto all_of_it = [&](Period period) { return series.sum_in(period); };
    const auto unknown = [](Period /*period*/) { return std::numeric_limits<double>::infinity(); };
    const Loss loss = weigh_loss(jvm, series, {all_of_it, unknown, 0.4}, Counts::kInEpisodes);
    if (!loss.impact.warns() || type.key[0].empty()) continue;
    const Tally during = series.during(loss.period).total();
    auto usual_count = static_cast<double>(type.total.count);
    double usual_sum = type.total.sum;
    for (const Episode& episode : loss.episodes.all) {
      const Tally part = series.during(episode.period).total();
      usual_count -= static_cast<double>(part.count);
      usual_sum -= part.sum;
    }
    if (static_cast<double>(during.count) < kLeastEvents || usual_count < 5 * kLeastEvents) continue;
    const double usual = usual_sum / usual_count;
    if (during.mean() < kLeastFactor * usual) continue;
    Finding& finding = verdict.add(loss, fmt::format("{} events were slow", type.key[0]));
    finding.evidence = {
        fmt::format("They took {} on average (usually {})", say_seconds(during.mean()), say_seconds(usual))};
    finding.figures = {{"mean_duration", during.mean(), Figure::Unit::kSeconds},
                       {"usual_mean_duration", usual, Figure::Unit::kSeconds}};
    tell_what_slow_ones_did(jvm, type.key[0], loss.period, usual, finding);
    finding.commands = {view_command("requests")};
  }
}

}  // namespace

std::vector<Rule> spike_rules() {
  using enum FindingKind;
  return {{kCpuSpike, check_cpu_spike, {nullptr, &kUserTime, &kSystemTime, &kCompilerTime}},
          {kAllocationSpike, check_allocation_spike},
          {kExceptionStorm, check_exception_storm, {nullptr, &kThrown}},
          {kSlowOperations, check_application_events, {nullptr, &kApplicationEvents}}};
}

}  // namespace jfr::diagnosis

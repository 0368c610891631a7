#include "views/diagnosis/evidence/examined_jvm.h"

#include <algorithm>
#include <cmath>

#include "views/diagnosis/evidence/heap.h"
#include "views/samples/blame.h"

namespace jfr {
namespace {

// The seconds into the recording until which collection after collection saw the heap fill, as with a cache
// that is loaded. 0 unless it then stayed at that level, and clear of its limit.
double seconds_filling_heap(const ExaminedJvm& jvm) {
  constexpr double kLongestLullSeconds = 6;
  constexpr double kLeastBytes = 32 << 20;
  const Series after = heap_after_gc(jvm);
  if (after.empty()) return 0;
  const double level = after.points().back().least;
  if (level - after.total().first < kLeastBytes || level > 0.85 * max_heap(jvm)) return 0;
  double seconds = 0;
  for (const Tally& point : after.points()) {
    const double at = seconds_between(jvm.time.begin_nanos(), point.end);
    if (at - seconds > kLongestLullSeconds || at > jvm.time.seconds() / 2) return 0;
    if (point.last >= 0.9 * level) return at;
    seconds = at;
  }
  return 0;
}

// The JVM's age when its program began. A recording from the command line starts just before main(), which on
// a slow machine is many seconds in. Otherwise this is unknown, and 0.
double seconds_of_boot(const ExaminedJvm& jvm) {
  constexpr double kLongestBoot = 60;
  const std::string arguments = jvm[kJvmArguments].latest(0);
  const size_t option = arguments.find("StartFlightRecording");
  if (option == arguments.npos || arguments.find("delay=", option) < arguments.find(' ', option)) return 0;
  const Tally starts = jvm[kRecordingStarts].total();
  const double age =
      jvm.age_at(starts.count > 0 ? truncate_to_long(starts.least * 1e9) : jvm.time.begin_nanos())
          .value_or(0);
  return age > 0 && age <= kLongestBoot ? age : 0;
}

// Start-up takes the program's first seconds, and goes on while it loads classes in earnest. So that a class
// leak or a short recording is not all start-up, it ends within the first half of the recording.
int64_t end_of_start_up(const ExaminedJvm& jvm) {
  constexpr double kLeastSeconds = 3;
  constexpr double kCalmClassesPerSecond = 50;
  constexpr double kCalmSeconds = 2;
  constexpr double kOldestFilling = 30;
  const int64_t begin = jvm.time.begin_nanos();
  const std::optional<double> age = jvm.age_at(begin);
  if (!age || *age > kLongestStartUpSeconds) return INT64_MIN;

  const double running = *age - seconds_of_boot(jvm);
  double seconds =
      std::max(kLeastSeconds - running, running < kOldestFilling ? seconds_filling_heap(jvm) : 0);
  const Series classes = jvm[kLoadedClasses].series();
  const std::span<const Tally> counts = classes.points();
  for (size_t i = 1; i < counts.size(); ++i) {
    const double at = seconds_between(begin, counts[i].end);
    const double elapsed = seconds_between(counts[i - 1].end, counts[i].end);
    if (counts[i].last - counts[i - 1].last > kCalmClassesPerSecond * elapsed) {
      seconds = std::max(seconds, at);
    } else if (at >= seconds + kCalmSeconds) {
      break;
    }
  }
  seconds = std::min({seconds, kLongestStartUpSeconds - *age, jvm.time.seconds() / 2});
  if (seconds <= 0) return INT64_MIN;
  const int64_t end = saturate_nanos(WideNanos{begin} + truncate_to_long(seconds * 1e9) + kStepOfRules - 1);
  return end - end % kStepOfRules;
}

}  // namespace

ExaminedJvm::ExaminedJvm(const ProbedJvm& probed_jvm, const RecordedSettings& recorded_settings,
                         const ThreadHistory& thread_history, const Samples& own_samples)
    : probed(probed_jvm),
      process(*probed.process),
      time(probed.time),
      own_code(*probed.own_code),
      settings(recorded_settings),
      dumps(thread_history),
      samples(own_samples),
      setup(setup_of(probed)) {
  warm_nanos = end_of_start_up(*this);
}

std::vector<Sample> ExaminedJvm::rows(ProfileKind kind, Period period) const {
  std::vector<Sample> own;
  own.reserve(samples[kind].rows.size());
  for (const Sample& exact : samples[kind].rows) {
    const Sample row = in_steps_of_rules(exact);
    if (period.overlaps(row.time, row.end())) own.push_back(row);
  }
  return own;
}

const std::vector<Sample>& ExaminedJvm::warm_sums(ProfileKind kind) const {
  const auto [sums, is_new] = warm_sums_.try_emplace(kind);
  if (is_new) {
    sums->second = sum_rows(samples, samples[kind].rows, {.thread = true, .subject = true, .activity = true},
                            [&](const Sample& row) { return row.end() >= warm_nanos; });
  }
  return sums->second;
}

BusiestSite ExaminedJvm::busiest_site(ProfileKind kind, Period period,
                                      const std::function<bool(const Sample&)>& is_wanted) const {
  constexpr int64_t kLeastSamples = 5;
  std::vector<Sample> chosen = rows(kind, period);
  if (is_wanted) std::erase_if(chosen, std::not_fn(is_wanted));
  Weight all;
  for (const Sample& row : chosen) all += row.weight;
  if (all.events < kLeastSamples || all.total == 0) return {};
  const std::vector<Blame> blames = blame_own_code(samples, chosen, 1);
  if (blames.empty() || blames[0].code == kNoStackLabel) return {};
  return {blames[0].code, blames[0].what,
          static_cast<double>(blames[0].weight) / static_cast<double>(all.total)};
}

std::optional<double> ExaminedJvm::age_at(int64_t nanos) const {
  const std::optional<int64_t> start = process.facts().start_nanos;
  return start ? std::optional(seconds_between(*start, nanos)) : std::nullopt;
}

double ExaminedJvm::available_processors() const {
  const std::optional<int64_t> assumed = setup.assumed_cpus();
  return assumed ? static_cast<double>(*assumed) : std::ceil(cpus());
}

std::optional<Period> ExaminedJvm::episode(Period period) const {
  const double whole = seconds_between(std::max(time.begin_nanos(), warm_nanos), time.end_nanos());
  return seconds_between(period.start, period.end) >= 0.8 * whole ? std::nullopt : std::optional(period);
}

Stretch ExaminedJvm::worst_stretch_in_service(const Series& seconds, double tolerated) const {
  // Such as the collections while caches are filled. What goes on beyond the middle is more than that.
  const Stretch first = worst_stretch(seconds, tolerated);
  const bool is_start_up = first.lost.count > 0 && warm_nanos != INT64_MIN &&
                           seconds_between(warm_nanos, first.period.start) < 1 &&
                           seconds_between(time.begin_nanos(), first.period.end) < time.seconds() / 2 &&
                           age_at(first.period.end) < kLongestStartUpSeconds;
  return worst_stretch(seconds.since(is_start_up ? std::max(first.period.end, warm_nanos) : warm_nanos),
                       tolerated);
}

}  // namespace jfr

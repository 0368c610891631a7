#include "views/diagnosis/evidence/examined_jvm.h"

#include <algorithm>
#include <cmath>

#include "views/diagnosis/evidence/heap.h"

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
  return saturate_nanos(WideNanos{begin} + truncate_to_long(seconds * 1e9));
}

// The JDK's own threads listen too, for JMX and debuggers.
bool awaits_requests(const Ledger& ledger, double seconds) {
  constexpr double kLeastPiecesPerSecond = 2;
  return std::ranges::any_of(ledger.pools, [&](const BookedPool& pool) {
    const Accounts rests =
        accounts_where(pool.rests, [](const Account& rest) { return rest.basis == Basis::kEvents; });
    const auto listens = [&](const Account* rest) {
      const WaitShape& shape = ledger.context_of(*rest).shape;
      return shape.depth > 0 && (shape.has(WaitShape::kListens) || is_io(rest->row.activity));
    };
    return (pool.marks & (WaitShape::kInEventLoop | WaitShape::kInRequest)) != 0 ||
           std::ranges::any_of(pool.rests, listens) ||
           (pool.threads > 1 && !pool.work.empty() && count_of(rests) >= kLeastPiecesPerSecond * seconds &&
            pool.busy_seconds() < 0.9 * pool.capacity());
  });
}

}  // namespace

ExaminedJvm::ExaminedJvm(const ProbedJvm& probed_jvm, const RecordedSettings& recorded_settings,
                         const ThreadHistory& thread_history, const Samples& all_samples, Ledger own_ledger)
    : probed(probed_jvm),
      process(*probed.process),
      time(probed.time),
      own_code(*probed.own_code),
      settings(recorded_settings),
      dumps(thread_history),
      samples(all_samples),
      ledger(std::move(own_ledger)),
      setup(setup_of(probed)) {
  warm_nanos = end_of_start_up(*this);
  // Without a sample or a wait, nothing shows that it is only a batch job.
  serves = ledger.accounts.empty() || awaits_requests(ledger, time.seconds());
}

double ExaminedJvm::paused_share() const {
  return (*this)[kGcPauses].total().sum / std::max(time.seconds(), 1e-9);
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

}  // namespace jfr

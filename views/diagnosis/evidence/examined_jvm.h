#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "libformat/model/own_code.h"
#include "libformat/model/recorded_settings.h"
#include "views/diagnosis/evidence/jvm_figures.h"
#include "views/dumps/thread_dump_log.h"
#include "views/samples/samples.h"

namespace jfr {

// Every rule may read these without naming them.
inline constexpr Probe kRecordingStarts{"ActiveRecording", "recordingStart", "", Probe::kState};
inline constexpr Probe kLoadedClasses{"ClassLoadingStatistics", "loadedClassCount", "", Probe::kSeries};

inline constexpr double kLongestStartUpSeconds = 180;

// Rules see the times of samples in these steps. A page has finer ones, and must still give the same
// findings.
inline constexpr int64_t kStepOfRules = 500 * kNanosPerMilli;

// The row as it would be at that resolution.
inline Sample in_steps_of_rules(Sample row) {
  if (WideNanos{row.end()} - row.time < kStepOfRules) row.time -= row.time % kStepOfRules;
  return row;
}

// The user's code that has most of some samples.
struct BusiestSite {
  std::string code;  // Empty if there are too few samples to say.
  std::string what;  // Such as the class that it allocates most.
  double share = 0;
};

// All that is known of one JVM.
class ExaminedJvm {
 public:
  ExaminedJvm(const ProbedJvm& probed_jvm, const RecordedSettings& recorded_settings,
              const ThreadHistory& thread_history, const Samples& own_samples);

  // The probe must be one that some rule names.
  const Readings& operator[](const Probe& probe) const { return probed.readings.at(&probe); }
  // The part of a probe's series that follows start-up.
  Series after_start_up(const Probe& probe) const { return (*this)[probe].series().since(warm_nanos); }

  // The rows of a profile that overlap the period.
  std::vector<Sample> rows(ProfileKind kind, Period period = {}) const;
  // Those after start-up, added up without their times.
  const std::vector<Sample>& warm_sums(ProfileKind kind) const;
  BusiestSite busiest_site(ProfileKind kind, Period period,
                           const std::function<bool(const Sample&)>& is_wanted = nullptr) const;

  // The seconds that it had run by then, if the recording says.
  std::optional<double> age_at(int64_t nanos) const;
  // The CPUs that it may use, or 0 if the recording does not say.
  double cpus() const { return cpu_limit(probed).cores; }
  // The number by which it sizes its pools, or 0.
  double available_processors() const;
  // Nothing if the period is nearly all of the time after start-up.
  std::optional<Period> episode(Period period) const;
  // The worst stretch of lost time, unless it is the tail of start-up: then the worst one after it.
  Stretch worst_stretch_in_service(const Series& seconds, double tolerated) const;

  const ProbedJvm& probed;
  const Jvm& process;
  const RecordedTime& time;
  const OwnCode& own_code;
  const RecordedSettings& settings;
  const ThreadHistory& dumps;
  const Samples& samples;
  const JvmSetup setup;
  // When start-up was over. It is the least time for a JVM that was running before.
  int64_t warm_nanos = INT64_MIN;

 private:
  mutable std::map<ProfileKind, std::vector<Sample>> warm_sums_;
};

}  // namespace jfr

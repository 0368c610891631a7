// The one table that says what a sample is, for the JDK, async-profiler and Datadog's profiler. A wait and an
// exception are samples too.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "libformat/model/recorded_settings.h"
#include "libformat/reader/event_record.h"

namespace jfr::model {

// In the order in which a command looks for samples when the user names no profile.
enum class ProfileKind : uint8_t {
  kCpu,
  kWall,
  kAlloc,
  kLock,
  kNative,
  kWait,
  kExceptions,
  kNativeLeak,
  kLive,
  kEvents
};
inline constexpr std::array kProfileKinds{
    ProfileKind::kCpu,    ProfileKind::kWall,  ProfileKind::kAlloc,      ProfileKind::kLock,
    ProfileKind::kNative, ProfileKind::kWait,  ProfileKind::kExceptions, ProfileKind::kNativeLeak,
    ProfileKind::kLive,   ProfileKind::kEvents};

// The sampling period to assume if the recording does not give one. It is the JDK's default.
inline constexpr int64_t kUsualPeriodNanos = 20'000'000;

enum class WeightUnit : uint8_t { kSamples, kBytes, kNanoseconds, kExceptions };

// What a thread was doing.
enum class Activity : uint8_t {
  kOnCpu,     // async-profiler's mark for a sample by the CPU's clock.
  kRunning,   //
  kAsleep,    // A wall-clock sample found the thread in a wait of any kind.
  kInNative,  // Running or blocked: the JVM cannot tell.
  kAllocating,
  kFreeing,
  kThrowing,
  // From here on, a sample weighs its duration.
  kMonitor,
  kLock,  // Of java.util.concurrent.
  kSemaphore,
  kPool,    // Borrowing from one, such as a pool of connections.
  kSignal,  // Awaiting a condition, a queue or a future.
  kSleep,
  kSocketRead,
  kSocketWrite,
  kFileRead,
  kFileWrite,
};

constexpr bool is_wait(Activity activity) { return activity >= Activity::kMonitor; }
constexpr bool is_contention(Activity activity) {
  return activity >= Activity::kMonitor && activity <= Activity::kSemaphore;
}
constexpr bool is_io(Activity activity) { return activity >= Activity::kSocketRead; }
// "reading a socket", or words such as "blocked on" that a class may follow.
std::string_view activity_text(Activity activity);

struct ProfileDescription {
  std::string_view name;   // As in --profile.
  std::string_view title;  // "Allocation".
  WeightUnit unit;         // Unless its source has another.
  std::string_view how_to_record;
};

const ProfileDescription& describe(ProfileKind kind);
// Advice for a profile without samples. It never advises enabling an event that was already enabled.
std::string advise_on_missing(ProfileKind kind, const RecordedSettings& settings);
std::optional<ProfileKind> find_profile_kind(std::string_view name);

// An event type whose events are samples. A sample weighs `weight_field` times `factor_field`, rounded to the
// nearest whole number. A field that is not named counts as 1, and a time span counts in nanoseconds.
struct SampleEvent {
  std::string_view name;  // "jdk.X" also stands for JDK 9's "com.oracle.jdk.X".
  Activity activity;      // An event's `state` field may refine kRunning to kOnCpu or kAsleep.
  std::string_view weight_field;
  std::string_view factor_field;
  std::string_view class_field;  // What was allocated, waited for or thrown.
  bool is_thinned = false;       // Its producer leaves some out, whatever the settings say.
};

// Null unless the type's events are samples.
const SampleEvent* find_sample_event(const reader::Type& type);

// Whether async-profiler or Datadog's profiler declared this event type.
bool is_profiler_event(const reader::Type& type);

// What async-profiler's execution samples count if that is not time, such as "page-faults" or "calls of
// shop.Cart.add". Otherwise empty.
std::string counted_event(const RecordedSettings& settings);

// Event types that complement each other, so that their samples add up.
struct SampleSource {
  enum class Filter : uint8_t { kAll, kOnCpu, kAwake, kByWallClock, kContention };

  ProfileKind kind;
  std::span<const SampleEvent* const> events;
  Filter filter = Filter::kAll;
  std::string_view caveat;         // What a reader must know about these samples, if anything.
  bool needs_first_event = false;  // The source applies only if the first of its events was recorded.

  bool includes(const SampleEvent* event) const;
  bool accepts(Activity activity) const;
  // Whether this is the profile's usual source. For any other, the result has a note that names it.
  bool is_usual() const;
  // The filter as a condition in a query, or empty.
  std::string_view condition() const;
  // Whether a CPU sample weighs the time that it stands for, and is not counted.
  bool weighs_time() const { return events.front()->weight_field == "samplingPeriod"; }
  // The time between samples, or 0 if the settings do not say.
  int64_t period_nanos(const RecordedSettings& settings) const;
  // Whether samples of a CPU profile were taken by the wall clock.
  bool is_by_wall_clock(const RecordedSettings& settings) const;
  // The source that these samples really belong to. It is this one, unless async-profiler was counting an
  // event such as page faults, and then it is one of kEvents. Null if the samples are not of this source's
  // kind.
  const SampleSource* under(const RecordedSettings& settings) const;
  // "jdk.A and jdk.B".
  std::string event_names() const;
};

// The sources of a profile, the best first. They measure the same thing in different ways, and a recording
// may hold several. So each JVM's profile uses only the first source that has a sample.
std::span<const SampleSource> sample_sources(ProfileKind kind);

// The kind's sources that include this event type, whose name may lack its package. Without a type it returns
// all of them, and so it does with `or_all` if none includes the type.
std::vector<const SampleSource*> choose_sources(ProfileKind kind, std::string_view event_type, bool or_all);
// The error message for a --samples type that none of these kinds has. No kinds means all kinds.
std::string describe_unknown_samples(std::string_view event_type, std::span<const ProfileKind> kinds);

// The activity that a sample's `state` field stands for.
Activity activity_of_state(std::string_view state);

// The indexes of a sample's fields in one event type. Each may be kNoField.
struct SampleFields {
  SampleFields(const reader::Type& type, const SampleEvent& event);

  // Never negative.
  int64_t weight_of(const reader::EventRecord& event) const;

  int weight;
  int factor;
  int subject;
  int thread;
  int state;
  int owner;  // The thread that held the monitor.
  bool has_long_weight = false;
  bool has_plain_weight = false;  // The varint in that field is the weight, unless it is negative.
};

}  // namespace jfr::model

#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>

#include "libformat/base/nanos.h"
#include "libformat/base/text/units.h"
#include "libformat/reader/chunk_header.h"
#include "libformat/reader/types/type.h"

namespace jfr::reader {

class Jvm;

// The meanings of Long.MIN_VALUE and Long.MAX_VALUE in a time field of any unit.
inline constexpr WideNanos kUnsetTime = WideNanos{INT64_MIN} * kNanosPerSecond;
inline constexpr WideNanos kForever = WideNanos{INT64_MAX} * kNanosPerSecond + (kNanosPerSecond - 1);

// Turns ticks into nanoseconds. It divides in doubles, as the JDK does: exact arithmetic would differ from it
// in the last digit.
class Clock {
 public:
  Clock() = default;
  explicit Clock(const ChunkHeader& header)
      : start_nanos_(header.start_nanos),
        start_ticks_(header.start_ticks),
        ticks_per_nano_(static_cast<double>(header.ticks_per_second) / 1e9) {}

  int64_t span(int64_t ticks) const { return truncate_to_long(static_cast<double>(ticks) / ticks_per_nano_); }
  int64_t instant(int64_t ticks) const {
    return wrapping_add(start_nanos_, span(wrapping_subtract(ticks, start_ticks_)));
  }

  // A field's raw number. May be kUnsetTime or kForever.
  WideNanos timespan(int64_t raw, TimeUnit unit) const {
    if (raw == INT64_MIN) return kUnsetTime;
    if (raw == INT64_MAX) return kForever;
    return unit == TimeUnit::kTicks ? span(raw) : WideNanos{raw} * nanos_in(unit);
  }
  // May be kUnsetTime.
  WideNanos timestamp(int64_t raw, TimeUnit unit) const {
    if (raw == INT64_MIN) return kUnsetTime;
    return unit == TimeUnit::kTicks ? instant(raw) : WideNanos{raw} * nanos_in(unit);
  }

  // Of any unit but ticks.
  static constexpr int64_t nanos_in(TimeUnit unit) {
    return unit == TimeUnit::kSeconds  ? kNanosPerSecond
           : unit == TimeUnit::kMillis ? kNanosPerMilli
           : unit == TimeUnit::kMicros ? kNanosPerMicro
                                       : 1;
  }

 private:
  int64_t start_nanos_ = 0;
  int64_t start_ticks_ = 0;
  double ticks_per_nano_ = 1;
};

// For messages, such as 2025-03-01T14:30:00Z.
std::string utc_text(int64_t nanos);

// Consecutive chunks of one JVM. They share the clock and zone of the first, and only within a run does a
// thread's or a class's key mean the same from chunk to chunk.
struct Run {
  size_t index = 0;
  Clock clock;
  int32_t zone_seconds = 0;
  int64_t input_start_nanos = 0;  // Of the first chunk of the first run.
  size_t chunks = 0;              // So far, with the current one.
  std::shared_ptr<const Jvm> jvm;
  bool is_first_of_jvm = true;
};

// Decides where runs begin.
class RunTracker {
 public:
  // `zone_seconds` is the chunk's own, used if it begins a run.
  const Run& place(const ChunkHeader& header, int32_t zone_seconds, std::shared_ptr<const Jvm> jvm = nullptr);

 private:
  bool continues_run(const ChunkHeader& header) const;

  Run run_;
  ChunkHeader previous_;
  bool started_ = false;
  std::set<const Jvm*> jvms_;  // Those that have had a run.
};

}  // namespace jfr::reader

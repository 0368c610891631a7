// One request, with what its thread did meanwhile.
#pragma once

#include <bit>
#include <cmath>
#include <string>
#include <tuple>
#include <vector>

#include "views/analysis/samples/samples.h"

namespace jfr::diagnosis {

struct RequestThread {
  size_t jvm = 0;
  int64_t id = 0;  // As in SampledThread. 0 if the event names no thread.

  auto operator<=>(const RequestThread&) const = default;
};

// Time that a thread spent with one stack and activity. The ids are those of the pass's SampleTables.
struct SpentTime {
  auto way() const { return std::tie(profile, activity, stack, context, subject); }
  // A wall-clock sample of running code covers the same time as the CPU samples, and may have no stack.
  bool is_java_by_wall_clock() const {
    return profile == model::ProfileKind::kWall && activity <= model::Activity::kRunning;
  }

  model::ProfileKind profile;  // kWait, kCpu or kWall.
  model::Activity activity;
  analysis::StackId stack;
  uint32_t context;
  uint32_t subject;
  double seconds;
  uint32_t count = 1;  // Of samples or waits.
};

// Samples requests by time when there are too many to keep: a request is kept if it is in progress at a
// multiple of 2^bits nanoseconds. So all long requests are kept, and shorter ones with a chance in proportion
// to their duration. An event that encloses a kept one is always kept too.
struct RequestGrid {
  // Lengthens each request, so that the shortest have a chance too.
  static constexpr int64_t kPadNanos = 1 << 15;
  static constexpr int kMostBits = 44;  // Five hours.

  static int least_bits_to_drop(Period period) {
    return static_cast<int>(std::bit_width(static_cast<uint64_t>(period.start ^ (period.end + kPadNanos))));
  }
  bool keeps(Period period) const { return bits < least_bits_to_drop(period); }
  int64_t next_point(int64_t nanos) const { return ((nanos >> bits) + 1) * (int64_t{1} << bits); }
  // How many requests a kept one stands for.
  double weight_of(Period period) const {
    return std::max(1.0, std::ldexp(1, bits) / static_cast<double>(period.end - period.start + kPadNanos));
  }

  int bits = 15;
};

struct TimedRequest {
  static constexpr uint32_t kStretch = analysis::kNoId;  // The type of a busy stretch.
  static constexpr int64_t kNoValue = INT64_MIN;         // Of a field.

  int64_t nanos() const { return period.end - period.start; }
  double seconds() const { return static_cast<double>(nanos()) / 1e9; }
  double weight() const { return grid.weight_of(period); }
  // kNoValue if the field first appeared in a later chunk.
  int64_t value(size_t field) const { return field < values.size() ? values[field] : kNoValue; }

  Period period;
  RequestThread thread;
  std::string thread_name;  // Empty for a virtual thread without one.
  uint32_t type = kStretch;
  RequestGrid grid;
  std::vector<int64_t> values;  // By field of its type: a number, or the id of a text.
  std::vector<SpentTime> spent;
  double paused_seconds = 0;  // In GC pauses, apart from those during its waits.
  bool is_settled = false;
  // Set for a stretch next to a rest that was only sampled. It counts only if it has samples or waits of its
  // own.
  bool needs_evidence = false;
};

// A period whose length and padding cannot overflow, whatever a file says.
inline Period bounded_period(int64_t start, int64_t nanos) {
  constexpr int64_t kFar = int64_t{1} << 62;
  start = std::clamp(start, -kFar, kFar);
  return {start, start + std::clamp<int64_t>(nanos, 0, kFar / 4)};
}

struct RequestField {
  std::string name;
  bool is_text = false;
  reader::Content content;  // Of a number. A time span is in nanoseconds.
  analysis::Numbering<std::string> texts;
};

struct RequestType {
  std::string name;
  std::vector<RequestField> fields;
  // Its events overlap on one thread without nesting, so at least some of the work ran on other threads.
  bool is_asynchronous = false;
  bool has_estimated_starts = false;
};

}  // namespace jfr::diagnosis

// Numbers over time, in bounded memory.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "libformat/reader/clock.h"

namespace jfr::diagnosis {

double seconds_between(int64_t begin_nanos, int64_t end_nanos);

// A summary of the values of one or more events.
struct Tally {
  static Tally of(int64_t begin, int64_t end, double value) {
    return {begin, end, 1, value, value, value, value, value};
  }
  void add(const Tally& other);
  // The share of the tally that falls in the period, taking it as spread evenly from `begin` to `end`.
  double share_in(Period period) const;
  double mean() const { return count == 0 ? 0 : sum / static_cast<double>(count); }

  int64_t begin = INT64_MAX;  // Nanoseconds since 1970.
  int64_t end = INT64_MIN;
  int64_t count = 0;
  double sum = 0;
  double least = 0;
  double most = 0;
  double first = 0;
  double last = 0;
  int32_t rounding_nanos = 0;  // `end` was rounded down by less than this.
};

// Events that begin in the same step of about half a second, and also end in the same step, share one tally,
// called a point. Past a limit on the number of points, the neighbours with the most similar rates are
// joined. So steady periods lose resolution, and a spike keeps its time however long the recording is.
class Series {
 public:
  static constexpr int kStepBits = 29;  // A step is 2^29 nanoseconds.
  static constexpr size_t kUsualLimit = 2048;

  // With a limit of 1 it keeps only its total.
  explicit Series(size_t limit, int step_bits = kStepBits) : limit_(limit), step_bits_(step_bits) {}
  Series() = default;

  void add(const Tally& tally);
  void add(const Series& other);
  void shorten_to(size_t points);

  bool empty() const { return points_.empty(); }
  std::span<const Tally> points() const { return points_; }  // The earliest first.
  Tally total() const;
  double sum_in(Period period) const;
  // The points that begin in the period.
  Series during(Period period) const;
  Series since(int64_t nanos) const { return during({.start = nanos}); }

 private:
  std::pair<int64_t, int64_t> steps_of(const Tally& point) const {
    return {point.begin >> step_bits_, point.end >> step_bits_};
  }

  size_t limit_ = kUsualLimit;
  int step_bits_ = kStepBits;
  std::vector<Tally> points_;
};

}  // namespace jfr::diagnosis

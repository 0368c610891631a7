// Numbers over time, in bounded memory, and the shapes that rules look for in them.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "libformat/reader/clock.h"

namespace jfr {

double seconds_between(int64_t begin_nanos, int64_t end_nanos);

// The values of some events.
struct Tally {
  static Tally of(int64_t begin, int64_t end, double value) {
    return {begin, end, 1, value, value, value, value, value};
  }
  void add(const Tally& other);
  double mean() const { return count == 0 ? 0 : sum / static_cast<double>(count); }

  int64_t begin = INT64_MAX;  // Nanoseconds since 1970.
  int64_t end = INT64_MIN;
  int64_t count = 0;
  double sum = 0;
  double least = 0;
  double most = 0;
  double first = 0;
  double last = 0;
};

// A tally for each half second that has an event. Beyond 4,096 of them, they are joined in pairs.
class Series {
 public:
  Series() = default;
  // One that keeps only its total.
  static Series timeless();

  void add(const Tally& tally);
  void add(const Series& other);

  bool empty() const { return points_.empty(); }
  std::span<const Tally> points() const { return points_; }  // The earliest first.
  Tally total() const;
  // The points that begin in the period.
  Series during(Period period) const;
  Series since(int64_t nanos) const { return during({.start = nanos}); }

 private:
  void widen();

  int shift_ = 29;  // A point covers 2^shift_ nanoseconds.
  std::vector<Tally> points_;
};

// A stretch of time in which time was lost.
struct Stretch {
  Period period{0, 0};
  Tally lost;         // In seconds.
  double excess = 0;  // The seconds beyond what was tolerated.

  double seconds() const { return seconds_between(period.start, period.end); }
  double share() const { return lost.sum == 0 ? 0 : lost.sum / std::max(seconds(), lost.most); }
};

// The stretch in which the seconds of a series exceed the share `tolerated` of the time by most.
Stretch worst_stretch(const Series& seconds, double tolerated);

// A level that rose throughout a period.
struct Growth {
  Period period;
  double from = 0;
  double to = 0;
  double evenness = 0;  // The slowest part's rate over the mean rate: 1 for a straight line.

  double amount() const { return to - from; }
  double seconds() const { return seconds_between(period.start, period.end); }
  double per_second() const { return amount() / seconds(); }
};

// Whether the least values of a series rise in each quarter of it, or of its later half, up to `end_nanos`. A
// sawtooth, a step and a cache that has filled do not. What follows the first value at `ceiling` is left out.
std::optional<Growth> steady_growth(const Series& levels, int64_t end_nanos,
                                    double ceiling = std::numeric_limits<double>::infinity());

// Whether the levels, in the later half of the growth, stayed about the same for a fifth of its time up to
// their end.
bool has_levelled_off(const Series& levels, const Growth& growth);

}  // namespace jfr

// The one test for a level that keeps rising, be it of bytes, classes or threads.
#pragma once

#include <optional>
#include <span>

#include "views/diagnosis/evidence/series.h"

namespace jfr {

struct Level {
  double seconds = 0;
  double value = 0;
};

// What the pairs of some levels say. It takes two levels or more, at different times and the earliest first.
struct Trend {
  explicit Trend(std::span<const Level> levels);

  double slope = 0;  // Theil-Sen: the median of the pairs' slopes, for each second.
  double tau = 0;    // Kendall: the share of the pairs that rise, less that of those that fall.
  double z = 0;      // Mann-Kendall: by how many standard deviations more pairs rise than by chance.
};

struct Rise {
  enum class End : uint8_t {
    kGoesOn,
    kAtLimit,  // It reached its limit and stayed there.
    kDropped,  // The next reading had lost most of it at once.
  };

  double amount() const { return to - from; }
  double seconds() const { return seconds_between(period.start, period.end); }
  // Infinite without a limit.
  double seconds_left() const;

  Period period;
  double from = 0;
  double to = 0;
  double per_second = 0;
  double limit = 0;
  End end = End::kGoesOn;
  int64_t next_nanos = 0;       // Of the reading after it, if it dropped.
  bool is_straight = false;     // Warming up comes in bursts and slows down, and most leaks do not.
  bool is_significant = false;  // Three readings in a line are not.
};

// From this share of its limit on, a resource counts as full.
inline constexpr double kFullShare = 0.8;

// The stretch in which the least values rose by a tenth or more, to well above all others. A step, a sawtooth
// and a level that settles below its limit have none. `limit` is 0 if there is none, and `end_nanos` is when
// readings could no longer come.
std::optional<Rise> find_rise(const Series& levels, int64_t end_nanos, double limit = 0);

}  // namespace jfr

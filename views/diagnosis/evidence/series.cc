#include "views/diagnosis/evidence/series.h"

#include <algorithm>
#include <utility>

namespace jfr {
namespace {

constexpr size_t kMostSeriesPoints = 4096;

std::optional<Growth> growth_throughout(std::span<const Tally> points) {
  constexpr size_t kLeastPoints = 3;
  constexpr double kLeastSeconds = 5;
  constexpr double kLeastEvenness = 0.25;
  if (points.size() < kLeastPoints) return std::nullopt;
  const auto is_lower = [](const Tally& a, const Tally& b) { return a.least < b.least; };
  // The least of the last eighth shows a rise that ended within the last quarter.
  const size_t parts = std::min<size_t>(points.size(), 4);
  std::vector<const Tally*> floors;
  for (size_t i = 0; i < parts; ++i) {
    const size_t begin = points.size() * i / parts;
    const auto part = points.subspan(begin, points.size() * (i + 1) / parts - begin);
    floors.push_back(&*std::min_element(part.begin(), part.end(), is_lower));
  }
  const auto tail = points.last(std::max<size_t>(points.size() / 8, 1));
  const Tally& last = *std::min_element(tail.begin(), tail.end(), is_lower);
  if (&last > floors.back()) floors.push_back(&last);

  Growth growth{
      {floors.front()->begin, floors.back()->begin}, floors.front()->least, floors.back()->least, 1};
  if (growth.amount() <= 0 || growth.seconds() < kLeastSeconds) return std::nullopt;
  for (size_t i = 1; i < floors.size(); ++i) {
    const double rate =
        (floors[i]->least - floors[i - 1]->least) / seconds_between(floors[i - 1]->begin, floors[i]->begin);
    // The last step is short, so it may be noise: it only must not be flat.
    if (i < parts || rate <= 0) growth.evenness = std::min(growth.evenness, rate / growth.per_second());
  }
  return growth.evenness >= kLeastEvenness ? std::optional(growth) : std::nullopt;
}

}  // namespace

double seconds_between(int64_t begin_nanos, int64_t end_nanos) {
  return static_cast<double>(WideNanos{end_nanos} - begin_nanos) / 1e9;
}

void Tally::add(const Tally& other) {
  if (other.count == 0) return;
  if (count == 0) {
    *this = other;
    return;
  }
  if (other.begin < begin) first = other.first;
  if (other.end >= end) last = other.last;
  begin = std::min(begin, other.begin);
  end = std::max(end, other.end);
  count += other.count;
  sum += other.sum;
  least = std::min(least, other.least);
  most = std::max(most, other.most);
}

Series Series::timeless() {
  Series series;
  series.shift_ = 63;
  return series;
}

void Series::add(const Tally& tally) {
  const int64_t place = tally.begin >> shift_;
  if (!points_.empty() && points_.back().begin >> shift_ == place) return points_.back().add(tally);
  const auto at = std::partition_point(points_.begin(), points_.end(),
                                       [&](const Tally& point) { return point.begin >> shift_ < place; });
  if (at != points_.end() && at->begin >> shift_ == place) return at->add(tally);
  points_.insert(at, tally);
  while (points_.size() > kMostSeriesPoints) widen();
}

void Series::add(const Series& other) {
  if (points_.empty()) shift_ = std::max(shift_, other.shift_);
  while (shift_ < other.shift_) widen();
  for (const Tally& point : other.points_) add(point);
}

void Series::widen() {
  ++shift_;
  for (const Tally& point : std::exchange(points_, {})) add(point);
}

Tally Series::total() const {
  Tally total;
  for (const Tally& point : points_) total.add(point);
  return total;
}

Series Series::during(Period period) const {
  Series part;
  part.shift_ = shift_;
  std::copy_if(points_.begin(), points_.end(), std::back_inserter(part.points_),
               [&](const Tally& point) { return point.begin >= period.start && point.begin < period.end; });
  return part;
}

Stretch worst_stretch(const Series& seconds, double tolerated) {
  Stretch worst;
  Stretch current;
  for (const Tally& point : seconds.points()) {
    const auto extend = [&](Stretch stretch) {
      stretch.lost.add(point);
      stretch.period = {stretch.lost.begin, stretch.lost.end};
      stretch.excess = stretch.lost.sum - tolerated * stretch.seconds();
      return stretch;
    };
    const Stretch longer = extend(current);
    const Stretch alone = extend({});
    current = longer.excess > alone.excess ? longer : alone;
    if (current.excess > worst.excess) worst = current;
  }
  return worst;
}

std::optional<Growth> steady_growth(const Series& levels, int64_t end_nanos, double ceiling) {
  std::span<const Tally> points = levels.points();
  if (points.empty()) return std::nullopt;
  const auto full =
      std::find_if(points.begin(), points.end(), [&](const Tally& point) { return point.least >= ceiling; });
  if (full != points.end()) {
    // Unless it stays there, it was garbage.
    if (points.back().least < 0.9 * ceiling) return std::nullopt;
    points = {points.begin(), full + 1};
  } else {
    const double span = seconds_between(points.front().begin, points.back().begin);
    const double usual_silence = std::max(span / 4, 3 * span / static_cast<double>(points.size()));
    if (seconds_between(points.back().end, end_nanos) > usual_silence) return std::nullopt;
  }
  constexpr size_t kLeastPointsOfAHalf = 6;
  const std::optional<Growth> growth = growth_throughout(points);
  if (growth || points.size() / 2 < kLeastPointsOfAHalf) return growth;
  // One tooth of a sawtooth also rises, but begins with a fall.
  const std::optional<Growth> late = growth_throughout(points.last(points.size() / 2));
  const auto early = points.first(points.size() / 2);
  const bool fell = late && std::any_of(early.begin(), early.end(), [&](const Tally& point) {
                      return point.least > late->from + late->amount() / 4;
                    });
  return fell ? std::nullopt : late;
}

bool has_levelled_off(const Series& levels, const Growth& growth) {
  if (levels.empty()) return false;
  const int64_t end = levels.points().back().begin;
  if (seconds_between(growth.period.start, end) < growth.seconds() / 2) return false;
  // One collection may leave more than those around it, so the last level is the least of several.
  const double span = seconds_between(growth.period.start, end);
  const double last =
      levels.since(saturate_nanos(end - WideNanos{truncate_to_long(span * 1e8)})).total().least;
  int64_t since = end;
  for (size_t i = levels.points().size(); i-- > 0;) {
    const Tally& point = levels.points()[i];
    const double above = (point.least - last) / growth.amount();
    // What is well above may be the previous tooth of a rising sawtooth.
    if (above < -0.04 || (above > 0.08 && seconds_between(point.begin, end) > span / 10)) break;
    since = point.begin;
  }
  return seconds_between(since, end) >= std::max(span, growth.seconds()) / 5;
}

}  // namespace jfr

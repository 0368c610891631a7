#include "views/diagnosis/evidence/series.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace jfr::diagnosis {
namespace {

// How much the rate over time changes if two points become one, as the integral of the squared difference.
double cost_of_joining(const Tally& a, const Tally& b) {
  constexpr double kStepSeconds = (int64_t{1} << Series::kStepBits) / 1e9;
  const auto width = [](int64_t begin, int64_t end) { return seconds_between(begin, end) + kStepSeconds; };
  const double rate_a = a.sum / width(a.begin, a.end);
  const double rate_b = b.sum / width(b.begin, b.end);
  const double overlap = std::max(width(std::max(a.begin, b.begin), std::min(a.end, b.end)), 0.0);
  const double sum = a.sum + b.sum;
  return rate_a * a.sum + rate_b * b.sum + 2 * rate_a * rate_b * overlap -
         sum * sum / width(std::min(a.begin, b.begin), std::max(a.end, b.end));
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
  if (other.end >= end) std::tie(last, rounding_nanos) = std::tie(other.last, other.rounding_nanos);
  begin = std::min(begin, other.begin);
  end = std::max(end, other.end);
  count += other.count;
  sum += other.sum;
  least = std::min(least, other.least);
  most = std::max(most, other.most);
}

double Tally::share_in(Period period) const {
  if (!period.overlaps(begin, end)) return 0;
  if (begin >= period.start && end <= period.end) return 1;
  return seconds_between(std::max(begin, period.start), std::min(end, period.end)) /
         seconds_between(begin, end);
}

void Series::add(const Tally& tally) {
  if (!points_.empty() && (limit_ == 1 || steps_of(points_.back()) == steps_of(tally)))
    return points_.back().add(tally);
  // Events come nearly in order.
  constexpr ptrdiff_t kNearPoints = 4;
  const bool is_near_end =
      std::ssize(points_) > kNearPoints && steps_of(points_.end()[-kNearPoints]) < steps_of(tally);
  const auto at =
      std::ranges::lower_bound(is_near_end ? points_.end() - kNearPoints : points_.begin(), points_.end(),
                               steps_of(tally), {}, [this](const Tally& point) { return steps_of(point); });
  if (at != points_.end() && steps_of(*at) == steps_of(tally)) return at->add(tally);
  points_.insert(at, tally);
  if (points_.size() > limit_) shorten_to(limit_ / 4 * 3);
}

void Series::add(const Series& other) {
  for (const Tally& point : other.points_) add(point);
}

// Each round takes the quarter of the neighbouring pairs that cost least to join, and joins them. No point is
// joined twice in a round.
void Series::shorten_to(size_t points) {
  while (points_.size() > std::max<size_t>(points, 1)) {
    std::vector<double> costs(points_.size() - 1);
    for (size_t i = 0; i < costs.size(); ++i) costs[i] = cost_of_joining(points_[i], points_[i + 1]);
    std::vector<double> sorted = costs;
    const auto bar = sorted.begin() + std::ssize(sorted) / 4;
    std::nth_element(sorted.begin(), bar, sorted.end());
    size_t kept = 0;
    for (size_t i = 0; i < points_.size(); ++i, ++kept) {
      points_[kept] = points_[i];
      if (i < costs.size() && costs[i] <= *bar) points_[kept].add(points_[++i]);
    }
    points_.resize(kept);
  }
  std::ranges::stable_sort(points_, {}, [this](const Tally& point) { return steps_of(point); });
  if (points_.capacity() > limit_ || points_.capacity() > 2 * points_.size()) points_.shrink_to_fit();
}

double Series::sum_in(Period period) const {
  double sum = 0;
  for (const Tally& point : points_) sum += point.sum * point.share_in(period);
  return sum;
}

Tally Series::total() const {
  Tally total;
  for (const Tally& point : points_) total.add(point);
  return total;
}

Series Series::during(Period period) const {
  Series part(limit_, step_bits_);
  std::copy_if(points_.begin(), points_.end(), std::back_inserter(part.points_),
               [&](const Tally& point) { return point.begin >= period.start && point.begin < period.end; });
  return part;
}

}  // namespace jfr::diagnosis

#include "views/diagnosis/evidence/episodes.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace jfr::diagnosis {
namespace {

constexpr int64_t kSeriesStep = int64_t{1} << Series::kStepBits;

// Cuts the recorded time into slices of constant rate. Each point of the series is widened to whole steps.
std::vector<Episode> cut_into_slices(const Series& amounts, const analysis::RecordedTime& time,
                                     int64_t since) {
  struct Change {
    double rate = 0;
    int recordings = 0;
  };
  std::map<int64_t, Change> changes;
  for (const Tally& point : amounts.points()) {
    const int64_t begin = point.begin & -kSeriesStep;
    const int64_t end = saturate_nanos(WideNanos{point.end | (kSeriesStep - 1)} + 1);
    const double rate = point.sum / seconds_between(begin, end);
    changes[begin].rate += rate;
    changes[end].rate -= rate;
  }
  for (const auto& [begin, end] : time.periods()) {
    ++changes[std::clamp(since, begin, end)].recordings;
    --changes[end].recordings;
  }
  std::vector<Episode> slices;
  Change now;
  int64_t begin = 0;
  for (const auto& [end, change] : changes) {
    if (now.recordings > 0)
      slices.push_back({{begin, end}, std::max(now.rate, 0.0) * seconds_between(begin, end)});
    now = {now.rate + change.rate, now.recordings + change.recordings};
    begin = end;
  }
  return slices;
}

// A quantile of the rate, weighted by time. The slices last `seconds` in all.
double rate_at_quantile(std::vector<Episode> slices, double share, double seconds) {
  std::ranges::sort(slices, {}, &Episode::rate);
  double left = share * seconds;
  for (const Episode& slice : slices) {
    if ((left -= slice.seconds()) <= 0) return slice.rate();
  }
  return 0;
}

// A lull of a second or so does not end an episode.
std::vector<Episode> stretches_above(const std::vector<Episode>& slices, double level) {
  constexpr double kLongestLullSeconds = 1.7;
  std::vector<Episode> stretches;
  double in_lull = 0;
  for (const Episode& slice : slices) {
    in_lull += slice.amount;
    if (slice.rate() < level) continue;
    if (stretches.empty() ||
        seconds_between(stretches.back().period.end, slice.period.start) > kLongestLullSeconds) {
      stretches.push_back(slice);
    } else {
      stretches.back() = {{stretches.back().period.start, slice.period.end},
                          stretches.back().amount + in_lull};
    }
    in_lull = 0;
  }
  return stretches;
}

// Narrows a period of whole steps to the times of its events, unless that makes it shorter than a step. A
// period leaves out its end, so it goes on past a last event that takes no time.
Period tighten(Period period, const Series& amounts) {
  Period hull{period.end, period.start};
  for (const Tally& point : amounts.points()) {
    if (!period.overlaps(point.begin, point.end)) continue;
    const int64_t end = saturate_nanos(WideNanos{std::min(point.end, period.end)} + point.rounding_nanos);
    hull = {std::min(hull.start, point.begin), std::max({hull.end, end, point.begin + 1})};
  }
  hull.start = std::max(hull.start, period.start);
  return WideNanos{hull.end} - hull.start >= kSeriesStep ? hull : period;
}

}  // namespace

const Episode& Episodes::worst() const {
  return *std::ranges::max_element(all, {}, [&](const Episode& episode) { return excess(episode); });
}

double Episodes::amount() const {
  double sum = 0;
  for (const Episode& episode : all) sum += episode.amount;
  return sum;
}

std::vector<Period> Episodes::periods() const {
  std::vector<Period> periods(all.size());
  std::ranges::transform(all, periods.begin(), &Episode::period);
  return periods;
}

Episodes find_episodes(const Series& amounts, const analysis::RecordedTime& time, int64_t since,
                       double least_rate) {
  constexpr double kLeastFactor = 2.5;
  constexpr double kLeastShareOfWorst = 0.2;
  constexpr double kLeastUsualSeconds = 3;
  constexpr double kLeastUsualShare = 0.15;
  if (amounts.empty()) return {};
  const std::vector<Episode> slices = cut_into_slices(amounts, time, since);
  double all_seconds = 0;
  double all_amount = 0;
  for (const Episode& slice : slices) {
    all_seconds += slice.seconds();
    all_amount += slice.amount;
  }
  // The usual rate is the median. If the episodes take most of the recording, a low quantile is tried next.
  for (const double quantile : {0.5, kLeastUsualShare}) {
    const double base = rate_at_quantile(slices, quantile, all_seconds);
    Episodes found{stretches_above(slices, base + std::max(base, least_rate)), base};
    if (found.all.empty()) continue;
    const double least = kLeastShareOfWorst * found.excess(found.worst());
    std::erase_if(found.all, [&](const Episode& episode) { return found.excess(episode) < least; });
    double usual_seconds = all_seconds;
    for (const Episode& episode : found.all) usual_seconds -= episode.seconds();
    if (found.all.empty() || usual_seconds < std::max(kLeastUsualSeconds, kLeastUsualShare * all_seconds))
      continue;
    found.usual_rate = std::max(all_amount - found.amount(), 0.0) / usual_seconds;
    if (found.worst().rate() < kLeastFactor * found.usual_rate) continue;
    for (Episode& episode : found.all) {
      const int64_t end_of_recording = std::prev(time.periods().lower_bound(episode.period.end))->second;
      episode.period = tighten(episode.period, amounts);
      episode.period.end = std::min(episode.period.end, end_of_recording);
    }
    return found;
  }
  return {};
}

std::optional<double> interval_of(const std::vector<Period>& episodes) {
  if (episodes.size() < 3) return std::nullopt;
  const double mean = seconds_between(episodes.front().start, episodes.back().start) /
                      static_cast<double>(episodes.size() - 1);
  for (size_t i = 1; i < episodes.size(); ++i) {
    if (std::abs(seconds_between(episodes[i - 1].start, episodes[i].start) - mean) > mean / 4)
      return std::nullopt;
  }
  return mean;
}

}  // namespace jfr::diagnosis

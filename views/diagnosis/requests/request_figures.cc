#include "views/diagnosis/requests/request_figures.h"

#include <algorithm>
#include <limits>

#include "views/query/aggregates/quantiles.h"

namespace jfr::diagnosis {
namespace {

// The durations are copied, so that the sort does not reach into the requests.
void sort_by_duration(RequestSet& requests) {
  std::vector<std::pair<int64_t, const TimedRequest*>> timed;
  timed.reserve(requests.size());
  for (const TimedRequest* request : requests) timed.emplace_back(request->nanos(), request);
  std::ranges::stable_sort(timed, {}, [](const auto& entry) { return entry.first; });
  std::ranges::transform(timed, requests.begin(), [](const auto& entry) { return entry.second; });
}

double weighted_count(const RequestSet& requests) {
  double count = 0;
  for (const TimedRequest* request : requests) count += request->weight();
  return count;
}

// The duration of the request that `rank` others precede.
double seconds_at_rank(const RequestSet& sorted, size_t rank) {
  auto left = static_cast<double>(rank + 1);
  for (const TimedRequest* request : sorted) {
    if ((left -= request->weight()) <= 0) return request->seconds();
  }
  return sorted.back()->seconds();
}

double percentile_seconds(const RequestSet& sorted, double share) {
  if (sorted.empty()) return 0;
  return query::interpolate_percentile(weighted_count(sorted), share, [&](size_t rank, double part) {
    const double lower = seconds_at_rank(sorted, rank);
    return lower + part * (seconds_at_rank(sorted, rank + 1) - lower);
  });
}

}  // namespace

RequestFigures::RequestFigures(RequestSet requests) {
  sort_by_duration(requests);
  count = weighted_count(requests);
  median_seconds = percentile_seconds(requests, 0.5);
  p99_seconds = percentile_seconds(requests, 0.99);
  total_seconds = total_seconds_of(requests);
}

double total_seconds_of(const RequestSet& requests) {
  double seconds = 0;
  for (const TimedRequest* request : requests) seconds += request->weight() * request->seconds();
  return seconds;
}

double least_slow_seconds(RequestSet requests) {
  sort_by_duration(requests);
  const double least = 3 * percentile_seconds(requests, 0.5);
  std::erase_if(requests, [&](const TimedRequest* request) { return request->seconds() < least; });
  double half = total_seconds_of(requests) / 2;
  for (const TimedRequest* request : requests) {
    if ((half -= request->weight() * request->seconds()) <= 0) return std::max(least, request->seconds() / 2);
  }
  return std::numeric_limits<double>::infinity();
}

}  // namespace jfr::diagnosis

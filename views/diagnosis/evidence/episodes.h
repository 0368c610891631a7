// Finds episodes: periods in which something happens much faster than in the rest of a recording.
#pragma once

#include <optional>
#include <vector>

#include "views/analysis/scan/recorded_time.h"
#include "views/diagnosis/evidence/series.h"

namespace jfr::diagnosis {

struct Episode {
  Period period;
  double amount = 0;

  double seconds() const { return std::max(seconds_between(period.start, period.end), 1e-9); }
  double rate() const { return amount / seconds(); }
};

struct Episodes {
  // How much more the episode has than the usual rate would give.
  double excess(const Episode& episode) const { return episode.amount - usual_rate * episode.seconds(); }
  // The episode with the greatest excess. There must be at least one.
  const Episode& worst() const;
  double amount() const;
  std::vector<Period> periods() const;

  std::vector<Episode> all;  // The earliest first.
  double usual_rate = 0;     // The amount per second outside the episodes.
};

// The periods after `since` whose rate is at least `least_rate` per second above the usual rate, and several
// times the usual rate. A high rate that lasts for nearly the whole recording is not an episode.
Episodes find_episodes(const Series& amounts, const analysis::RecordedTime& time, int64_t since,
                       double least_rate);

// The mean seconds between the episodes' starts, if there are three or more and they come regularly.
std::optional<double> interval_of(const std::vector<Period>& episodes);

}  // namespace jfr::diagnosis

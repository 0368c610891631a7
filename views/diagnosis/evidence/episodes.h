// The one search for stretches of time that are unlike the rest of a recording.
#pragma once

#include <optional>
#include <vector>

#include "views/diagnosis/evidence/series.h"
#include "views/scan/recorded_time.h"

namespace jfr {

struct Episode {
  Period period;
  double amount = 0;

  double seconds() const { return std::max(seconds_between(period.start, period.end), 1e-9); }
  double rate() const { return amount / seconds(); }
};

struct Episodes {
  // What an episode has beyond the usual.
  double excess(const Episode& episode) const { return episode.amount - usual_rate * episode.seconds(); }
  // There must be one.
  const Episode& worst() const;
  double amount() const;
  std::vector<Period> periods() const;

  std::vector<Episode> all;  // The earliest first.
  double usual_rate = 0;     // For each second outside them.
};

// The stretches after `since` in which the amounts come faster than usual: by `least_rate` for each second,
// and several times as fast. What lasts nearly throughout is no episode.
Episodes find_episodes(const Series& amounts, const RecordedTime& time, int64_t since, double least_rate);

// The seconds from each to the next, if there are three or more and they come regularly.
std::optional<double> interval_of(const std::vector<Period>& episodes);

}  // namespace jfr

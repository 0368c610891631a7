#include "views/diagnosis/evidence/loss.h"

#include <algorithm>

namespace jfr::diagnosis {
namespace {

LostTime lost_in(const ExaminedJvm& jvm, Period period, double seconds, const Losers& losers) {
  const double duration = jvm.recorded_seconds(period);
  LostTime lost{seconds / std::max(losers.work(period), seconds),
                seconds / std::max(losers.capacity(period), seconds), duration};
  if (!losers.are_all_threads) lost.threads = seconds / duration;
  return seconds > 0 && duration > 0 ? lost : LostTime{};
}

// The period of the worst episode and its neighbours, up to the first long gap on each side.
Period cluster_around_worst(const Episodes& episodes) {
  constexpr double kLongestGapSeconds = 60;
  const auto& all = episodes.all;
  const auto are_close = [&](size_t i) {
    return seconds_between(all[i].period.end, all[i + 1].period.start) <= kLongestGapSeconds;
  };
  auto first = static_cast<size_t>(&episodes.worst() - all.data());
  size_t last = first;
  while (first > 0 && are_close(first - 1)) --first;
  while (last + 1 < all.size() && are_close(last)) ++last;
  return {all[first].period.start, all[last].period.end};
}

}  // namespace

Episodes episodes_in_service(const ExaminedJvm& jvm, const Series& amounts, double least_rate) {
  Episodes episodes = find_episodes(amounts, jvm.time, jvm.warm_nanos, least_rate);
  if (episodes.all.empty() || jvm.warm_nanos == INT64_MIN) return episodes;
  const Period first = episodes.all.front().period;
  const bool is_warm_up = seconds_between(jvm.warm_nanos, first.start) < 2 &&
                          jvm.age_at(first.end) < kLongestStartUpSeconds &&
                          seconds_between(first.end, jvm.time.end_nanos()) > 2;
  return is_warm_up ? find_episodes(amounts, jvm.time, saturate_nanos(WideNanos{first.end} + kNanosPerSecond),
                                    least_rate)
                    : episodes;
}

Period stretch_of(const ExaminedJvm& jvm, const Series& seconds) {
  constexpr double kLeastRate = 0.05;
  const Period warm{.start = jvm.warm_nanos};
  const Episodes episodes = episodes_in_service(jvm, seconds, kLeastRate);
  if (episodes.all.empty()) return warm;
  const Period cluster = cluster_around_worst(episodes);
  const double length = jvm.recorded_seconds(cluster);
  return length >= kLeastSecondsToJudge && length < jvm.recorded_seconds(warm) / 2 ? cluster : warm;
}

Loss weigh_loss(const ExaminedJvm& jvm, const Series& seconds, const Losers& losers, Counts counts) {
  constexpr double kShareInEpisodes = 0.7;
  Loss loss{.total_seconds = seconds.sum_in({})};
  loss.seconds = loss.total_seconds;
  const auto consider = [&](Period period, double usual_rate) {
    const LostTime lost =
        lost_in(jvm, period, seconds.sum_in(period) - usual_rate * jvm.recorded_seconds(period), losers);
    if (Impact::of_lost_time(lost) <= loss.impact) return false;
    loss.impact = Impact::of_lost_time(lost);
    loss.lost = lost;
    return true;
  };
  const Period warm{.start = jvm.warm_nanos};
  if (counts != Counts::kInEpisodes) consider(warm, 0);
  if (counts == Counts::kThroughout) return loss;

  Episodes episodes = episodes_in_service(jvm, seconds, losers.least_rate);
  if (episodes.all.empty()) return loss;
  // If the loss is a warning even at its usual rate, it is steady, and the episodes are only its peaks.
  const double usual = episodes.usual_rate * jvm.recorded_seconds(warm);
  if (counts == Counts::kAlways && episodes.all.size() > 1 &&
      Impact::of_lost_time(lost_in(jvm, warm, usual, losers)).warns())
    return loss;
  bool tell_more = episodes.amount() >= kShareInEpisodes * seconds.sum_in(warm);
  for (const Period period : {episodes.worst().period, cluster_around_worst(episodes)})
    tell_more |= consider(period, episodes.usual_rate);
  if (!tell_more) return loss;
  loss.period = episodes.worst().period;
  loss.seconds = seconds.sum_in(loss.period);
  loss.episodes = std::move(episodes);
  return loss;
}

Loss weigh_pauses(const ExaminedJvm& jvm, const Series& seconds, Counts counts) {
  const auto all_time = [&](Period period) { return jvm.recorded_seconds(period); };
  return weigh_loss(jvm, seconds, {all_time, all_time, 0.08, true}, counts);
}

Loss weigh_waits(const ExaminedJvm& jvm, const BookedPool& pool, const Series& seconds, Counts counts) {
  return weigh_loss(jvm, seconds,
                    {[&](Period period) { return pool.busy_seconds(period); },
                     [&](Period period) { return pool.capacity(period); }, 0.4},
                    counts);
}

Loss weigh_cpu(const ExaminedJvm& jvm, const Series& seconds, Counts counts) {
  const auto capacity = [&](Period period) {
    const bool is_saturated =
        jvm.cpus() > 0 && cores_used(jvm.probed, period).value_or(0) >= 0.9 * jvm.cpus();
    return is_saturated ? jvm.cpus() * jvm.recorded_seconds(period) : std::numeric_limits<double>::infinity();
  };
  return weigh_loss(jvm, seconds,
                    {[&](Period period) { return jvm.ledger.running_seconds.sum_in(period); }, capacity, 0.3},
                    counts);
}

}  // namespace jfr::diagnosis

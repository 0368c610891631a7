#include "views/diagnosis/evidence/episodes.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "libformat/model/stable_names.h"
#include "views/samples/blame.h"

namespace jfr {

Timeline::Timeline(const ExaminedJvm& jvm, int64_t resolution)
    : follows_start_up_(jvm.warm_nanos != INT64_MIN) {
  constexpr int64_t kMostSteps = 8192;
  const WideNanos unit = std::max(resolution, kStepOfRules);
  const WideNanos step = unit * (jvm.time.nanos() / kMostSteps / unit + 1);
  for (const auto& [first, last] : jvm.time.periods()) {
    for (int64_t begin = std::max(first, jvm.warm_nanos); begin < last; begin = steps_.back().end)
      steps_.push_back({begin, std::min(saturate_nanos(begin - begin % step + step), last)});
  }
}

void Timeline::add(int64_t begin, int64_t end, double amount) {
  auto step =
      std::partition_point(steps_.begin(), steps_.end(), [&](const Step& each) { return each.end <= begin; });
  if (end <= begin) {
    if (step != steps_.end() && step->begin <= begin) step->amount += amount;
    return;
  }
  const double rate = amount / seconds_between(begin, end);
  for (; step != steps_.end() && step->begin < end; ++step)
    step->amount += rate * seconds_between(std::max(begin, step->begin), std::min(end, step->end));
}

void Timeline::add(std::span<const Sample> rows, double amount_per_weight) {
  for (const Sample& row : rows)
    add(row.time, row.end(), static_cast<double>(row.weight.total) * amount_per_weight);
}

Episode Timeline::measure(Period period) const { return measure(steps_, period); }

Episode Timeline::measure(std::span<const Step> steps, Period period) {
  Episode inside{period};
  Episode outside;
  double all_seconds = 0;
  for (const Step& step : steps) {
    // The ends of an episode are blurred, so the second next to each is not usual time.
    const double distance =
        std::max(seconds_between(step.end, period.start), seconds_between(period.end, step.begin));
    all_seconds += step.seconds();
    if (distance >= 0 && distance < 1) continue;
    Episode& side = distance < 0 ? inside : outside;
    side.seconds += step.seconds();
    side.amount += step.amount;
  }
  inside.seconds = std::max(inside.seconds, 1e-9);
  inside.usual_rate = outside.seconds > 0 ? outside.rate() : 0;
  inside.share_of_time = inside.seconds / std::max(all_seconds, inside.seconds);
  return inside;
}

// Takes the stretch with most above a level, then moves the level to between that stretch and the rest.
std::optional<Episode> Timeline::search(std::span<const Step> steps, double least_excess) {
  constexpr int kRounds = 3;
  std::optional<Episode> episode;
  double level = std::max(measure(steps, {}).rate(), least_excess / 2);
  for (int round = 0; round < kRounds; ++round) {
    double best = 0;
    double running = 0;
    int64_t start = 0;
    std::optional<Period> period;
    for (const Step& step : steps) {
      if (running <= 0) start = step.begin;
      running = std::max(running, 0.0) + step.amount - level * step.seconds();
      if (running <= best) continue;
      best = running;
      period = {start, step.end};
    }
    if (!period) return episode;
    episode = measure(steps, *period);
    level = episode->usual_rate + 0.3 * episode->excess_rate();
  }
  for (const Step& step : steps) {
    const bool is_outside = step.begin >= episode->period.end || step.end <= episode->period.start;
    if (is_outside && step.amount > level * step.seconds())
      episode->recurrence += step.amount / episode->amount;
  }
  return episode;
}

std::optional<Episode> Timeline::find_episode(double least_excess, double factor) const {
  constexpr double kLeastUsualSeconds = 3;
  constexpr double kMostShareOfTime = 0.8;
  std::span<const Step> steps = steps_;
  std::optional<Episode> episode = search(steps, least_excess);
  // What is high from start-up on and then dies down is warm-up.
  if (episode && follows_start_up_ && seconds_between(steps.front().begin, episode->period.start) < 2) {
    steps = {std::partition_point(steps.begin(), steps.end(),
                                  [&](const Step& step) { return step.begin < episode->period.end; }),
             steps.end()};
    episode = search(steps, least_excess);
  }
  if (!episode || episode->share_of_time > kMostShareOfTime ||
      episode->seconds / episode->share_of_time - episode->seconds < kLeastUsualSeconds)
    return std::nullopt;
  return episode->excess_rate() >= least_excess && episode->rate() >= factor * episode->usual_rate
             ? episode
             : std::nullopt;
}

std::vector<Site> split_by_site(const SampleTables& tables, std::span<const Sample> rows, size_t limit) {
  // The last method stands for rows without frames.
  const size_t none = tables.stacks.functions().size();
  std::vector<size_t> methods;
  methods.reserve(rows.size());
  std::vector<std::pair<Weight, size_t>> totals(none + 1);
  for (const Sample& row : rows) {
    const FrameId frame = charged_frame(tables, row);
    auto& [weight, count] =
        totals[methods.emplace_back(frame == kNoId ? none : tables.stacks.frames()[frame].function)];
    weight += row.weight;
    ++count;
  }
  std::vector<size_t> ranked;
  for (size_t method = 0; method <= none; ++method) {
    if (totals[method].second > 0) ranked.push_back(method);
  }
  std::stable_sort(ranked.begin(), ranked.end(),
                   [&](size_t a, size_t b) { return totals[a].first.total > totals[b].first.total; });
  std::vector<Site> sites(std::min(ranked.size(), limit));
  std::vector<Site*> site_of(none + 1);
  for (size_t i = 0; i < sites.size(); ++i) {
    site_of[ranked[i]] = &sites[i];
    sites[i].weight = totals[ranked[i]].first;
    sites[i].rows.reserve(totals[ranked[i]].second);
  }
  for (size_t i = 0; i < rows.size(); ++i) {
    if (Site* site = site_of[methods[i]]) site->rows.push_back(rows[i]);
  }
  return sites;
}

double seconds_per_weight(const Profile& profile) {
  if (profile.unit == WeightUnit::kNanoseconds) return 1e-9;
  return static_cast<double>(profile.period_nanos > 0 ? profile.period_nanos : kUsualPeriodNanos) / 1e9;
}

std::string BusiestPool::text() const {
  if (glob.empty()) return "Virtual threads";
  return size == 1 ? name : fmt::format("{} of {} {} threads", threads, size, name);
}

BusiestPool busiest_pool(const SampleTables& tables, std::span<const Sample> rows) {
  if (rows.empty()) return {};
  std::map<uint32_t, Weight> by_thread;
  for (const Sample& row : rows) by_thread[row.thread] += row.weight;
  WeightTally<std::string_view> pools;
  for (const auto& [thread, weight] : by_thread)
    pools.add(pool_name(tables.threads[thread].name), weight.total);
  BusiestPool pool{std::string(pools.ranked().front().first)};
  const SampledThread* member = nullptr;
  for (uint32_t id = 0; id < tables.threads.size(); ++id) {
    const SampledThread& thread = tables.threads[id];
    if (pool_name(thread.name) != pool.name) continue;
    member = &thread;
    ++pool.size;
    pool.threads += by_thread.count(id);
  }
  if (member == nullptr || (member->is_virtual && member->id == 0)) return pool;
  pool.glob = pool.size == 1 ? member->name : pool.name + '*';
  if (pool.size == 1) pool.name = member->name;
  return pool;
}

}  // namespace jfr

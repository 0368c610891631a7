#include "views/analysis/samples/sample_rows.h"

#include <algorithm>
#include <array>
#include <bit>
#include <tuple>

#include "libformat/base/os/system.h"

namespace jfr::analysis {
namespace {

// In milliseconds. Each divides the next, so that a step never straddles a coarser one.
constexpr int64_t kResolutions[] = {1,     5,      10,     20,     100,     500,       1'000,
                                    2'000, 10'000, 20'000, 60'000, 300'000, 3'600'000, 86'400'000};

[[gnu::always_inline]] inline auto identity_of(const Sample& row, int64_t time) {
  return std::tuple(time, row.stack, row.thread, row.subject, row.owner, row.context, row.activity,
                    row.is_idle, row.is_throttled);
}

[[gnu::always_inline]] inline bool needs_own_row(const Sample& sample, int64_t resolution) {
  const bool is_long =
      model::is_wait(sample.activity) && sample.weight.events == 1 && sample.weight.total >= resolution;
  return (is_long && resolution != SampleRows::kTimeless) || resolution == SampleRows::kExact;
}

int64_t round_time(int64_t time, int64_t resolution) {
  return resolution == SampleRows::kTimeless ? 0 : time - time % resolution;
}

// Without a seed, so that the rows are the same in every run. A collision costs only a row.
[[gnu::always_inline]] inline uint64_t hash_of_row(const Sample& row, int64_t time) {
  return mix_hash(mix_hash(uint64_t{row.stack} << 32 | row.thread) ^
                  (uint64_t{row.subject} << 32 | row.owner) ^
                  mix_hash(static_cast<uint64_t>(time) + row.context));
}

}  // namespace

bool SampleRows::join(Sample& sample, size_t next) {
  if (needs_own_row(sample, resolution_)) return false;
  sample.time = round_time(sample.time, resolution_);
  return join(sample, sample.time, next, hash_of_row(sample, sample.time));
}

[[gnu::always_inline]] inline bool SampleRows::join(const Sample& sample, int64_t time, size_t next,
                                                    uint64_t hash) {
  const auto check = static_cast<uint32_t>(hash >> 32);
  for (size_t probe = 0;; ++probe) {
    Recent& recent = recent_[(hash + probe) & (recent_.size() - 1)];
    if (recent.hash == check && recent.row < next &&
        identity_of(rows_[recent.row], rows_[recent.row].time) == identity_of(sample, time)) {
      rows_[recent.row].weight += sample.weight;
      return true;
    }
    if (probe + 1 < probes_ && recent.row != kNoId) continue;
    recent = {check, static_cast<uint32_t>(next)};
    return false;
  }
}

void SampleRows::add(std::span<const Sample> samples) {
  constexpr size_t kGroupSize = 64;
  std::array<int64_t, kGroupSize> times;
  std::array<uint64_t, kGroupSize> hashes;
  while (!samples.empty()) {
    if (rows_.size() >= next_upkeep_) keep_up();
    // A group ends before the next upkeep can be due, since that may change the resolution and the table.
    const size_t room = next_upkeep_ > rows_.size() ? next_upkeep_ - rows_.size() : 1;
    const std::span<const Sample> group = samples.first(std::min({kGroupSize, samples.size(), room}));
    samples = samples.subspan(group.size());
    if (resolution_ == kExact) {
      rows_.insert(rows_.end(), group.begin(), group.end());
      continue;
    }
    const auto recent_for = [&](uint64_t hash) { return &recent_[hash & (recent_.size() - 1)]; };
    for (size_t i = 0; i < group.size(); ++i) {
      times[i] = round_time(group[i].time, resolution_);
      hashes[i] = hash_of_row(group[i], times[i]);
      __builtin_prefetch(recent_for(hashes[i]));
    }
    for (const uint64_t hash : std::span(hashes).first(group.size()))
      __builtin_prefetch(rows_.data() + std::min<size_t>(recent_for(hash)->row, rows_.size()));
    for (size_t i = 0; i < group.size(); ++i) {
      const bool may_join = !needs_own_row(group[i], resolution_);
      if (may_join && join(group[i], times[i], rows_.size(), hashes[i])) continue;
      rows_.push_back(group[i]);
      if (may_join) rows_.back().time = times[i];
    }
  }
}

void SampleRows::add_joined(std::span<const Sample> rows, int64_t resolution) {
  while (!rows.empty() && resolution == resolution_ && resolution != kTimeless) {
    const size_t size = std::min(rows.size(), next_upkeep_ - std::min(next_upkeep_, rows_.size()));
    rows_.insert(rows_.end(), rows.data(), rows.data() + size);
    if (size == rows.size()) return;
    add(rows[size]);  // This does the upkeep.
    rows = rows.subspan(size + 1);
  }
  add(rows);
}

// Rebuilds the hash table. Rows come roughly in the order of time, so with short steps only recent rows can
// be alike, and a small table that fits the CPU's cache finds most of them.
void SampleRows::join_all() {
  constexpr size_t kCachedPlaces = 16'384;
  constexpr size_t kMostProbes = 8;
  next_upkeep_ = limit_of_unpacked();
  if (resolution_ == kExact) return;
  const size_t roomy = std::bit_ceil(8 * rows_.size() + 256);
  const bool stays_small = resolution_ <= kNanosPerSecond && roomy >= kCachedPlaces;
  // A large table would take more memory than the rows, so it is filled more densely.
  const size_t places = std::min(
      roomy, stays_small ? kCachedPlaces : std::max(kCachedPlaces, std::bit_ceil(rows_.size() * 3 / 2)));
  probes_ = stays_small ? 1 : kMostProbes;
  if (places != recent_.size()) recent_ = std::vector<Recent>();  // Before the next is made.
  recent_.assign(places, {});
  size_t kept = 0;
  for (const Sample& row : rows_) {
    rows_[kept] = row;
    if (!join(rows_[kept], kept)) ++kept;
  }
  rows_.resize(kept);
  if (!stays_small) next_upkeep_ = std::min(next_upkeep_, places / 4 * 3);
}

void SampleRows::keep_up() {
  if (size() >= limit()) fit_budget();
  join_all();
}

void SampleRows::assign(std::vector<Sample> rows) {
  rows_ = std::move(rows);
  join_all();
  if (size() >= limit()) keep_up();
}

std::vector<Sample> SampleRows::take() {
  next_upkeep_ = 0;
  recent_ = std::vector<Recent>();
  rows_after_packing_ = 0;
  if (packed_.size() == 0) return std::exchange(rows_, {});
  os::release_freed_memory();
  packed_.push(std::exchange(rows_, {}));
  std::vector<Sample> all;
  all.reserve(packed_.size());
  for (PackedRows packed = std::exchange(packed_, {}); packed.size() > 0;) packed.pop_into(all);
  os::release_freed_memory();
  return all;
}

void SampleRows::set_budget(size_t budget) {
  budget_ = budget;
  next_upkeep_ = std::min(next_upkeep_, limit_of_unpacked());
}

void SampleRows::pack() {
  constexpr size_t kLeastRows = 65'536;
  if (rows_.size() < std::max(kLeastRows, rows_after_packing_ / 2 * 3)) return;
  const int64_t latest_step = rows_.back().time / resolution_;
  const auto latest =
      std::stable_partition(rows_.begin(), rows_.end() - kLeastRows / 2,
                            [&](const Sample& row) { return row.time / resolution_ != latest_step; });
  packed_.push({rows_.begin(), latest});
  rows_ = std::vector(latest, rows_.end());
  rows_after_packing_ = rows_.size();
  join_all();
  os::release_freed_memory();
}

void SampleRows::coarsen_to(int64_t resolution) {
  if (resolution <= resolution_) return;
  resolution_ = resolution;
  if (packed_.size() > 0) {
    packed_.push(rows_);
    SampleRows coarser(resolution);
    for (std::vector<Sample> block; packed_.size() > 0; block.clear()) {
      packed_.pop_into(block);
      for (const Sample& row : block) coarser.add(row);
      coarser.pack();
    }
    packed_ = std::move(coarser.packed_);
    rows_ = std::move(coarser.rows_);
  }
  join_all();
}

// Where most rows differ in their stacks, coarser times would gain little and lose the time axis.
void SampleRows::fit_budget() {
  constexpr int64_t kLeastSteps = 50;
  const auto [first, last] = std::minmax_element(
      rows_.begin(), rows_.end(), [](const Sample& a, const Sample& b) { return a.time < b.time; });
  const WideNanos span =
      WideNanos{std::max(last->time, packed_.times().end)} - std::min(first->time, packed_.times().start);
  for (const int64_t millis : kResolutions) {
    if (size() <= budget_ / 4 * 3 || WideNanos{millis} * kNanosPerMilli * kLeastSteps > span) break;
    coarsen_to(millis * kNanosPerMilli);
  }
  // Each upkeep passes over the unpacked rows, so the next waits until those have doubled.
  least_limit_ = size() <= budget_ / 4 * 3 ? 0 : size() + rows_.size() + 1;
}

}  // namespace jfr::analysis

#include "views/samples/sample_rows.h"

#include <algorithm>
#include <tuple>

namespace jfr {
namespace {

// In milliseconds. Each divides the next, so that a step never straddles a coarser one.
constexpr int64_t kResolutions[] = {1,     5,      10,     20,     100,     500,       1'000,
                                    2'000, 10'000, 20'000, 60'000, 300'000, 3'600'000, 86'400'000};

auto identity_of(const Sample& row) {
  return std::tuple(row.time, row.stack, row.thread, row.subject, row.owner, row.activity, row.is_idle,
                    row.is_throttled);
}

}  // namespace

void SampleRows::place(Sample& sample) {
  const bool is_long =
      is_wait(sample.activity) && sample.weight.events == 1 && sample.weight.total >= resolution_;
  if (resolution_ == kExact || (is_long && resolution_ != kTimeless)) return rows_.push_back(sample);
  sample.time = resolution_ == kTimeless ? 0 : sample.time - sample.time % resolution_;
  const uint64_t hash = mix_hash(mix_hash((uint64_t{sample.stack} << 32 | sample.thread) ^ hash_seed()) ^
                                 (uint64_t{sample.subject} << 32 | sample.owner)) ^
                        static_cast<uint64_t>(sample.time);
  const auto next = static_cast<uint32_t>(rows_.size());
  for (uint64_t key = hash;; ++key) {  // Two rows with one hash take neighbouring keys.
    const uint32_t index = places_.insert(key, next);
    if (index == next) return rows_.push_back(sample);
    if (identity_of(rows_[index]) != identity_of(sample)) continue;
    rows_[index].weight += sample.weight;
    return;
  }
}

std::vector<Sample> SampleRows::take() {
  places_ = KeyMap();
  return std::exchange(rows_, {});
}

void SampleRows::coarsen_to(int64_t resolution) {
  if (resolution <= resolution_) return;
  resolution_ = resolution;
  for (Sample& row : take()) place(row);
}

// Where most rows differ in their stacks, coarser times would gain little and lose the time axis.
void SampleRows::fit_budget() {
  constexpr int64_t kLeastSteps = 50;
  const auto [first, last] = std::minmax_element(
      rows_.begin(), rows_.end(), [](const Sample& a, const Sample& b) { return a.time < b.time; });
  const WideNanos span = WideNanos{last->time} - first->time;
  for (const int64_t millis : kResolutions) {
    if (rows_.size() <= budget_ / 4 * 3 || WideNanos{millis} * kNanosPerMilli * kLeastSteps > span) break;
    coarsen_to(millis * kNanosPerMilli);
  }
  limit_ = std::max(budget_, 2 * rows_.size());
}

}  // namespace jfr

#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include "libformat/model/sample_sources.h"
#include "views/analysis/samples/packed_rows.h"
#include "views/analysis/samples/stack_table.h"

namespace jfr::analysis {

// What a set of samples weighs together.
struct Weight {
  int64_t total = 0;  // Saturates.
  int64_t events = 0;
  double squares = 0;  // The sum of the samples' squared weights, which estimates the total's variance.
  // In the profiles of CPU and wall-clock time, the time that the samples stand for, whatever the unit of
  // `total`. For the JDK's sampler it is an estimate, and not the same for each sample.
  int64_t nanos = 0;

  static Weight of_sample(int64_t weight) {
    return {weight, 1, static_cast<double>(weight) * static_cast<double>(weight)};
  }
  void scale(int64_t factor) {
    total = saturate_nanos(WideNanos{total} * factor);
    squares *= static_cast<double>(factor) * static_cast<double>(factor);
  }
  Weight& operator+=(const Weight& other) {
    if (__builtin_add_overflow(total, other.total, &total)) total = INT64_MAX;
    if (__builtin_add_overflow(nanos, other.nanos, &nanos)) nanos = INT64_MAX;
    events += other.events;
    squares += other.squares;
    return *this;
  }
};

// One sample, or several that differ only in their time within one step of the rows' resolution.
struct Sample {
  int64_t time = 0;  // Since 1970. A single wait lasts from here for as long as it weighs.
  Weight weight;
  StackId stack = kNoId;
  uint32_t thread = kNoId;
  uint32_t subject = kNoId;  // The class that was allocated, waited for or thrown, if there is one.
  uint32_t owner = kNoId;    // The thread that held the monitor, if that is known.
  uint32_t context = kNoId;  // Of a wait or a native sample.
  model::Activity activity = model::Activity::kRunning;
  bool is_idle = false;       // See RestFinder, and for an exception HarmlessThrows.
  bool is_throttled = false;  // The JVM may have left out others like it.

  // The end of a single wait. Anything else takes no time.
  int64_t end() const {
    return model::is_wait(activity) && weight.events == 1 ? saturate_nanos(WideNanos{time} + weight.total)
                                                          : time;
  }
};

// Copies field by field: wide moves would wait until the fields that were just set have reached the cache.
[[gnu::always_inline]] inline Sample& append_fresh_sample(const Sample& sample, std::vector<Sample>& rows) {
  const auto& [time, weight, stack, thread, subject, owner, context, activity, is_idle, is_throttled] =
      sample;
  Sample& row = rows.emplace_back();
  std::tie(row.time, row.weight.total, row.weight.events, row.weight.squares, row.weight.nanos) =
      std::tie(time, weight.total, weight.events, weight.squares, weight.nanos);
  std::tie(row.stack, row.thread, row.subject, row.owner, row.context, row.activity, row.is_idle,
           row.is_throttled) =
      std::tie(stack, thread, subject, owner, context, activity, is_idle, is_throttled);
  return row;
}

// Rows whose number stays bounded: past the budget their times get coarser, and no weight is lost. Most rows
// that are alike become one. Finding them all would cost more than the few that stay apart.
class SampleRows {
 public:
  static constexpr int64_t kTimeless = INT64_MAX;
  static constexpr int64_t kExact = 1;  // No rows are joined within the budget.

  explicit SampleRows(int64_t resolution = kTimeless, size_t budget = SIZE_MAX)
      : resolution_(resolution), budget_(budget) {}

  // A wait that is longer than the resolution keeps its own row and its exact time.
  [[gnu::always_inline]] void add(const Sample& sample) {
    if (rows_.size() >= next_upkeep_) [[unlikely]] {
      keep_up();
    }
    const size_t place = rows_.size();
    if (join(append_fresh_sample(sample, rows_), place)) rows_.pop_back();
  }
  // The same as adding each in turn, but faster, because the lookups overlap.
  void add(std::span<const Sample> samples);
  // For rows that were already joined at `resolution`, with those of another stretch of the recording. Few
  // such rows are alike, unless they have no times.
  void add_joined(std::span<const Sample> rows, int64_t resolution);
  // As adding each of them to no rows, but in place.
  void assign(std::vector<Sample> rows);
  SampleRows without_rows() const { return SampleRows(resolution_, budget_); }
  void reserve(size_t rows) { rows_.reserve(rows); }
  void coarsen_to(int64_t resolution);
  void set_budget(size_t budget);
  // If there are many rows, packs the older ones. The newest, and all in the latest step of time, stay for
  // later samples to join. Packed rows are missing from rows(), until take() unpacks them.
  void pack();

  // In order of appearance.
  const std::vector<Sample>& rows() const { return rows_; }
  size_t size() const { return packed_.size() + rows_.size(); }
  int64_t resolution() const { return resolution_; }
  // Leaves no rows.
  std::vector<Sample> take();

 private:
  struct Recent {
    uint32_t hash = 0;
    uint32_t row = kNoId;
  };

  // Adds the sample to a row like it, or else notes that it will be the row `next`.
  bool join(Sample& sample, size_t next);
  // The same for a sample whose rounded time and hash are known.
  bool join(const Sample& sample, int64_t time, size_t next, uint64_t hash);
  size_t limit() const { return std::max(budget_, least_limit_); }
  size_t limit_of_unpacked() const { return limit() - std::min(limit(), packed_.size()); }
  void join_all();
  void keep_up();
  void fit_budget();

  int64_t resolution_;
  size_t budget_;
  size_t least_limit_ = 0;  // Above the budget if the rows could not be made to fit.
  size_t next_upkeep_ = 0;
  size_t rows_after_packing_ = 0;
  PackedRows packed_;
  std::vector<Sample> rows_;
  std::vector<Recent> recent_;  // The last rows with each hash.
  size_t probes_ = 1;           // The places in it that a row may take.
};

}  // namespace jfr::analysis

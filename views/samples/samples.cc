#include "views/samples/samples.h"

#include <tuple>

namespace jfr {

bool weigh_in_nanoseconds(Profile& profile) {
  if (profile.unit != WeightUnit::kSamples) return true;
  const int64_t period = std::exchange(profile.period_nanos, 0);
  const int64_t factor = period > 0 ? period : kUsualPeriodNanos;
  for (Sample& row : profile.rows) row.weight.scale(factor);
  profile.weight.scale(factor);
  profile.unit = WeightUnit::kNanoseconds;
  return period > 0;
}

const Profile* Samples::first_profile() const {
  for (const Profile& profile : profiles) {
    if (profile.source != nullptr) return &profile;
  }
  return nullptr;
}

std::vector<Sample> sum_rows(const SampleTables& tables, std::span<const Sample> rows, SumBy by,
                             const std::function<bool(const Sample&)>& is_wanted) {
  std::map<std::string_view, uint32_t> first_by_name;
  std::vector<uint32_t> threads(tables.threads.size(), kNoId);
  for (uint32_t i = 0; by.thread && i < threads.size(); ++i)
    threads[i] = first_by_name.try_emplace(tables.threads[i].name, i).first->second;
  std::vector<Sample> sums;
  std::vector<uint32_t> last_of_stack(tables.stacks.stacks().size(), kNoId);
  KeyMap variants;  // Numbers what is kept beside the stack.
  KeyMap places;
  for (const Sample& row : rows) {
    if (is_wanted && !is_wanted(row)) continue;
    const Sample kept{.stack = row.stack,
                      .thread = by.thread ? threads[row.thread] : kNoId,
                      .subject = by.subject ? row.subject : kNoId,
                      .activity = by.activity ? row.activity : Activity::kRunning,
                      .is_throttled = by.activity && row.is_throttled};
    const auto kind_of = [](const Sample& each) {
      return std::tuple(each.thread, each.subject, each.activity, each.is_throttled);
    };
    // A stack nearly always comes with the same thread and class as before.
    uint32_t& place = last_of_stack[row.stack];
    if (place == kNoId || kind_of(sums[place]) != kind_of(kept)) {
      const uint64_t pair =
          variants.insert(uint64_t{kept.thread} << 32 | kept.subject, static_cast<uint32_t>(variants.size()));
      const uint64_t variant =
          pair << 6 | static_cast<uint64_t>(kept.activity) << 1 | (kept.is_throttled ? 1 : 0);
      place = places.insert(variant << 32 | row.stack, static_cast<uint32_t>(sums.size()));
      if (place == sums.size()) sums.push_back(kept);
    }
    sums[place].weight += row.weight;
  }
  return sums;
}

}  // namespace jfr

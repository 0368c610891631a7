#include "views/samples/samples.h"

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

std::vector<Sample> sum_rows(const SampleTables& tables, std::span<const Sample> rows, SumBy by) {
  std::map<std::string_view, uint32_t> first_by_name;
  std::vector<uint32_t> threads(tables.threads.size(), kNoId);
  for (uint32_t i = 0; by.thread && i < threads.size(); ++i)
    threads[i] = first_by_name.try_emplace(tables.threads[i].name, i).first->second;
  SampleRows sums;
  for (const Sample& row : rows) {
    sums.add({.weight = row.weight,
              .stack = row.stack,
              .thread = threads[row.thread],
              .subject = by.subject ? row.subject : kNoId});
  }
  return sums.take();
}

}  // namespace jfr

#include "views/query/execution/groups.h"

namespace jfr {

Groups::Groups(const Grouping& grouping, const Clock& clock) : key_size_(grouping.keys.size()) {
  for (const Grouping::Accumulation& accumulation : grouping.accumulations)
    accumulators_.push_back(Accumulator::create(accumulation.family, clock));
}

size_t Groups::add(uint64_t hash, std::span<const Scalar> new_key) {
  by_hash_.insert(hash, static_cast<uint32_t>(size_));
  keys_.insert(keys_.end(), new_key.begin(), new_key.end());
  for (const std::unique_ptr<Accumulator>& each : accumulators_) each->add_group();
  return size_++;
}

void Groups::merge(Groups& part, SymbolImporter& importer) {
  std::vector<size_t> places(part.size());
  std::vector<Scalar> imported(key_size_);
  for (size_t group = 0; group < part.size(); ++group) {
    for (size_t i = 0; i < key_size_; ++i) imported[i] = importer(part.key(group)[i]);
    places[group] = find_or_add(imported);
  }
  for (size_t i = 0; i < accumulators_.size(); ++i)
    accumulators_[i]->merge(*part.accumulators_[i], places, importer);
}

}  // namespace jfr

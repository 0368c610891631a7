#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "views/query/execution/accumulator.h"

namespace jfr {

// The groups of one query, numbered as they were first seen, with their accumulators.
class Groups {
 public:
  // The clock is that of the events that will be added, if any will.
  explicit Groups(const Grouping& grouping, const Clock& clock = {});

  size_t size() const { return size_; }
  std::span<const Scalar> key(size_t group) const { return {keys_.data() + group * key_size_, key_size_}; }
  Accumulator& accumulator(size_t index) { return *accumulators_[index]; }

  size_t find_or_add(std::span<const Scalar> wanted) {
    return wanted.empty() && size_ > 0 ? 0 : look_up(wanted);
  }

  // `part` is used up.
  void merge(Groups& part, SymbolImporter& importer);

 private:
  size_t look_up(std::span<const Scalar> wanted) {
    const auto is_wanted = [&](size_t group) {
      return std::equal(wanted.begin(), wanted.end(), key(group).begin(),
                        [](Scalar a, Scalar b) { return a.is_identical_to(b); });
    };

    uint64_t hash = seed_;
    for (const Scalar part : wanted) hash = mix_hash(hash ^ part.hash_input());
    // Keys whose hashes collide take the following numbers.
    for (;; ++hash) {
      const uint32_t group = by_hash_.find(hash);
      if (group == KeyMap::kAbsent) return add(hash, wanted);
      if (is_wanted(group)) return group;
    }
  }
  size_t add(uint64_t hash, std::span<const Scalar> new_key);

  size_t key_size_;
  size_t size_ = 0;
  uint64_t seed_ = hash_seed();
  KeyMap by_hash_;
  std::vector<Scalar> keys_;
  std::vector<std::unique_ptr<Accumulator>> accumulators_;
};

}  // namespace jfr

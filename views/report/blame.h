// Lays a profile's weight at the door of the user's own code.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "views/profile/profile.h"

namespace jfr {

// Adds up weights by key, to find the key that has most.
template <class Key>
class WeightTally {
 public:
  void add(const Key& key, int64_t weight) { weights_[key] += Weight::of_sample(weight); }
  // The heaviest first, and ties in the order of their keys.
  std::vector<std::pair<Key, int64_t>> ranked() const {
    std::vector<std::pair<Key, int64_t>> ranks;
    for (const auto& [key, weight] : weights_) ranks.emplace_back(key, weight.total);
    std::stable_sort(ranks.begin(), ranks.end(),
                     [](const auto& a, const auto& b) { return a.second > b.second; });
    return ranks;
  }

 private:
  std::map<Key, Weight> weights_;
};

struct Blame {
  std::string code;  // The method, with its heaviest line.
  int64_t weight = 0;
  std::string innermost;  // The heaviest frame or class on top of it, or empty if that is the method itself.
  int64_t innermost_weight = 0;
};

// The heaviest first. Each stack counts for its first frame of the user's own code, or without one for its
// innermost method. The constructors of the stack's class, which are on top of any exception, do not count.
std::vector<Blame> blame_own_code(const Profile& profile, size_t limit);

// "java.util.HashMap.put" gives "HashMap.put", and "java.lang.String[]" gives "String[]".
std::string without_package(std::string_view name);

}  // namespace jfr

#pragma once

#include <vector>

#include "libformat/base/key_map.h"
#include "views/value/scalar.h"

namespace jfr {

// Scalars that took work to make, by a number that stands for them.
class ScalarCache {
 public:
  template <class Make>
  Scalar get(uint64_t key, const Make& make) {
    const uint32_t known = places_.find(key);
    if (known != KeyMap::kAbsent) [[likely]] {
      return values_[known];
    }
    const Scalar made = make();
    places_.insert(key, static_cast<uint32_t>(values_.size()));
    return values_.emplace_back(made);
  }

  // It stays ready for as many again.
  void clear() {
    places_ = KeyMap(values_.size());
    values_.clear();
  }

 private:
  KeyMap places_;
  std::vector<Scalar> values_;
};

}  // namespace jfr

#pragma once

#include <optional>
#include <vector>

#include "libformat/reader/chunk.h"
#include "views/table/scalar.h"

namespace jfr {

// The innermost method of every stack trace in a chunk, which is what most profiles group by. Looking up
// stack traces as events name them would miss the cache several times for each; one sweep over the pool does
// not.
class TopMethods {
 public:
  struct Method {
    Slot slot;
    std::optional<Scalar> name;  // Left to the caller.
  };

  // Whether stack traces of this type hold the usual frames.
  static bool can_read(const Type& stack_trace);

  TopMethods(const Chunk& chunk, const Type& stack_trace);

  // Null if there is no such stack trace, or it has no frames.
  Method* find(uint64_t stack_key) {
    const uint64_t place = stack_key - least_key_;
    const uint32_t index = place < by_place_.size() ? by_place_[place] : by_key_.find(stack_key);
    return index < methods_.size() ? &methods_[index] : nullptr;
  }

 private:
  // HotSpot numbers stack traces in sequence, which a vector can index. Other keys are hashed.
  uint64_t least_key_ = UINT64_MAX;
  std::vector<uint32_t> by_place_;
  KeyMap by_key_;
  std::vector<Method> methods_;
};

}  // namespace jfr

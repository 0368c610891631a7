#pragma once

#include <optional>
#include <vector>

#include "libformat/reader/chunk.h"
#include "views/value/scalar.h"

namespace jfr {

// The innermost methods of a chunk's stack traces, which is what most profiles group by. Reading a stack
// trace when an event names it misses the cache, so once many have been asked for, one sweep reads the rest.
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
    const Slot stack = pools_.find(stack_trace_, stack_key);
    if (stack == kNoSlot) return nullptr;
    if (by_stack_[stack] == kUnread) read_or_sweep(stack);
    return by_stack_[stack] == kNoMethod ? nullptr : &methods_[by_stack_[stack]];
  }

 private:
  static constexpr uint32_t kUnread = UINT32_MAX;
  static constexpr uint32_t kNoMethod = UINT32_MAX - 1;

  void read_or_sweep(Slot stack);
  void read(Slot stack);

  const Chunk& chunk_;
  const ConstantPools& pools_;
  const Type& stack_trace_;
  int frames_field_;
  size_t reads_until_sweep_;
  std::vector<uint32_t> by_stack_;  // By slot, a place in `methods_`.
  KeyMap by_method_key_;
  std::vector<Method> methods_;
};

}  // namespace jfr

// The frames that rules look for by name. An outline of a stack keeps them, so a rule judges it as it does
// the whole stack.
#pragma once

#include "views/samples/stack_table.h"

namespace jfr {

enum class Landmark : uint8_t { kNone, kListSearch, kClassLoading, kDirectAllocation };

Landmark landmark_of(const ProfileFunction& function);

// A landmark counts above the user's own code. It also does among so many innermost frames, since it may call
// the user's equals() or findClass().
inline constexpr size_t kNearFrames = 3;

// Finds one landmark in the stacks of a table.
class LandmarkFinder {
 public:
  LandmarkFinder(const StackTable& table, Landmark landmark);

  bool is_in(StackId stack) const { return !frames_from_landmark(stack).empty(); }
  // The user's code that called it, or kNoId.
  FrameId caller_in(StackId stack) const;

 private:
  std::span<const FrameId> frames_from_landmark(StackId stack) const;

  const StackTable& table_;
  std::vector<bool> is_landmark_;  // By function.
};

}  // namespace jfr

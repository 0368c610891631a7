// The frames that rules look for by name. An outline of a stack keeps them, so a rule judges it as it does
// the whole stack.
#pragma once

#include "views/samples/stack_table.h"

namespace jfr {

enum class Landmark : uint8_t { kNone, kListSearch, kClassLoading, kDirectAllocation, kDebugLogging };

Landmark landmark_of(const ProfileFunction& function);

// A landmark counts above the user's own code. It also does among so many innermost frames, since it may call
// the user's equals() or findClass().
inline constexpr size_t kNearFrames = 3;

// The user's code that called it, or kNoId.
FrameId caller_of_landmark(const StackTable& table, StackId stack, Landmark landmark);

}  // namespace jfr

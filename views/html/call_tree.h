// Stacks merged by their common beginnings, which is what a flame graph draws.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "views/samples/stack_table.h"

namespace jfr {

// A weight now and, in a comparison, the weight before.
using WeightPair = std::array<int64_t, 2>;

struct WeightedStack {
  std::span<const FrameId> frames;  // Innermost first, and not empty.
  WeightPair weights;
};

// Frames of which each is the only child of the one before, and so has the same weight.
struct CallPath {
  uint32_t depth;  // Of the first frame. The roots have 0.
  std::vector<FrameId> frames;
  WeightPair total;
  WeightPair self;  // Of the last frame.
};

struct CallTree {
  std::vector<CallPath> paths;  // Each before its descendants.
  double cutoff = 0;            // The share of the heaviest path that was left out, or 0 if none was.
};

enum class CallDirection { kFromRoots, kFromLeaves };

// Keeps the heaviest paths that fit into `budget` numbers, each with its exact weight. `frame_ranks` gives
// each frame its place among siblings.
CallTree build_call_tree(std::span<const WeightedStack> stacks, std::span<const uint32_t> frame_ranks,
                         CallDirection direction, size_t budget);

}  // namespace jfr

#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "views/profile/frame_table.h"

namespace jfr {

// What a set of samples weighs together.
struct Weight {
  int64_t total = 0;  // Saturates.
  int64_t events = 0;
  double squares = 0;  // The sum of the samples' squared weights, which estimates the total's variance.

  static Weight of_sample(int64_t weight) {
    return {weight, 1, static_cast<double>(weight) * static_cast<double>(weight)};
  }
  Weight& operator+=(const Weight& other) {
    if (__builtin_add_overflow(total, other.total, &total)) total = INT64_MAX;
    events += other.events;
    squares += other.squares;
    return *this;
  }
};

// Distinct stacks with their weights, in order of first appearance. It refers to no chunk.
class Profile {
 public:
  struct Stack {
    std::span<FrameId> frames;  // Innermost first, and never empty.
    uint64_t hash;
    Weight weight;
  };

  FrameTable& table() { return table_; }
  const FrameTable& table() const { return table_; }
  const std::vector<Stack>& stacks() const { return stacks_; }
  const Weight& weight() const { return weight_; }

  // Before the first stack is added.
  void reserve(size_t stacks);
  void add(std::span<const FrameId> frames, const Weight& weight);
  // Returns the index here of each of the other's stacks.
  std::vector<uint32_t> add_all(Profile other);

 private:
  // A stack that is new gets no frames yet.
  uint32_t add_weight(std::span<const FrameId> frames, uint64_t hash, const Weight& weight);
  std::span<FrameId> store(std::span<const FrameId> frames);

  FrameTable table_;
  std::vector<Stack> stacks_;
  KeyMap stack_ids_;
  Weight weight_;
  std::vector<std::unique_ptr<FrameId[]>> blocks_;  // Hold the stacks' frames.
  std::span<FrameId> free_;
};

}  // namespace jfr

#include "views/profile/profile.h"

#include <algorithm>
#include <iterator>
#include <numeric>

namespace jfr {

void Profile::reserve(size_t stacks) {
  stacks_.reserve(stacks);
  stack_ids_ = KeyMap(stacks);
}

void Profile::add(std::span<const FrameId> frames, const Weight& weight) {
  // From the frames' content, so that the hash made beside a chunk still holds in the merged profile.
  uint64_t hash = frames.size();
  for (const FrameId frame : frames) hash = mix_hash(hash ^ table_.hash(frame));
  Stack& stack = stacks_[add_weight(frames, hash, weight)];
  if (stack.frames.empty()) stack.frames = store(frames);
}

std::vector<uint32_t> Profile::add_all(Profile other) {
  std::vector<uint32_t> indexes(other.stacks_.size());
  if (stacks_.empty() && table_.frames().empty()) {
    *this = std::move(other);
    std::iota(indexes.begin(), indexes.end(), 0);
    return indexes;
  }
  const std::vector<FrameId> ids = table_.add_all(std::move(other.table_));
  const size_t first_new = stacks_.size();
  for (size_t i = 0; i < indexes.size(); ++i) {
    const Stack& stack = other.stacks_[i];
    for (FrameId& frame : stack.frames) frame = ids[frame];
    indexes[i] = add_weight(stack.frames, stack.hash, stack.weight);
    if (stacks_[indexes[i]].frames.empty()) stacks_[indexes[i]].frames = stack.frames;
  }
  // Taking the other's blocks saves a copy, but would keep its known stacks too.
  if (2 * (stacks_.size() - first_new) > indexes.size()) {
    std::move(other.blocks_.begin(), other.blocks_.end(), std::back_inserter(blocks_));
  } else {
    for (Stack& stack : std::span(stacks_).subspan(first_new)) stack.frames = store(stack.frames);
  }
  return indexes;
}

uint32_t Profile::add_weight(std::span<const FrameId> frames, uint64_t hash, const Weight& weight) {
  weight_ += weight;
  const auto next = static_cast<uint32_t>(stacks_.size());
  for (uint64_t key = hash;; ++key) {  // Two stacks with one hash take neighbouring keys.
    const uint32_t index = stack_ids_.insert(key, next);
    if (index == next) break;
    Stack& known = stacks_[index];
    if (std::equal(frames.begin(), frames.end(), known.frames.begin(), known.frames.end())) {
      known.weight += weight;
      return index;
    }
  }
  stacks_.push_back({{}, hash, weight});
  return next;
}

std::span<FrameId> Profile::store(std::span<const FrameId> frames) {
  constexpr size_t kBlockSize = 16'384;
  if (frames.size() > free_.size()) {
    const size_t size = std::max(kBlockSize, frames.size());
    blocks_.push_back(std::make_unique_for_overwrite<FrameId[]>(size));
    free_ = {blocks_.back().get(), size};
  }
  const std::span<FrameId> stored = free_.first(frames.size());
  free_ = free_.subspan(frames.size());
  std::copy(frames.begin(), frames.end(), stored.begin());
  return stored;
}

}  // namespace jfr

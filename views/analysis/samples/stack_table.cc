#include "views/analysis/samples/stack_table.h"

#include <algorithm>
#include <atomic>
#include <iterator>
#include <numeric>
#include <stdexcept>

namespace jfr::analysis {
namespace {

uint64_t hash_function(const ProfileFunction& function) { return hash_text(hash_seed(), function.name); }

}  // namespace

uint32_t StackTable::add_function(ProfileFunction function) {
  const uint64_t hash = hash_function(function);
  return add_hashed_function(std::move(function), hash);
}

uint32_t StackTable::add_hashed_function(ProfileFunction&& function, uint64_t hash) {
  const auto next = static_cast<uint32_t>(functions_.size());
  for (uint64_t key = hash;; ++key) {  // Two functions with one hash take neighbouring keys.
    const uint32_t id = function_ids_.insert(key, next);
    if (id == next) break;
    if (functions_[id].name == function.name && functions_[id].class_length == function.class_length &&
        (!tells_owners_apart || functions_[id].owner == function.owner))
      return id;
  }
  functions_.push_back(std::move(function));
  frames_without_line_.push_back(kNoId);
  function_hashes_.push_back(hash);
  return next;
}

FrameId StackTable::add_frame(uint32_t function, int32_t line) {
  const auto next = static_cast<FrameId>(frames_.size());
  if (line == 0 && frames_without_line_[function] == kNoId) frames_without_line_[function] = next;
  const FrameId id =
      line == 0 ? frames_without_line_[function]
                : frames_with_line_.insert(uint64_t{function} << 32 | static_cast<uint32_t>(line), next);
  if (id == next) {
    frames_.push_back({function, line});
    frame_hashes_.push_back(mix_hash(function_hashes_[function] + static_cast<uint32_t>(line)));
  }
  return id;
}

// It depends on the frames' names and lines, not their ids, so a chunk's hashes still hold in the merged
// table.
uint64_t StackTable::hash_of_stack(std::span<const FrameId> frames, bool is_truncated) const {
  uint64_t hash = 2 * frames.size() + (is_truncated ? 1 : 0);
  // Two frames share each multiplication, since each has to wait for the one before.
  for (; frames.size() >= 2; frames = frames.subspan(2))
    hash = mix_hash(hash ^ frame_hashes_[frames[0]]) + frame_hashes_[frames[1]];
  return mix_hash(hash ^ (frames.empty() ? 0 : frame_hashes_[frames[0]]));
}

StackId StackTable::add_hashed_stack(std::span<const FrameId> frames, bool is_truncated, uint64_t hash) {
  const StackId id = find_stack(frames, hash, is_truncated);
  if (id == stacks_.size()) stacks_.push_back({store(frames), hash, is_truncated});
  return id;
}

// Finding a known stack takes three reads, each of which needs the one before.
void StackTable::prefetch_for_adding(std::span<const Stack> stacks, size_t next) const {
  const auto hash_ahead = [&](size_t steps) {
    return stacks[std::min(next + steps, stacks.size() - 1)].hash;
  };
  stack_ids_.prefetch(hash_ahead(12));
  if (const StackId id = stack_ids_.find(hash_ahead(8)); id != kNoId) __builtin_prefetch(&stacks_[id]);
  if (const StackId id = stack_ids_.find(hash_ahead(4)); id != kNoId) prefetch(id);
  // GCC drops the calls of a function that does nothing but prefetch.
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

std::span<const FrameId> StackTable::outline_of(StackId stack, Landmark landmark) const {
  if (outline_landmarks && std::ranges::count(*outline_landmarks, landmark) == 0)
    throw std::logic_error("the outlines of stacks lack a landmark that was not declared for this pass");
  return outline_of(stack);
}

void StackTable::fail_for_outlines() {
  throw std::logic_error("this pass read only outlines of stacks; use outline_of(), or read whole stacks");
}

StackId StackTable::find_stack(std::span<const FrameId> frames, uint64_t hash, bool is_truncated) {
  const auto next = static_cast<StackId>(stacks_.size());
  for (uint64_t key = hash;; ++key) {
    const StackId id = stack_ids_.insert(key, next);
    if (id == next) return id;
    const Stack& known = stacks_[id];
    if (known.is_truncated == is_truncated &&
        std::equal(frames.begin(), frames.end(), known.frames.begin(), known.frames.end())) {
      return id;
    }
  }
}

std::vector<StackId> StackTable::add_all(StackTable other) {
  std::vector<StackId> ids(other.stacks_.size());
  if (stacks_.empty() && functions_.empty()) {
    other.tells_owners_apart = tells_owners_apart;
    other.outline_landmarks = std::move(outline_landmarks);
    *this = std::move(other);
    std::iota(ids.begin(), ids.end(), 0);
    return ids;
  }
  std::vector<uint32_t> functions(other.functions_.size());
  for (size_t i = 0; i < functions.size(); ++i) {
    functions[i] = add_hashed_function(std::move(other.functions_[i]), other.function_hashes_[i]);
  }
  std::vector<FrameId> frames;
  frames.reserve(other.frames_.size());
  for (const Frame& frame : other.frames_) frames.push_back(add_frame(functions[frame.function], frame.line));

  const size_t first_new = stacks_.size();
  for (size_t i = 0; i < ids.size(); ++i) {
    prefetch_for_adding(other.stacks_, i);
    const Stack& stack = other.stacks_[i];
    for (FrameId& frame : stack.frames) frame = frames[frame];
    ids[i] = find_stack(stack.frames, stack.hash, stack.is_truncated);
    if (ids[i] == stacks_.size()) stacks_.push_back(stack);
  }
  // Taking over the other's blocks saves a copy, but also keeps its duplicates. It pays if most stacks are
  // new.
  if (2 * (stacks_.size() - first_new) > ids.size() && other.blocks_.size() > 1) {
    std::move(other.blocks_.begin(), other.blocks_.end(), std::back_inserter(blocks_));
  } else {
    for (Stack& stack : std::span(stacks_).subspan(first_new)) stack.frames = store(stack.frames);
  }
  return ids;
}

std::span<FrameId> StackTable::store(std::span<const FrameId> frames) {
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

std::string frame_label(const ProfileFunction& function, int32_t line) {
  return line > 0 ? function.name + ':' + std::to_string(line) : function.name;
}

}  // namespace jfr::analysis

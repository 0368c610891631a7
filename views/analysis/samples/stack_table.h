// A table of distinct stacks, frames and functions, each numbered in order of appearance. It refers to no
// chunk.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "libformat/base/key_map.h"
#include "libformat/model/own_code.h"

namespace jfr::analysis {

// The pages' scripts and styles know these by number.
enum class FrameKind : uint8_t {
  kApplication,  // Java code that is neither the JDK's nor a library's.
  kJdk,
  kNative,  // C, and Java methods declared native.
  kJvm,     // C++.
  kKernel,
  kLibrary,
};

struct ProfileFunction {
  std::string name;
  FrameKind kind;
  uint32_t class_length = 0;  // Of the class at the start of a Java method's name.
  model::CodeOwner owner = model::CodeOwner::kJdk;
  bool is_telling = false;  // A Java method, and not of the collections, strings and the like.

  std::string_view class_name() const { return std::string_view(name).substr(0, class_length); }
};

// "java.util.HashMap.put", or with a positive line "java.util.HashMap.put:618".
std::string frame_label(const ProfileFunction& function, int32_t line);

// What is shown for a sample without frames, and for the outer frames that the JVM dropped.
inline constexpr std::string_view kNoStackLabel = "[no stack]";
inline constexpr std::string_view kTruncatedLabel = "[truncated]";

using FrameId = uint32_t;
using StackId = uint32_t;
inline constexpr uint32_t kNoId = KeyMap::kAbsent;

// Recognises frames that an analysis looks for by name, such as ArrayList.contains. An outline of a stack
// keeps the landmarks that were declared for its pass: see StackExtent::kOutline.
using Landmark = bool (*)(const ProfileFunction& function);

class StackTable {
 public:
  struct Frame {
    uint32_t function;
    int32_t line;  // 0 if it is unknown or not wanted.
  };
  struct Stack {
    std::span<FrameId> frames;  // Read them through frames_of() or outline_of().
    uint64_t hash;
    bool is_truncated;
  };

  uint32_t add_function(ProfileFunction function);
  FrameId add_frame(uint32_t function, int32_t line);
  StackId add_stack(std::span<const FrameId> frames, bool is_truncated) {
    return add_hashed_stack(frames, is_truncated, hash_of_stack(frames, is_truncated));
  }
  // add_stack() in two steps, so that other threads can do the first.
  uint64_t hash_of_stack(std::span<const FrameId> frames, bool is_truncated) const;
  StackId add_hashed_stack(std::span<const FrameId> frames, bool is_truncated, uint64_t hash);
  // Call it before adding each of `stacks` in turn. It prefetches for those that come soon after `next`.
  void prefetch_for_adding(std::span<const Stack> stacks, size_t next) const;
  // Adds all of another table, and returns the id here of each of its stacks.
  std::vector<StackId> add_all(StackTable other);

  const std::vector<ProfileFunction>& functions() const { return functions_; }
  const std::vector<Frame>& frames() const { return frames_; }
  const std::vector<Stack>& stacks() const { return stacks_; }
  // Innermost first, and empty if the event has none. Throws std::logic_error if the table holds outlines, so
  // that no code takes an outline for the whole stack.
  std::span<const FrameId> frames_of(StackId stack) const {
    if (outline_landmarks) [[unlikely]] {
      fail_for_outlines();
    }
    return outline_of(stack);
  }
  // For code that needs only what StackExtent::kOutline keeps. It gets the whole stack if that was read.
  std::span<const FrameId> outline_of(StackId stack) const { return stacks_[stack].frames; }
  // The same for code that looks for a landmark. Throws std::logic_error if the outlines do not keep it.
  std::span<const FrameId> outline_of(StackId stack, Landmark landmark) const;
  const ProfileFunction& function_of(FrameId frame) const { return functions_[frames_[frame].function]; }
  std::string label(FrameId frame) const { return frame_label(function_of(frame), frames_[frame].line); }
  void prefetch(StackId stack) const {
    constexpr size_t kFramesInALine = 16;
    const std::span<const FrameId> frames = outline_of(stack);
    for (size_t i = 0; i < frames.size(); i += kFramesInALine) __builtin_prefetch(&frames[i]);
  }

  // A method may be own code in one JVM and a library in another. If this is set, those are two functions.
  // Otherwise the first JVM decides the owner.
  bool tells_owners_apart = false;
  // Set if stacks may be outlines, to the landmarks that they keep.
  std::optional<std::vector<Landmark>> outline_landmarks;

 private:
  [[noreturn]] static void fail_for_outlines();
  uint32_t add_hashed_function(ProfileFunction&& function, uint64_t hash);
  // The id of a stack that is new is the next one, and the caller must add it.
  StackId find_stack(std::span<const FrameId> frames, uint64_t hash, bool is_truncated);
  std::span<FrameId> store(std::span<const FrameId> frames);

  std::vector<ProfileFunction> functions_;
  std::vector<uint64_t> function_hashes_;
  KeyMap function_ids_;
  std::vector<Frame> frames_;
  std::vector<uint64_t> frame_hashes_;        // The same for equal frames of any table.
  std::vector<FrameId> frames_without_line_;  // By function.
  KeyMap frames_with_line_;
  std::vector<Stack> stacks_;
  KeyMap stack_ids_;
  std::vector<std::unique_ptr<FrameId[]>> blocks_;  // Hold the stacks' frames.
  std::span<FrameId> free_;
};

// A table from a stack and what goes with it, such as a thread, to an index. Most stacks come in one variant,
// which needs no hashing.
class StackVariants {
 public:
  explicit StackVariants(size_t stacks = 0) : first_(stacks) {}

  // Returns the pair's index, which is `index` if the pair was new.
  uint32_t insert(StackId stack, uint32_t variant, uint32_t index) {
    First& first = first_[stack];
    if (first.index == kNoId) first = {variant, index};
    return first.variant == variant ? first.index : others_.insert(uint64_t{stack} << 32 | variant, index);
  }

 private:
  struct First {
    uint32_t variant = 0;
    uint32_t index = kNoId;
  };

  std::vector<First> first_;
  KeyMap others_;
};

}  // namespace jfr::analysis

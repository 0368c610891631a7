#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "libformat/base/key_map.h"

namespace jfr {

// The pages' scripts and styles know these by number.
enum class FrameKind : uint8_t {
  kApplication,  // Java code that is not the JDK's.
  kJdk,
  kNative,  // C, and Java methods declared native.
  kJvm,     // C++.
  kKernel,
  kThread,  // Put below the outermost frame.
  kClass,   // What was allocated, waited for or thrown, put above the innermost frame.
  kMarker,  // Stands for frames that were not recorded.
};

struct ProfileFunction {
  std::string name;
  FrameKind kind;
  uint32_t class_length = 0;  // Of the class at the start of a Java method's name.

  std::string_view class_name() const { return std::string_view(name).substr(0, class_length); }
};

// "java.util.HashMap.put", or with a positive line "java.util.HashMap.put:618".
std::string frame_label(const ProfileFunction& function, int32_t line);

using FrameId = uint32_t;
inline constexpr FrameId kNoFrame = KeyMap::kAbsent;

// Numbers the distinct functions, and the distinct pairs of a function and a line, in order of appearance.
class FrameTable {
 public:
  struct Frame {
    uint32_t function;
    int32_t line;  // 0 if it is unknown or not wanted.
  };

  uint32_t add_function(ProfileFunction function);
  FrameId add_frame(uint32_t function, int32_t line);
  // Adds all of another table, and returns the id here of each of its frames.
  std::vector<FrameId> add_all(FrameTable other);

  const std::vector<ProfileFunction>& functions() const { return functions_; }
  const std::vector<Frame>& frames() const { return frames_; }
  const ProfileFunction& function_of(FrameId frame) const { return functions_[frames_[frame].function]; }
  std::string label(FrameId frame) const { return frame_label(function_of(frame), frames_[frame].line); }
  // The same for equal frames of any table.
  uint64_t hash(FrameId frame) const { return frame_hashes_[frame]; }

 private:
  uint32_t add_hashed_function(ProfileFunction&& function, uint64_t hash);

  std::vector<ProfileFunction> functions_;
  std::vector<uint64_t> function_hashes_;
  KeyMap function_ids_;
  std::vector<Frame> frames_;
  std::vector<uint64_t> frame_hashes_;
  std::vector<FrameId> frames_without_line_;  // By function.
  KeyMap frames_with_line_;
};

}  // namespace jfr

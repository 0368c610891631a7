#include "views/samples/landmarks.h"

#include <algorithm>

namespace jfr {
namespace {

constexpr std::string_view kListSearches[] = {"java.util.AbstractCollection.contains",
                                              "java.util.ArrayList.contains",
                                              "java.util.ArrayList.indexOf",
                                              "java.util.ArrayList.remove",
                                              "java.util.Arrays$ArrayList.indexOf",
                                              "java.util.LinkedList.indexOf",
                                              "java.util.LinkedList.node",
                                              "java.util.LinkedList.remove",
                                              "java.util.Vector.indexOf",
                                              "java.util.concurrent.CopyOnWriteArrayList.indexOf"};

}  // namespace

Landmark landmark_of(const ProfileFunction& function) {
  if (function.owner == CodeOwner::kUser) return Landmark::kNone;
  if (function.class_name().ends_with("ClassLoader")) return Landmark::kClassLoading;
  const std::string_view name = function.name;
  if (name == "java.nio.ByteBuffer.allocateDirect") return Landmark::kDirectAllocation;
  // These also run a lambda, or take from an end of the list.
  if (!name.starts_with("java.util.") || name.ends_with("If") || name.ends_with("First") ||
      name.ends_with("Last"))
    return Landmark::kNone;
  return std::ranges::any_of(kListSearches, [&](std::string_view start) { return name.starts_with(start); })
             ? Landmark::kListSearch
             : Landmark::kNone;
}

LandmarkFinder::LandmarkFinder(const StackTable& table, Landmark landmark) : table_(table) {
  for (const ProfileFunction& function : table.functions())
    is_landmark_.push_back(landmark_of(function) == landmark);
}

std::span<const FrameId> LandmarkFinder::frames_from_landmark(StackId stack) const {
  const std::span<const FrameId> frames = table_.frames_of(stack);
  bool is_above_own_code = true;
  for (size_t i = 0; i < frames.size() && (is_above_own_code || i < kNearFrames); ++i) {
    if (is_landmark_[table_.frames()[frames[i]].function]) return frames.subspan(i);
    is_above_own_code &= table_.function_of(frames[i]).owner != CodeOwner::kUser;
  }
  return {};
}

FrameId LandmarkFinder::caller_in(StackId stack) const {
  for (const FrameId frame : frames_from_landmark(stack)) {
    if (table_.function_of(frame).owner == CodeOwner::kUser) return frame;
  }
  return kNoId;
}

}  // namespace jfr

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
  if (function.class_name().ends_with("Logger") || function.class_name().ends_with("LoggerAdapter") ||
      function.class_name() == "org.apache.log4j.Category") {
    const std::string_view method = name.substr(function.class_length);
    if (method.starts_with(".debug") || method.starts_with(".trace") || method.starts_with(".fine"))
      return Landmark::kDebugLogging;
  }
  // These also run a lambda, or take from an end of the list.
  if (!name.starts_with("java.util.") || name.ends_with("If") || name.ends_with("First") ||
      name.ends_with("Last"))
    return Landmark::kNone;
  return std::ranges::any_of(kListSearches, [&](std::string_view start) { return name.starts_with(start); })
             ? Landmark::kListSearch
             : Landmark::kNone;
}

FrameId caller_of_landmark(const StackTable& table, StackId stack, Landmark landmark) {
  bool is_beyond = false;
  for (const FrameId frame : table.frames_of(stack)) {
    if (is_beyond && table.function_of(frame).owner == CodeOwner::kUser) return frame;
    is_beyond |= landmark_of(table.function_of(frame)) == landmark;
  }
  return kNoId;
}

}  // namespace jfr

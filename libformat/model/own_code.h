// Whose code a frame is. Classes are named with dots.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "libformat/reader/datum.h"

namespace jfr {

// In the order in which a cost is charged: to the innermost frame of the first kind that its stack has.
enum class CodeOwner : uint8_t {
  kUser,
  kUnknown,  // Neither in the user's packages nor in a well-known library.
  kLibrary,
  kJdk,  // Also what the JDK generates, and native code.
};

// By the name alone, so never kUser.
CodeOwner usual_owner(std::string_view class_name);

// Whether it is one of the JDK's basic classes, such as collections, strings and sockets.
bool is_core_class(std::string_view class_name);

// "com.acme" for "com.acme.shop.Cart", "shop" for "shop.Cart", and empty for a class without a package.
std::string_view root_package(std::string_view class_name);

// Whether the application declared this event type, and not the JVM or a profiler.
bool is_application_event(const Type& type);

class OwnCode {
 public:
  // The user's code is the classes that `globs` match. Without globs it is the root package of the main
  // class, or all unknown code if the JVM runs a jar or a library's launcher.
  OwnCode(std::vector<std::string> globs, std::string_view main_class);
  explicit OwnCode(const Chunk& chunk);

  CodeOwner owner_of(std::string_view class_name) const;
  CodeOwner owner_of_method(const Datum& method) const;
  // The innermost frame of the first CodeOwner that the stack has. Null if it has no frames.
  Datum charged_frame(const Datum& stack_trace) const;
  const std::vector<std::string>& globs() const { return globs_; }

 private:
  std::vector<std::string> globs_;
  std::string main_package_;
};

}  // namespace jfr

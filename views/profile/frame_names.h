// Names that are the same in every run of a program.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "libformat/reader/frames.h"
#include "views/profile/frame_table.h"

namespace jfr {

// Without the counter, address and hash that a JVM gives to lambdas and hidden classes:
// "Shop$$Lambda$14/0x0000000800c03000" gives "Shop$$Lambda".
std::string without_addresses(std::string_view text);

// As in source code, and without an address. "[unknown class]" for null.
std::string stable_class_name(const Datum& type);

// Names the methods of one chunk, and remembers their classes.
class FunctionNamer {
 public:
  explicit FunctionNamer(bool parameters) : parameters_(parameters) {}

  // "java.util.HashMap.put", with parameters "java.util.HashMap.put(Object, Object)", or a native symbol.
  ProfileFunction function_of(const FrameReader& frame);

 private:
  const ProfileFunction& class_of(const Datum& type);

  bool parameters_;
  std::unordered_map<Slot, ProfileFunction> classes_;  // Each as the start of its methods' names.
  std::string name_scratch_;
  std::string descriptor_scratch_;
};

}  // namespace jfr

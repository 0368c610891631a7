// Names that are the same in every run of a program.
#pragma once

#include <string>
#include <string_view>

#include "libformat/reader/datum.h"
#include "views/profile/frame_table.h"

namespace jfr {

// Without the counter, address and hash that a JVM gives to lambdas and hidden classes:
// "Shop$$Lambda$14/0x0000000800c03000" gives "Shop$$Lambda".
std::string without_addresses(std::string_view text);

// As in source code, and without an address. "[unknown class]" for null.
std::string stable_class_name(const Datum& type);

// "java.util.HashMap.put", with `parameters` "java.util.HashMap.put(Object, Object)", or a native symbol.
ProfileFunction function_of_frame(const Datum& method, const Datum& frame_type, bool parameters);

}  // namespace jfr

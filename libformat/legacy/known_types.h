// What the types of format 0.9 are called today.
#pragma once

#include <string_view>

namespace jfr {

struct KnownLegacyEvent {
  std::string_view path;      // The name that is made from its uri and path, less "hotspot.".
  std::string_view name;      // Without "jdk.". Empty for a type that today's JVMs do not have.
  std::string_view category;  // Separated by slashes.
  // Those that come first, or that change: `name`, `name=oldName` or either with `:rule`, between spaces.
  std::string_view fields;
};

// Null unless the type is known. `made_name` is the one made from its uri and path.
const KnownLegacyEvent* find_known_legacy_event(std::string_view made_name);

// The name of one of HotSpot's structures, from those of its fields joined by spaces. Empty if it is unknown.
std::string_view known_legacy_structure(std::string_view field_names);

}  // namespace jfr

// On Windows, <filesystem> does not take a plain string for UTF-8. So whatever a user can name becomes a path
// through as_path().
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace jfr {

inline std::filesystem::path as_path(std::string_view text) {
  return std::u8string(text.begin(), text.end());
}

}  // namespace jfr

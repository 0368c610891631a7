// Unlike those of <cctype>, these take any char and ignore the locale.
#pragma once

#include <string_view>

namespace jfr {

constexpr bool is_digit_char(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_upper_char(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_lower_char(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_letter_char(char c) { return is_upper_char(c) || is_lower_char(c); }
constexpr bool is_alnum_char(char c) { return is_letter_char(c) || is_digit_char(c); }
constexpr bool is_java_name_char(char c) { return is_alnum_char(c) || c == '_' || c == '$'; }
constexpr bool is_one_of(char c, std::string_view set) {
  for (const char member : set) {
    if (member == c) return true;
  }
  return false;
}

}  // namespace jfr

#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace jfr {

inline constexpr std::string_view kRedacted = "[REDACTED]";

// A secret within a text.
struct Find {
  size_t begin;
  size_t end;
  std::string_view key;       // Part of the text. Empty unless it was found by its key.
  std::string_view kind;      // What it is, where there is no key.
  bool may_be_prose = false;  // As after "token:", which also occurs in sentences.

  std::string_view in(std::string_view text) const { return text.substr(begin, end - begin); }
};

// What is known about a text from the field that holds it.
enum class TextSyntax : uint8_t {
  kAny,
  kJvmArguments,  // Joined by spaces without quotes, but each begins with a dash.
  kAgentOptions,  // One argument, so a space ends nothing.
  kCodeName,      // Of a class, a method or the like, and never rewritten.
};

constexpr bool is_digit_char(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_upper_char(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_lower_char(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_letter_char(char c) { return is_upper_char(c) || is_lower_char(c); }
constexpr bool is_alnum_char(char c) { return is_letter_char(c) || is_digit_char(c); }
constexpr bool is_one_of(char c, std::string_view set) {
  for (const char member : set) {
    if (member == c) return true;
  }
  return false;
}

}  // namespace jfr

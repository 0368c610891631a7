#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "libformat/base/text/ascii.h"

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

}  // namespace jfr

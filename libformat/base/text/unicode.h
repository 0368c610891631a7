// The project's text is UTF-8, while the JDK measures and orders text in UTF-16 code units.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace jfr {

inline constexpr char32_t kReplacementCharacter = 0xFFFD;

constexpr bool is_surrogate(char32_t c) { return c >= 0xD800 && c <= 0xDFFF; }

bool is_ascii(std::string_view text);

// A surrogate is written in three bytes like its neighbours, which is not valid UTF-8.
inline char* put_utf8(char* at, char32_t code_point) {
  const auto put = [&](char32_t byte) { *at++ = static_cast<char>(byte); };
  const auto trailing = [&](int shift) { return 0x80 | (code_point >> shift & 0x3F); };
  if (code_point < 0x80) {
    put(code_point);
    return at;
  }
  if (code_point >= 0x10000) put(0xF0 | code_point >> 18);
  if (code_point >= 0x800) put(code_point < 0x10000 ? 0xE0 | code_point >> 12 : trailing(12));
  put(code_point < 0x800 ? 0xC0 | code_point >> 6 : trailing(6));
  put(trailing(0));
  return at;
}
void append_utf8(std::string& out, char32_t code_point);

// Removes the first code point from `text`, which must not be empty. A malformed sequence gives U+FFFD
// and is as long as in Java's decoder. A three-byte surrogate is returned as it is.
char32_t take_code_point(std::string_view& text);

size_t utf16_length(std::string_view text);

// Negative, zero or positive, like Java's String.compareTo.
int compare_as_utf16(std::string_view a, std::string_view b);

}  // namespace jfr

#include "libformat/base/text/unicode.h"

#include <algorithm>
#include <cstdint>

#include "libformat/base/varints.h"

namespace jfr {

bool is_ascii(std::string_view text) {
  return are_single_byte_varints(reinterpret_cast<const uint8_t*>(text.data()), text.size());
}

void append_utf8(std::string& out, char32_t code_point) {
  char bytes[4];
  out.append(bytes, static_cast<size_t>(put_utf8(bytes, code_point) - bytes));
}

char32_t take_code_point(std::string_view& text) {
  const auto lead = static_cast<uint8_t>(text.front());
  text.remove_prefix(1);
  if (lead < 0x80) return lead;
  if (lead < 0xC2 || lead > 0xF4) return kReplacementCharacter;
  const int trailing = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
  // The second byte's range rules out overlong forms and values beyond U+10FFFF.
  uint8_t lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  uint8_t highest = lead == 0xF4 ? 0x8F : 0xBF;
  char32_t code_point = lead & (0x3FU >> trailing);
  for (int i = 0; i < trailing; ++i) {
    const uint8_t next = text.empty() ? 0 : static_cast<uint8_t>(text.front());
    if (next < lowest || next > highest) return kReplacementCharacter;
    text.remove_prefix(1);
    code_point = (code_point << 6) | (next & 0x3FU);
    lowest = 0x80;
    highest = 0xBF;
  }
  return code_point;
}

size_t utf16_length(std::string_view text) {
  size_t units = 0;
  for (const char c : text) {
    const auto byte = static_cast<uint8_t>(c);
    units += static_cast<size_t>((byte & 0xC0) != 0x80) + static_cast<size_t>(byte >= 0xF0);
  }
  return units;
}

int compare_as_utf16(std::string_view a, std::string_view b) {
  const auto [in_a, in_b] = std::mismatch(a.begin(), a.end(), b.begin(), b.end());
  if (in_a == a.end() || in_b == b.end()) return static_cast<int>(in_b == b.end()) - (in_a == a.end());
  // The orders differ only in that U+E000..U+FFFF, led by EE and EF, come after the surrogate pairs.
  const auto rank = [](char c) {
    const int byte = static_cast<uint8_t>(c);
    return byte == 0xEE || byte == 0xEF ? byte + 0x100 : byte;
  };
  return rank(*in_a) - rank(*in_b);
}

}  // namespace jfr

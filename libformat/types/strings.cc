#include "libformat/types/strings.h"

#include <fmt/core.h>

#include "libformat/base/error.h"
#include "libformat/base/text/unicode.h"

namespace jfr {
namespace {

void append_repaired_utf8(std::string& out, std::string_view text) {
  while (!text.empty()) {
    const char32_t code_point = take_code_point(text);
    append_utf8(out, is_surrogate(code_point) ? kReplacementCharacter : code_point);
  }
}

void append_utf16_varints(std::string& out, Bytes content, LoneSurrogates surrogates) {
  Cursor units(content, 0);
  while (units.remaining() > 0) {
    const auto unit = static_cast<char16_t>(units.varint());
    if (unit < 0x80) {
      out += static_cast<char>(unit);
      continue;
    }
    if (unit >= 0xD800 && unit < 0xDC00 && units.remaining() > 0) {
      Cursor ahead = units;
      if (const auto low = static_cast<char16_t>(ahead.varint()); low >= 0xDC00 && low < 0xE000) {
        append_utf8(out, 0x10000U + ((unit - 0xD800U) << 10) + (low - 0xDC00U));
        units = ahead;
        continue;
      }
    }
    append_lone_unit(out, unit, surrogates);
  }
}

}  // namespace

void fail_string_tag(uint64_t offset, uint8_t tag) {
  throw FormatError(offset, fmt::format("unknown string encoding {}", tag));
}

void append_lone_unit(std::string& out, char16_t unit, LoneSurrogates surrogates) {
  append_utf8(out, is_surrogate(unit) && surrogates == LoneSurrogates::kQuestionMark ? U'?' : unit);
}

std::string_view decode_string(const EncodedString& string, std::string& scratch, LoneSurrogates surrogates) {
  const std::string_view bytes(reinterpret_cast<const char*>(string.content.data()), string.content.size());
  if (is_ascii(bytes)) return bytes;  // The same in all three encodings.
  scratch.clear();
  if (string.tag == StringTag::kUtf8) {
    append_repaired_utf8(scratch, bytes);
  } else if (string.tag == StringTag::kUtf16) {
    append_utf16_varints(scratch, string.content, surrogates);
  } else {
    for (const uint8_t byte : string.content) append_utf8(scratch, byte);
  }
  return scratch;
}

}  // namespace jfr

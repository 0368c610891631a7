#include "libformat/settings/xml/xml_encoding.h"

#include <fmt/core.h>

#include <array>

#include "jfr/error.h"
#include "libformat/base/text/strings.h"
#include "libformat/base/text/unicode.h"
#include "libformat/settings/xml/xml_tree.h"

namespace jfr {
namespace {

constexpr std::string_view kUtf8ByteOrderMark = "\xEF\xBB\xBF";

struct WideEncoding {
  std::string_view name;
  size_t width;
  bool is_big_endian;

  char32_t unit_at(std::string_view bytes, size_t offset) const {
    char32_t unit = 0;
    for (size_t i = 0; i < width; ++i) {
      unit = unit << 8 | static_cast<unsigned char>(bytes[offset + (is_big_endian ? i : width - 1 - i)]);
    }
    return unit;
  }

  // XML starts with a byte-order mark, white space or '<'.
  bool fits(std::string_view bytes) const {
    const char32_t first = bytes.size() < width ? 0 : unit_at(bytes, 0);
    return first == 0xFEFF || first == '<' || first == ' ' || first == '\t' || first == '\r' || first == '\n';
  }
};

constexpr std::array<WideEncoding, 4> kWideEncodings{
    {{"UTF-32", 4, false}, {"UTF-32", 4, true}, {"UTF-16", 2, false}, {"UTF-16", 2, true}}};

// What cannot be decoded becomes U+0000, which the parser then reports with its position.
std::string wide_to_utf8(std::string_view bytes, const WideEncoding& encoding) {
  std::string text;
  for (size_t at = 0; at + encoding.width <= bytes.size(); at += encoding.width) {
    char32_t c = encoding.unit_at(bytes, at);
    if (is_surrogate(c) && at + 2 * encoding.width <= bytes.size()) {
      at += encoding.width;
      c = join_surrogate_pair(c, encoding.unit_at(bytes, at));
    }
    append_utf8(text, is_xml_character(c) ? c : 0);
  }
  if (bytes.size() % encoding.width != 0) text += '\0';
  return text;
}

// With the characters that Windows puts where Latin-1 has controls.
std::string latin1_to_utf8(std::string_view bytes) {
  constexpr std::u16string_view kWindows1252 = u"€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008DŽ\u008F\u0090‘’“”•–—˜™š›œ\u009DžŸ";
  std::string text;
  for (const char byte : bytes) {
    const char32_t c = static_cast<unsigned char>(byte);
    append_utf8(text, c >= 0x80 && c < 0xA0 ? kWindows1252[c - 0x80] : c);
  }
  return text;
}

// Where the first malformed sequence starts, or the first character that is not `wanted`.
size_t find_unwanted_utf8(std::string_view text, bool (*wanted)(char32_t)) {
  for (std::string_view rest = text; !rest.empty();) {
    const size_t offset = text.size() - rest.size();
    const bool spells_replacement = rest.starts_with("\xEF\xBF\xBD");
    const char32_t c = take_code_point(rest);
    if ((c == kReplacementCharacter && !spells_replacement) || !wanted(c)) return offset;
  }
  return std::string_view::npos;
}

std::string declared_xml_encoding(std::string_view bytes) {
  if (!bytes.starts_with("<?xml")) return "";
  const std::string_view declaration = bytes.substr(0, bytes.find("?>"));
  const size_t quote = declaration.find_first_of("\"'", declaration.find("encoding"));
  if (quote == std::string_view::npos) return "";
  const std::string_view rest = declaration.substr(quote + 1);
  return std::string(rest.substr(0, rest.find(declaration[quote])));
}

DecodedXml xml_to_utf8(std::string_view bytes, std::string_view name) {
  for (const WideEncoding& encoding : kWideEncodings) {
    if (encoding.fits(bytes)) return {wide_to_utf8(bytes, encoding), encoding.name};
  }
  const auto is_scalar = [](char32_t c) { return !is_surrogate(c); };
  if (bytes.starts_with(kUtf8ByteOrderMark) ||
      find_unwanted_utf8(bytes, is_scalar) == std::string_view::npos) {
    return {std::string(bytes), ""};
  }
  const std::string declared = declared_xml_encoding(bytes);
  for (const std::string_view western :
       {"", "UTF-8", "US-ASCII", "ISO-8859-1", "ISO8859-1", "latin1", "latin-1", "windows-1252", "cp1252"}) {
    if (equals_ignoring_case(declared, western)) return {latin1_to_utf8(bytes), "Latin-1"};
  }
  throw Error(fmt::format("{}:1: cannot read the encoding {}; save the file as UTF-8", name,
                          quote_excerpt(declared)));
}

}  // namespace

DecodedXml decode_xml(std::string_view bytes, std::string_view name) {
  DecodedXml decoded = xml_to_utf8(bytes, name);
  std::string& text = decoded.text;
  size_t kept = 0;
  for (size_t at = text.starts_with(kUtf8ByteOrderMark) ? kUtf8ByteOrderMark.size() : 0; at < text.size();
       ++at) {
    if (text[at] == '\r' && text[at + 1] == '\n') continue;
    text[kept++] = text[at] == '\r' ? '\n' : text[at];
  }
  text.resize(kept);
  return decoded;
}

bool is_xml_character(char32_t c) {
  if (c < ' ') return c == '\t' || c == '\n' || c == '\r';
  return !is_surrogate(c) && c != 0xFFFE && c != 0xFFFF && c <= 0x10FFFF;
}

char32_t join_surrogate_pair(char32_t high, char32_t low) {
  const bool is_pair = is_surrogate(high) && is_surrogate(low) && high < 0xDC00 && low >= 0xDC00;
  return is_pair ? 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00) : 0;
}

size_t find_non_xml_character(std::string_view text) { return find_unwanted_utf8(text, is_xml_character); }

bool is_xml_text(std::string_view text) { return find_non_xml_character(text) == std::string_view::npos; }

}  // namespace jfr

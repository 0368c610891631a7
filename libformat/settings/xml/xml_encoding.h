#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace jfr {

struct DecodedXml {
  std::string text;           // UTF-8, with LF line ends and no byte-order mark.
  std::string_view encoding;  // What it was; empty for UTF-8.
};

// Goes by the bytes rather than the declaration, which editors leave as it was when they save. What is not
// Unicode is taken for Latin-1, unless it declares something else, which is an Error.
DecodedXml decode_xml(std::string_view bytes, std::string_view name);

bool is_xml_character(char32_t c);

// The character that two UTF-16 units stand for, or 0 if they are not a pair.
char32_t join_surrogate_pair(char32_t high, char32_t low);

// Where the first thing starts that is not a character of XML in UTF-8, or npos.
size_t find_non_xml_character(std::string_view text);

}  // namespace jfr

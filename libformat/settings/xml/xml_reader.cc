// pugixml finds the structure. It lets several kinds of malformed XML through that the JVM refuses, and
// knows no entities of a DOCTYPE, so those are dealt with here.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <pugixml.hpp>
#include <set>

#include "jfr/error.h"
#include "libformat/base/text/strings.h"
#include "libformat/base/text/unicode.h"
#include "libformat/settings/xml/xml_encoding.h"
#include "libformat/settings/xml/xml_tree.h"

namespace jfr {
namespace {

constexpr size_t kMaxXmlDepth = 64;
constexpr size_t kMaxXmlNodes = 1'000'000;
constexpr size_t kMaxXmlAttributes = 256;
constexpr size_t kMaxEntityText = size_t{1} << 20;
constexpr size_t kLongestJvmFile = size_t{1} << 20;  // In UTF-16 units.

// Without escapes and line ends to convert, every name and value stays at its offset in the buffer.
constexpr unsigned kXmlParseOptions = pugi::parse_cdata | pugi::parse_comments | pugi::parse_ws_pcdata |
                                      pugi::parse_wconv_attribute | pugi::parse_declaration |
                                      pugi::parse_doctype | pugi::parse_fragment;

// Removes `&#65;` or `&#x41;` from the front of `text`. Gives 0 if there is none.
char32_t take_character_reference(std::string_view& text) {
  if (!text.starts_with("&#")) return 0;
  const bool is_hex = text.starts_with("&#x");
  uint32_t code = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data() + (is_hex ? 3 : 2), end, code, is_hex ? 16 : 10);
  if (error != std::errc() || stop == end || *stop != ';') return 0;
  text = {stop + 1, end};
  return code;
}

class XmlReader {
 public:
  XmlReader(std::string_view bytes, std::string name) {
    document_.name = std::move(name);
    DecodedXml decoded = decode_xml(bytes, document_.name);
    text_ = std::move(decoded.text);
    if (!decoded.encoding.empty()) {
      refuse_for_jvm(fmt::format("it is in {}; save it as UTF-8", decoded.encoding));
    } else if (utf16_length(bytes) > kLongestJvmFile) {
      refuse_for_jvm(fmt::format("it has more than {} characters", kLongestJvmFile));
    }
  }

  XmlDocument read() && {
    if (trim(text_).empty()) throw Error(document_.name + " is empty");
    if (const size_t offset = find_non_xml_character(text_); offset != std::string::npos) {
      fail(offset, "not a character of XML text; is this a settings file?");
    }
    // pugixml overwrites the last byte of a buffer that it parses in place.
    buffer_ = text_ + '\n';
    pugi::xml_document parsed;
    const pugi::xml_parse_result result =
        parsed.load_buffer_inplace(buffer_.data(), buffer_.size(), kXmlParseOptions, pugi::encoding_utf8);
    if (!result) {
      const size_t offset = std::min(static_cast<size_t>(result.offset), text_.size());
      const bool is_cut_short = trim(std::string_view(text_).substr(offset)).empty();
      fail(offset, is_cut_short ? "malformed XML: the file ends before its elements are closed"
                                : "malformed XML: " + to_lower_ascii(result.description()));
    }
    for (const pugi::xml_node node : parsed.children()) read_top_level(node);
    if (document_.root.name.empty()) fail(text_.size(), "malformed XML: there is no root element");
    return std::move(document_);
  }

 private:
  void read_top_level(pugi::xml_node node) {
    const bool has_root = !document_.root.name.empty();
    if (node.type() == pugi::node_element) {
      if (has_root) fail(offset_of(node.name()) - 1, "malformed XML: a second root element");
      document_.root = read_element(node, 1);
    } else if (node.type() == pugi::node_comment) {
      (has_root ? document_.comments_after : document_.comments_before).push_back(read_comment(node));
    } else if (node.type() == pugi::node_doctype) {
      read_entities(node.value());
    } else if (node.type() == pugi::node_declaration) {
      if (offset_of(node.name()) != 2) refuse_for_jvm("'<?xml' must be the very first thing in it");
    } else if (const std::string_view stray = trim(node.value()); !stray.empty()) {
      fail(offset_of(stray.data()), "malformed XML: text outside the root element");
    }
  }

  XmlNode read_element(pugi::xml_node node, size_t depth) {
    const size_t offset = offset_of(node.name()) - 1;
    if (depth > kMaxXmlDepth)
      fail(offset, fmt::format("elements are nested more than {} deep", kMaxXmlDepth));
    XmlNode element = start_node(offset);
    element.name = node.name();
    for (const pugi::xml_attribute attribute : node.attributes()) {
      const std::string_view raw = attribute.value();
      if (const size_t bracket = raw.find('<'); bracket != std::string_view::npos) {
        fail(offset_of(raw.data()) + bracket,
             "malformed XML: '<' in an attribute; write '&lt;', or add a missing quote");
      }
      element.set_attribute(attribute.name(), resolve_references(raw));
      if (element.attributes.size() > kMaxXmlAttributes) {
        fail(offset, fmt::format("an element has more than {} attributes", kMaxXmlAttributes));
      }
    }
    for (const pugi::xml_node child : node.children()) {
      if (child.type() == pugi::node_element) element.children.push_back(read_element(child, depth + 1));
      if (child.type() == pugi::node_comment) element.children.push_back(read_comment(child));
      if (child.type() == pugi::node_pcdata) element.text += resolve_references(child.value());
      if (child.type() == pugi::node_cdata) element.text += child.value();
    }
    return element;
  }

  XmlNode read_comment(pugi::xml_node node) {
    const size_t offset = offset_of(node.value());
    XmlNode comment = start_node(offset);
    comment.text = node.value();
    if (const size_t dashes = text_.find("--", offset); dashes < offset + comment.text.size()) {
      fail(dashes, "malformed XML: '--' inside a comment");
    }
    return comment;
  }

  XmlNode start_node(size_t offset) {
    if (++node_count_ > kMaxXmlNodes) fail(offset, fmt::format("more than {} elements", kMaxXmlNodes));
    return {.line = line_at(offset)};
  }

  // Only entities that stand for plain text. Others could expand without end, or read other files.
  void read_entities(std::string_view doctype) {
    constexpr std::string_view kKeyword = "<!ENTITY";
    for (size_t at = doctype.find(kKeyword); at != std::string_view::npos;
         at = doctype.find(kKeyword, at + 1)) {
      const std::string_view rest = doctype.substr(at + kKeyword.size());
      const size_t open = rest.find_first_of("\"'");
      const size_t close = open == std::string_view::npos ? open : rest.find(rest[open], open + 1);
      const std::string_view name = trim(rest.substr(0, open));
      const std::string_view value = rest.substr(open + 1, close - open - 1);
      if (close == std::string_view::npos || name.find_first_of(" \t\n<") != std::string_view::npos ||
          value.find_first_of("<&") != std::string_view::npos) {
        fail(offset_of(doctype.data()) + at, "only entities that stand for plain text are supported");
      }
      entities_.emplace(name, value);
    }
  }

  std::string resolve_references(std::string_view raw) {
    std::string resolved;
    for (size_t at = raw.find('&'); at != std::string_view::npos; at = raw.find('&')) {
      resolved += raw.substr(0, at);
      raw.remove_prefix(at);
      if (raw.starts_with("&#")) {
        append_utf8(resolved, take_character(raw));
      } else {
        resolved += take_entity(raw);
      }
    }
    return resolved.append(raw);
  }

  char32_t take_character(std::string_view& raw) {
    const size_t offset = offset_of(raw.data());
    char32_t c = take_character_reference(raw);
    // The JDK's tool writes a character above U+FFFF as two references.
    if (is_surrogate(c)) c = join_surrogate_pair(c, take_character_reference(raw));
    if (!is_xml_character(c)) fail(offset, "malformed XML: not a valid character reference");
    return c;
  }

  std::string_view take_entity(std::string_view& raw) {
    const size_t offset = offset_of(raw.data());
    const size_t end = raw.find_first_of("; \t\n&", 1);
    if (end == std::string_view::npos || end == 1 || raw[end] != ';') {
      fail(offset, "malformed XML: a bare '&'; write '&amp;'");
    }
    const std::string_view reference = raw.substr(0, end + 1);
    raw.remove_prefix(reference.size());
    const auto entity = entities_.find(reference.substr(1, end - 1));
    if (entity == entities_.end()) {
      const std::string message =
          fmt::format("the entity {} is not defined, and is left out", quote_excerpt(reference));
      if (undefined_.insert(reference).second)
        document_.undefined_entities.push_back({line_at(offset), message});
      return {};
    }
    entity_growth_ += entity->second.size() - std::min(entity->second.size(), reference.size());
    if (entity_growth_ > kMaxEntityText) fail(offset, "entities expand to more than 1 MB");
    return entity->second;
  }

  size_t offset_of(const char* in_buffer) const { return static_cast<size_t>(in_buffer - buffer_.data()); }

  // Offsets come in rising order, so the text is scanned once.
  uint32_t line_at(size_t offset) {
    for (; counted_ < offset; ++counted_) line_ += text_[counted_] == '\n' ? 1 : 0;
    return line_;
  }

  void refuse_for_jvm(const std::string& reason) {
    document_.jvm_refusals.push_back({1, "the JVM refuses this file: " + reason});
  }

  [[noreturn]] void fail(size_t offset, std::string_view cause) const {
    const std::string_view before = std::string_view(text_).substr(0, offset);
    throw Error(fmt::format("{}: line {}, column {}: {}", document_.name,
                            1 + std::count(before.begin(), before.end(), '\n'),
                            1 + utf16_length(before.substr(before.rfind('\n') + 1)), cause));
  }

  XmlDocument document_;
  std::string text_;
  std::string buffer_;  // A copy of text_ that pugixml cuts into strings.
  std::map<std::string_view, std::string_view> entities_{
      {"amp", "&"}, {"apos", "'"}, {"gt", ">"}, {"lt", "<"}, {"quot", "\""}};
  std::set<std::string_view> undefined_;
  size_t entity_growth_ = 0;
  size_t node_count_ = 0;
  size_t counted_ = 0;
  uint32_t line_ = 1;
};

}  // namespace

XmlDocument parse_xml(std::string_view bytes, std::string name) {
  return XmlReader(bytes, std::move(name)).read();
}

}  // namespace jfr

#include "libformat/redact/known_secrets.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>

#include "libformat/base/key_map.h"
#include "libformat/base/text/strings.h"
#include "libformat/base/text/unicode.h"

namespace jfr {
namespace {

constexpr size_t kShortestSecret = 6;
constexpr size_t kShortestPart = 8;
// Longer values are looked for in pieces, which bounds the work at each position.
constexpr size_t kLongestSpelling = 512;

// Might be a word of a sentence or of a name.
bool is_wordlike(std::string_view value) {
  constexpr size_t kLongestWord = 15;
  return value.size() <= kLongestWord && std::all_of(value.begin(), value.end(), is_letter_char);
}

bool is_number_or_quantity(std::string_view value) {
  constexpr size_t kLongestUnit = 2;
  const std::string_view unit =
      value.substr(std::min(value.find_first_not_of("+-.0123456789"), value.size()));
  return unit.size() <= kLongestUnit && std::all_of(unit.begin(), unit.end(), is_letter_char);
}

// pkg.sub.Class, perhaps with a member after it.
bool is_qualified_class_name(std::string_view value) {
  size_t packages = 0;
  while (!value.empty() && is_lower_char(value.front()) && value.find('.') != std::string_view::npos) {
    const std::string_view package = value.substr(0, value.find('.'));
    if (!std::all_of(package.begin(), package.end(),
                     [](char c) { return is_lower_char(c) || is_digit_char(c) || c == '_'; })) {
      return false;
    }
    value.remove_prefix(package.size() + 1);
    ++packages;
  }
  return packages >= 2 && value.size() > 1 && is_upper_char(value.front()) &&
         std::all_of(value.begin(), value.end(),
                     [](char c) { return is_alnum_char(c) || is_one_of(c, "_$."); });
}

bool has_ending(std::string_view key, std::initializer_list<std::string_view> endings) {
  return std::any_of(endings.begin(), endings.end(),
                     [&](std::string_view ending) { return key.ends_with(ending); });
}

bool is_file_path(std::string_view value, std::string_view key) {
  if (key == "pwd" || key == "oldpwd") {
    if (value.starts_with('/')) return true;
  }
  if (value.substr(1).starts_with(":\\")) return true;
  if (!value.starts_with('/') && !value.starts_with("./") && !value.starts_with("~/")) return false;
  if (has_ending(key, {"file", "path", "dir", "sock", "location", "config", "xauthority"})) return true;
  // Base64 can begin with a slash too, but it has many capitals.
  const auto capitals = static_cast<size_t>(std::count_if(value.begin(), value.end(), is_upper_char));
  return value.find('/', 2) != std::string_view::npos && capitals < value.size() / 6;
}

bool is_plain_setting(std::string_view value, std::string_view key) {
  constexpr std::string_view kWords[] = {"enabled",  "disabled",  "default", "required", "optional",
                                         "unknown",  "undefined", "bearer",  "digest",   "simple",
                                         "kerberos", "negotiate", "oauth2",  "password", "secret",
                                         "redacted", "anonymous", "system"};
  if (std::find(std::begin(kWords), std::end(kWords), to_lower_ascii(value)) != std::end(kWords)) return true;
  return is_wordlike(value) &&
         has_ending(key, {"type", "mode", "method", "scheme", "provider", "mechanism", "name", "realm",
                          "protocol", "level", "algorithm", "strategy", "prefix", "header", "format",
                          "source", "policy", "authentication"});
}

bool is_worth_chasing(std::string_view value, std::string_view key) {
  if (value.size() < kShortestSecret || value.find_first_not_of(value.front()) == std::string_view::npos)
    return false;
  if (kRedacted.find(value) != std::string_view::npos) return false;
  const std::string lower_key = to_lower_ascii(key);
  return !is_number_or_quantity(value) && !is_plain_setting(value, lower_key) &&
         !is_file_path(value, lower_key) && !is_qualified_class_name(value);
}

std::string percent_encoded(std::string_view value, std::string_view unreserved, std::string_view space) {
  std::string encoded;
  for (const char c : value) {
    if (is_alnum_char(c) || is_one_of(c, unreserved)) {
      encoded += c;
    } else {
      encoded += c == ' ' ? std::string(space) : fmt::format("%{:02X}", static_cast<uint8_t>(c));
    }
  }
  return encoded;
}

std::string percent_decoded(std::string_view value, char plus) {
  std::string decoded;
  for (size_t i = 0; i < value.size(); ++i) {
    uint8_t byte = 0;
    const char* digits = value.data() + i + 1;
    if (value[i] == '%' && i + 2 < value.size() &&
        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
      decoded += static_cast<char>(byte);
      i += 2;
    } else {
      decoded += value[i] == '+' ? plus : value[i];
    }
  }
  return decoded;
}

std::string backslash_escaped(std::string_view value) {
  std::string escaped;
  for (const char c : value) {
    if (c == '"' || c == '\\') escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string backslash_unescaped(std::string_view value) {
  std::string plain;
  for (size_t i = 0; i < value.size(); ++i) {
    if (value[i] == '\\' && i + 1 < value.size() && is_one_of(value[i + 1], "\"\\/")) ++i;
    plain += value[i];
  }
  return plain;
}

// A copy that begins or ends inside a character would leave broken text when it is replaced.
bool is_whole_characters(std::string_view value) {
  while (!value.empty()) {
    const std::string_view before = value;
    if (take_code_point(value) == kReplacementCharacter && !before.starts_with("\xEF\xBF\xBD")) return false;
  }
  return true;
}

void add_spelling(std::string_view spelling, SecretSpellings& spellings) {
  while (spelling.size() > kLongestSpelling + kLongestSpelling / 2) {
    size_t cut = kLongestSpelling;
    while (cut > 1 && (spelling[cut] & 0xC0) == 0x80) --cut;
    add_spelling(spelling.substr(0, cut), spellings);
    spelling.remove_prefix(cut);
  }
  if (spelling.size() >= kShortestSecret && is_whole_characters(spelling)) spellings.emplace(spelling);
}

void add_part(std::string_view part, SecretSpellings& spellings) {
  const bool is_distinct = part.size() >= kShortestPart && !is_wordlike(part) && !part.starts_with("-----");
  if (is_distinct && is_worth_chasing(part, {})) add_spelling(part, spellings);
}

// Line breaks get escaped or changed, and what is not ASCII is decoded in one way by the JVM and in another
// by Java.
void add_ascii_runs(std::string_view value, SecretSpellings& spellings) {
  const auto is_break = [](char c) { return static_cast<uint8_t>(c) >= 0x80 || c == '\n' || c == '\r'; };
  if (std::none_of(value.begin(), value.end(), is_break)) return;
  while (!value.empty()) {
    const auto size = static_cast<size_t>(std::find_if(value.begin(), value.end(), is_break) - value.begin());
    add_part(trim(value.substr(0, size)), spellings);
    value.remove_prefix(std::min(size + 1, value.size()));
  }
}

// A word counts only where it stands alone, and not as a part of the name of a class or method.
bool is_word_of_its_own(std::string_view text, size_t begin, size_t end) {
  constexpr size_t kLongestName = 256;
  if ((begin > 0 && is_letter_char(text[begin - 1])) || (end < text.size() && is_letter_char(text[end])))
    return false;
  const auto is_name_char = [](char c) { return is_alnum_char(c) || is_one_of(c, "_$."); };
  for (size_t n = 0; n < kLongestName && begin > 0 && is_name_char(text[begin - 1]); ++n) --begin;
  for (size_t n = 0; n < kLongestName && end < text.size() && is_name_char(text[end]); ++n) ++end;
  return !is_qualified_class_name(text.substr(begin, end - begin));
}

uint64_t push_start_byte(uint64_t start, char next) {
  return (start << 8 | static_cast<uint8_t>(next)) & ((uint64_t{1} << 8 * kShortestSecret) - 1);
}

}  // namespace

void add_spellings(std::string_view value, std::string_view key, SecretSpellings& spellings) {
  value = trim(value);
  if (!is_worth_chasing(value, key)) return;
  add_spelling(value, spellings);
  if (std::all_of(value.begin(), value.end(), [](char c) { return is_alnum_char(c) || is_one_of(c, "-_."); }))
    return;
  for (const std::string& other : {percent_encoded(value, "-_.*", "+"), percent_encoded(value, "-_.~", "%20"),
                                   percent_decoded(value, '+'), percent_decoded(value, ' '),
                                   backslash_escaped(value), backslash_unescaped(value)}) {
    if (other != value && is_worth_chasing(other, key)) add_spelling(other, spellings);
  }
  add_ascii_runs(value, spellings);
}

void add_spellings(const Find& find, std::string_view text, SecretSpellings& spellings) {
  const std::string_view value = find.in(text);
  if (find.may_be_prose && is_wordlike(value)) return;
  add_spellings(value, find.key, spellings);
  // The value may have taken in what follows it.
  if (const size_t doubt = value.find_first_of(" ,;&/:)]}\"'");
      !find.key.empty() && doubt != std::string_view::npos) {
    add_part(value.substr(0, doubt), spellings);
  }
}

KnownSecrets::KnownSecrets(SecretSpellings spellings) {
  constexpr size_t kBitsPerSecret = 64;
  constexpr size_t kFewestBits = 65'536;
  while (!spellings.empty()) sorted_.push_back(std::move(spellings.extract(spellings.begin()).value()));
  std::sort(sorted_.begin(), sorted_.end());
  starts_.resize(std::bit_ceil(std::max(kFewestBits, kBitsPerSecret * sorted_.size())));
  for (const std::string& secret : sorted_) {
    uint64_t start = 0;
    for (size_t i = 0; i < kShortestSecret; ++i) start = push_start_byte(start, secret[i]);
    starts_[bit_for(start)] = true;
  }
}

size_t KnownSecrets::bit_for(uint64_t start) const { return mix_hash(start) & (starts_.size() - 1); }

size_t KnownSecrets::longest_at_start(std::string_view text) const {
  // The last secret that sorts before the text is either its longest prefix, or shares with it all that one
  // can.
  while (text.size() >= kShortestSecret) {
    const auto after = std::upper_bound(sorted_.begin(), sorted_.end(), text);
    if (after == sorted_.begin()) break;
    const std::string& secret = *std::prev(after);
    const auto shared = std::mismatch(secret.begin(), secret.end(), text.begin(), text.end()).first;
    if (shared == secret.end()) return secret.size();
    text = text.substr(0, static_cast<size_t>(shared - secret.begin()));
  }
  return 0;
}

void KnownSecrets::find(std::string_view text, std::vector<Find>& finds) const {
  if (sorted_.empty()) return;
  uint64_t start = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    start = push_start_byte(start, text[i]);
    if (!starts_[bit_for(start)] || i + 1 < kShortestSecret) continue;
    const size_t begin = i + 1 - kShortestSecret;
    const Find find{begin, begin + longest_at_start(text.substr(begin)), {}, "copy of a secret"};
    if (find.end == begin) continue;
    if (!is_wordlike(find.in(text)) || is_word_of_its_own(text, begin, find.end)) finds.push_back(find);
  }
}

}  // namespace jfr

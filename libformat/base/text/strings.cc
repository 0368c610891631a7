#include "libformat/base/text/strings.h"

#include <algorithm>
#include <charconv>
#include <limits>
#include <numeric>

#include "libformat/base/text/ascii.h"
#include "libformat/base/text/unicode.h"

namespace jfr {
namespace {

char lower_ascii(char c) { return is_upper_char(c) ? static_cast<char>(c - 'A' + 'a') : c; }

constexpr size_t kUnrelated = std::numeric_limits<size_t>::max();

// Smaller is nearer. A name within a few edits beats one that only contains what was typed.
size_t name_distance(std::string_view typed, std::string_view name) {
  const size_t allowed = std::clamp<size_t>(typed.size() / 3, 1, 4);
  if (std::max(typed.size(), name.size()) - std::min(typed.size(), name.size()) <= allowed) {
    if (const size_t edits = edit_distance(typed, name); edits <= allowed) return edits;
  }
  if (typed.size() >= 3 && name.find(typed) != std::string_view::npos) return allowed + name.size();
  return kUnrelated;
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\n\v\f\r";
  const size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) + 1 - first);
}

std::vector<std::string> split_list(std::string_view text, char separator) {
  std::vector<std::string> items;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(separator, start), text.size());
    if (const std::string_view item = trim(text.substr(start, end - start)); !item.empty()) {
      items.emplace_back(item);
    }
    start = end + 1;
  }
  return items;
}

std::string_view simple_name(std::string_view qualified_name) {
  return qualified_name.substr(qualified_name.rfind('.') + 1);
}

std::string to_lower_ascii(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) c = lower_ascii(c);
  return lowered;
}

bool equals_ignoring_case(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](char x, char y) { return lower_ascii(x) == lower_ascii(y); });
}

std::optional<int64_t> parse_integer(std::string_view text) {
  int64_t value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

bool matches_glob(std::string_view pattern, std::string_view text) {
  // Only the last star is ever retried, so no pattern takes more than pattern x text steps.
  bool can_retry = false;
  std::string_view retry_pattern;
  std::string_view retry_text;
  while (!text.empty()) {
    if (pattern.starts_with('*')) {
      pattern.remove_prefix(1);
      can_retry = true;
      retry_pattern = pattern;
      retry_text = text;
    } else if (pattern.starts_with('?')) {
      pattern.remove_prefix(1);
      take_code_point(text);
    } else if (pattern.starts_with(text.front())) {
      pattern.remove_prefix(1);
      text.remove_prefix(1);
    } else if (can_retry) {
      take_code_point(retry_text);
      pattern = retry_pattern;
      text = retry_text;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*') == std::string_view::npos;
}

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> two_above(b.size() + 1);
  std::vector<size_t> above(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), size_t{0});
  for (size_t i = 1; i <= a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

std::optional<std::string> nearest_name(std::string_view typed, std::span<const std::string> candidates) {
  const std::string wanted = to_lower_ascii(typed);
  std::optional<std::string> nearest;
  size_t least = kUnrelated;
  for (const std::string& candidate : candidates) {
    const std::string name = to_lower_ascii(candidate);
    const size_t distance =
        std::min(name_distance(wanted, name), name_distance(simple_name(wanted), simple_name(name)));
    if (distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string did_you_mean(std::string_view typed, std::span<const std::string> candidates) {
  const std::optional<std::string> nearest = nearest_name(typed, candidates);
  return nearest ? "; did you mean '" + *nearest + "'?" : "";
}

}  // namespace jfr

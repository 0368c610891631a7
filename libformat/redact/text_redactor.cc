#include "libformat/redact/text_redactor.h"

#include <algorithm>

namespace jfr {
namespace {

// The start of the marker that covers position `at`, or npos.
size_t marker_around(std::string_view text, size_t at) {
  const size_t from = at - std::min(at, kRedacted.size() - 1);
  const size_t found = text.substr(from, at - from + kRedacted.size()).find(kRedacted);
  return found == std::string_view::npos ? found : from + found;
}

// Widens a find to whole markers and whole characters. Returns false if it is no more than a marker.
bool fit_to_markers(Find& find, std::string_view text) {
  const auto is_inside_character = [&](size_t at) { return at < text.size() && (text[at] & 0xC0) == 0x80; };
  while (find.begin > 0 && is_inside_character(find.begin)) --find.begin;
  while (is_inside_character(find.end)) ++find.end;
  find.begin = std::min(find.begin, marker_around(text, find.begin));
  if (const size_t last = marker_around(text, find.end - 1); last != std::string_view::npos) {
    find.end = last + kRedacted.size();
  }
  return find.in(text) != kRedacted;
}

std::string with_markers(std::string_view text, const std::vector<Find>& finds) {
  std::string result;
  size_t done = 0;
  for (const Find& find : finds) {
    result.append(text.substr(done, find.begin - done)).append(kRedacted);
    done = find.end;
  }
  return result.append(text.substr(done));
}

void collect_within(const SecretFinder& finder, std::string_view text, TextSyntax syntax, int depth,
                    SecretSpellings& spellings) {
  constexpr int kDeepest = 3;
  std::vector<Find> finds;
  finder.find(text, syntax, finds);
  for (const Find& find : finds) {
    add_spellings(find, text, spellings);
    // As in sasl.jaas.config=... password="x".
    if (!find.key.empty() && depth < kDeepest)
      collect_within(finder, find.in(text), TextSyntax::kAny, depth + 1, spellings);
  }
}

}  // namespace

void collect_secrets(const SecretFinder& finder, std::string_view text, TextSyntax syntax,
                     std::string_view key, SecretSpellings& spellings) {
  if (!key.empty()) add_spellings(text, key, spellings);
  collect_within(finder, text, syntax, 0, spellings);
}

std::vector<Find> TextRedactor::find_all(std::string_view text, TextSyntax syntax) const {
  std::vector<Find> finds;
  finder_.find(text, syntax, finds);
  known_.find(text, finds);
  std::vector<Find> fitted;
  for (Find& find : finds) {
    if (fit_to_markers(find, text)) fitted.push_back(find);
  }
  // Stable, so that a key explains a place before a shape does, and a shape before a copy.
  std::stable_sort(fitted.begin(), fitted.end(),
                   [](const Find& a, const Find& b) { return a.begin < b.begin; });
  finds.clear();
  for (const Find& find : fitted) {
    if (finds.empty() || find.begin > finds.back().end) {
      finds.push_back(find);
    } else {
      finds.back().end = std::max(finds.back().end, find.end);
    }
  }
  return finds;
}

RedactedText TextRedactor::redact(std::string_view text, TextSyntax syntax) const {
  constexpr int kMostRounds = 8;
  std::vector<Find> finds = find_all(text, syntax);
  RedactedText result;
  if (finds.empty()) return result;
  for (size_t i = 0; i < finds.size(); ++i) {
    const Find& find = finds[i];
    // What looked like a key may be the end of the secret before it.
    const bool key_is_secret = !find.key.empty() && i > 0 && find.key.data() < text.data() + finds[i - 1].end;
    result.reasons.push_back(find.key.empty() ? std::string(find.kind)
                                              : describe_key(key_is_secret ? kRedacted : find.key));
  }
  // A replacement can change how the text around it reads.
  result.text = with_markers(text, finds);
  for (int round = 0; !(finds = find_all(result.text, syntax)).empty(); ++round) {
    if (round == kMostRounds) return {std::string(kRedacted), std::move(result.reasons)};
    result.text = with_markers(result.text, finds);
  }
  return result;
}

RedactedText TextRedactor::redact_value(std::string_view text, std::string_view key) const {
  if (text.empty() || text == kRedacted) return {};
  return {std::string(kRedacted), {describe_key(key)}};
}

std::string TextRedactor::describe_key(std::string_view key) const {
  return with_markers(key, find_all(key, TextSyntax::kAny)) + "=***";
}

bool TextRedactor::holds_known_secret(std::string_view text) const {
  std::vector<Find> finds;
  known_.find(text, finds);
  return !finds.empty();
}

}  // namespace jfr

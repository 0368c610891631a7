#include "tests/fuzz/harness/chance.h"

#include <algorithm>
#include <cctype>
#include <string_view>

namespace jfr::fuzz {
namespace {

// Up to `count` words or single signs, from a random one on.
std::string_view some_words(std::string_view text, size_t count, Chance& chance) {
  const auto is_inside_word = [&](size_t at) {
    const auto is_letter = [](char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; };
    return at > 0 && at < text.size() && is_letter(text[at - 1]) && is_letter(text[at]);
  };
  size_t begin = chance.below(text.size() + 1);
  while (is_inside_word(begin)) --begin;
  size_t end = begin;
  while (count > 0 && end < text.size()) {
    if (!is_inside_word(++end)) --count;
  }
  return text.substr(begin, end - begin);
}

}  // namespace

void Chance::mutate_bytes(std::string& bytes) {
  if (byte_mutator_ != nullptr) return byte_mutator_(bytes);
  const size_t at = below(bytes.size() + 1);
  const size_t removed = one_in(4) ? 0 : 1;
  const size_t added = one_in(4) ? 0 : 1;
  bytes.replace(at, removed, added, static_cast<char>(below(256)));
}

void Chance::mutate_words(std::string& text, const std::vector<std::string>& texts) {
  constexpr size_t kLongestPhrase = 12;
  const bool is_swap = one_in(2);
  const std::string_view old_words = some_words(text, is_swap ? 1 : below(4), *this);
  const std::string& source = pick(texts);
  const std::string_view new_words = some_words(source, is_swap ? 1 : below(kLongestPhrase), *this);
  text.replace(static_cast<size_t>(old_words.data() - text.data()), old_words.size(), new_words);
}

}  // namespace jfr::fuzz

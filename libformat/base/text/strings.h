#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace jfr {

// Without ASCII white space at either end.
std::string_view trim(std::string_view text);

// The trimmed, non-empty items between separators.
std::vector<std::string> split_list(std::string_view text, char separator = ',');

// What follows the last dot, or the whole name.
std::string_view simple_name(std::string_view qualified_name);

std::string to_lower_ascii(std::string_view text);
bool equals_ignoring_case(std::string_view a, std::string_view b);

// The whole text as a decimal number, with an optional minus sign.
std::optional<int64_t> parse_integer(std::string_view text);

// Whether `pattern` matches all of `text`, with `*` for any run and `?` for one character.
bool matches_glob(std::string_view pattern, std::string_view text);

// The fewest insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`.
size_t edit_distance(std::string_view a, std::string_view b);

// The candidate that `typed` most likely stands for, if any is near. Ignores case and missing packages.
std::optional<std::string> nearest_name(std::string_view typed, std::span<const std::string> candidates);

// "; did you mean 'X'?" for the end of a message, or nothing.
std::string did_you_mean(std::string_view typed, std::span<const std::string> candidates);

}  // namespace jfr

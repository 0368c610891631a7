#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "libformat/redact/find.h"

namespace jfr {

using SecretSpellings = std::unordered_set<std::string>;

// Adds the ways in which a secret may be written elsewhere, unless looking for it would raise false alarms.
// `key` is empty if it was found by its shape.
void add_spellings(std::string_view value, std::string_view key, SecretSpellings& spellings);
// The same for a secret within `text`, whose end is less certain.
void add_spellings(const Find& find, std::string_view text, SecretSpellings& spellings);

// Finds copies of any number of secrets in one pass over a text. May be used from many threads.
class KnownSecrets {
 public:
  explicit KnownSecrets(SecretSpellings spellings = {});

  // Appends finds, which may overlap.
  void find(std::string_view text, std::vector<Find>& finds) const;

 private:
  size_t bit_for(uint64_t start) const;
  // 0 if `text` starts with no secret.
  size_t longest_at_start(std::string_view text) const;

  std::vector<std::string> sorted_;
  std::vector<bool> starts_;  // Hashes of each secret's first bytes, which rule out nearly every position.
};

}  // namespace jfr

#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "libformat/redact/find.h"

namespace jfr {

// Recognises secrets by their key or by their shape. May be used from many threads.
class SecretFinder {
 public:
  // Both lists add to the built-in ones. Throws Error for a regular expression that is not valid.
  SecretFinder(const std::vector<std::string>& key_globs, const std::vector<std::string>& regexes);
  SecretFinder(const SecretFinder&) = delete;
  SecretFinder& operator=(const SecretFinder&) = delete;
  ~SecretFinder();

  static const SecretFinder& built_in();

  bool is_secret_key(std::string_view key) const;
  // Appends finds in no particular order. They may overlap.
  void find(std::string_view text, TextSyntax syntax, std::vector<Find>& finds) const;

 private:
  struct Patterns;
  std::unique_ptr<const Patterns> patterns_;
};

}  // namespace jfr

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "libformat/redact/known_secrets.h"
#include "libformat/redact/secret_finder.h"

namespace jfr {

struct RedactedText {
  std::string text;
  // For each replacement its key, as in "password=***", or its kind. Empty if the text stays as it is.
  std::vector<std::string> reasons;
};

// Adds what `text` gives away. `key` is not empty if all of the text is a secret.
void collect_secrets(const SecretFinder& finder, std::string_view text, TextSyntax syntax,
                     std::string_view key, SecretSpellings& spellings);

// Replaces secrets in single texts, so that nothing is found in the result. May be used from many threads.
class TextRedactor {
 public:
  // The finder must outlive this.
  TextRedactor(const SecretFinder& finder, SecretSpellings spellings)
      : finder_(finder), known_(std::move(spellings)) {}

  const SecretFinder& finder() const { return finder_; }

  RedactedText redact(std::string_view text, TextSyntax syntax) const;
  // For a text that is all the value of a secret key.
  RedactedText redact_value(std::string_view text, std::string_view key) const;
  bool holds_known_secret(std::string_view text) const;

 private:
  // In order, apart from each other, and each with something left to hide.
  std::vector<Find> find_all(std::string_view text, TextSyntax syntax) const;
  std::string describe_key(std::string_view key) const;

  const SecretFinder& finder_;
  KnownSecrets known_;
};

}  // namespace jfr

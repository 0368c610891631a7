#include "libformat/redact/page_redactor.h"

#include <mutex>

#include "libformat/base/threads/once.h"
#include "libformat/redact/redaction.h"

namespace jfr {

struct PageRedactor::State {
  std::mutex mutex;
  SecretSpellings spellings;
  Once<TextRedactor> redactor;
};

PageRedactor::PageRedactor() : state_(std::make_unique<State>()) {}

PageRedactor::~PageRedactor() = default;

void PageRedactor::watch(Input& input) {
  input.set_observer([&state = *state_](const Chunk& chunk) {
    SecretSpellings found = collect_configured_secrets(chunk, SecretFinder::built_in());
    const std::lock_guard lock(state.mutex);
    state.spellings.merge(found);
  });
}

std::string PageRedactor::redact(std::string_view text) const {
  const TextRedactor& redactor = state_->redactor.get(
      [&] { return TextRedactor(&SecretFinder::built_in(), std::move(state_->spellings)); });
  RedactedText result = redactor.redact(text);
  return result.reasons.empty() ? std::string(text) : std::move(result.text);
}

}  // namespace jfr

#include "libformat/privacy/redact/result_redactor.h"

#include <algorithm>
#include <mutex>

#include "libformat/model/stable_names.h"
#include "libformat/privacy/redact/configured_secrets.h"
#include "libformat/privacy/redact/redaction.h"
#include "libformat/privacy/redact/rules/value_forms.h"

namespace jfr::privacy {
namespace {

// A thread pool is named after its threads, without their trailing numbers. If a thread's name ends in a
// secret, the pool's name holds that secret without its last digits, so this adds the shortened form too.
void add_cut_spellings(SecretSpellings& spellings) {
  for (const std::string& spelling : std::vector(spellings.begin(), spellings.end())) {
    if (const std::string_view cut = model::pool_name(spelling); !is_common_word(cut))
      add_spellings_of_name(cut, spellings);
  }
}

// Whether redaction removed a quote or backslash from a suggested command. A shell could then run the rest of
// a quoted word as code.
bool is_command_that_lost_quotes(std::string_view before, std::string_view after) {
  const auto quoting = [](std::string_view text) {
    return std::count_if(text.begin(), text.end(), [](char c) { return is_one_of(c, "'\"\\"); });
  };
  return (before.starts_with("jfr ") || before.starts_with("& jfr ")) && quoting(before) != quoting(after);
}

}  // namespace

struct ResultRedactor::State {
  void learn(SecretSpellings found) {
    add_cut_spellings(found);
    const std::lock_guard lock(mutex);
    const size_t known = spellings.size();
    spellings.merge(found);
    if (spellings.size() > known) redactor = nullptr;
  }

  std::shared_ptr<const TextRedactor> current() {
    const std::lock_guard lock(mutex);
    if (!redactor) redactor = std::make_shared<TextRedactor>(&SecretFinder::built_in(), spellings);
    return redactor;
  }

  std::mutex mutex;
  SecretSpellings spellings;
  std::shared_ptr<const TextRedactor> redactor;  // Null if it would be out of date.
};

ResultRedactor::ResultRedactor() : state_(std::make_shared<State>()) {}

void ResultRedactor::watch(input::Input& input) {
  input.set_observer({holds_configuration, [state = state_](const reader::Chunk& chunk) {
                        state->learn(collect_watched_secrets(chunk, SecretFinder::built_in()));
                      }});
}

ResultRedactor ResultRedactor::sparing(const std::vector<std::string>& paths) const {
  ResultRedactor copy = *this;
  copy.spared_paths_.insert(copy.spared_paths_.end(), paths.begin(), paths.end());
  return copy;
}

std::string ResultRedactor::redact(std::string_view text) const {
  RedactedText result = state_->current()->redact(text, {}, spared_paths_);
  if (result.reasons.empty()) return std::string(text);
  return is_command_that_lost_quotes(text, result.text) ? "# " + result.text : std::move(result.text);
}

std::string ResultRedactor::redact_keeping_lines(std::string_view text) const {
  RedactedText result = state_->current()->redact(text, {}, {}, /*keeps_lines=*/true);
  return result.reasons.empty() ? std::string(text) : std::move(result.text);
}

}  // namespace jfr::privacy

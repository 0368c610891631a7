#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libformat/redact/result_redactor.h"
#include "tools/cli/console.h"

namespace jfr {

// For a command whose output people paste. Redacts all later messages, and returns the redactor for the
// result, which must still be told to watch the input.
inline ResultRedactor redact_messages(Console& console, std::vector<std::string> files,
                                      const std::optional<std::string>& output) {
  if (output) files.push_back(*output);
  ResultRedactor redactor;
  console.edit_messages([for_messages = redactor.sparing(std::move(files))](std::string_view message) {
    return for_messages.redact(message);
  });
  return redactor;
}

}  // namespace jfr

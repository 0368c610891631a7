// A copy leaves behind what no reader looks at. A check is about the input, so it must answer for that too.
#pragma once

#include "libformat/reader/chunk.h"
#include "libformat/redact/redaction.h"

namespace jfr {

// Adds the secrets in superseded declarations of types to `tally`. Reports as damage the first of any other
// bytes that are neither an event's fields nor constants.
void check_unread_bytes(const Chunk& chunk, const TextRedactor& redactor, RedactionTally& tally);

}  // namespace jfr

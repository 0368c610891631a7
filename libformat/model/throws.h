// Which exceptions say nothing about the application.
#pragma once

#include "libformat/reader/datum.h"

namespace jfr {

// Whether the JDK made the exception with this stack trace for itself: in probing for a method handle that it
// then generates, or in running the recorder.
bool is_harmless_throw(const Datum& stack_trace);

}  // namespace jfr

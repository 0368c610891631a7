#pragma once

#include <optional>

#include "tools/attach/recorder.h"
#include "tools/cli/console.h"

namespace jfr {

// Records until `duration_nanos` have passed, an interrupt comes or the JVM exits, and returns the file.
JvmFile record_for_a_time(const JvmProcess& jvm, RecordingPlan plan, std::optional<int64_t> duration_nanos,
                          const Signals& signals, Console& console);

}  // namespace jfr

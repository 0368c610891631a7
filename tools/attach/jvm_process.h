// The JVM that a command line names.
#pragma once

#include <cstdint>
#include <string>

namespace jfr {

// A process id from the command line. Throws UsageError.
int64_t parse_pid(const std::string& text);

}  // namespace jfr

#include "tools/attach/jvm_process.h"

#include <fmt/core.h>

#include "libformat/base/strings.h"
#include "tools/cli/command_line.h"

namespace jfr {

int64_t parse_pid(const std::string& text) {
  const std::optional<int64_t> pid = parse_integer(text);
  if (!pid || *pid <= 0 || *pid > INT32_MAX) {
    throw UsageError(fmt::format("'{}' is not a process id; 'jfr ps' lists the JVMs", text));
  }
  return *pid;
}

}  // namespace jfr

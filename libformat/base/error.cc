#include "libformat/base/error.h"

#include <fmt/core.h>

#include <cerrno>
#include <system_error>

namespace jfr {

FormatError::FormatError(uint64_t offset, const std::string& cause)
    : Error(fmt::format("offset {}: {}", offset, cause)),
      offset_(offset),
      cause_start_(fmt::format("offset {}: ", offset).size()) {}

void throw_system_error(std::string_view action, std::string_view subject) {
  const int code = errno;
  throw Error(fmt::format("could not {} {}: {}", action, subject, std::generic_category().message(code)));
}

}  // namespace jfr

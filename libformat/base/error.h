#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "jfr/error.h"

namespace jfr {

// Bytes that break the recording format, or one of the reader's limits.
class FormatError : public Error {
 public:
  FormatError(uint64_t offset, const std::string& cause);

  // From the start of the (decompressed) file, so that it matches a hex dump.
  uint64_t offset() const { return offset_; }
  // The message without the offset.
  const char* cause() const { return what() + cause_start_; }

 private:
  uint64_t offset_;
  size_t cause_start_;
};

// Throws Error("could not <action> <subject>: <what errno says>").
[[noreturn]] void throw_system_error(std::string_view action, std::string_view subject);

}  // namespace jfr

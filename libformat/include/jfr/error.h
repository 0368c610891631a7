#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace jfr {

// Every failure that the library reports. The message is fit to show to a user.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Part of a recording could not be read. The message has a line for each place.
class DamagedRecording : public Error {
 public:
  using Error::Error;
};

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

}  // namespace jfr

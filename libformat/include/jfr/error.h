#pragma once

#include <stdexcept>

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

}  // namespace jfr

#pragma once

#include <cstdint>
#include <string>

#include "jfr/event.h"

namespace jfr {
inline namespace test {

struct RandomRecording {
  std::string bytes;
  std::string dump;  // A line for each event, in the form of dump_event(), made without any reader.
};

// Random types and values, in several chunks. The same seed gives the same recording everywhere.
RandomRecording random_recording(uint64_t seed);

// "TYPE {name=value,...}" with arrays in brackets, text as hexadecimal UTF-8 in quotes, floating-point
// numbers as the bits of a double, and times in nanoseconds. DumpEvents.java prints the same.
std::string dump_event(const Event& event);

}  // namespace test
}  // namespace jfr

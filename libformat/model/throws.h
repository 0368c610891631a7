// Which exceptions say nothing about the application.
#pragma once

#include "libformat/reader/datum.h"

namespace jfr::model {

// Finds the exceptions that the JDK threw for its own purposes: when it looks for a method handle that it
// then generates, or inside Flight Recorder. It remembers the methods of one chunk.
class HarmlessThrows {
 public:
  bool include(const reader::Datum& stack_trace);

 private:
  KeyMap verdicts_;  // By the slot of a method.
};

}  // namespace jfr::model

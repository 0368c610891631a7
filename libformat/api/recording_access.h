#pragma once

#include <functional>

#include "jfr/recording.h"
#include "libformat/input/input.h"

namespace jfr {

// Lets other parts of the public API read a Recording.
class RecordingAccess {
 public:
  // Calls `pass`, then reports any damage as the recording's options say.
  static void read(Recording& recording, const std::function<void(Input&)>& pass);
  // They go to Options::on_warning.
  static Diagnostics& diagnostics(Recording& recording);
};

}  // namespace jfr

#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "libformat/base/diagnostics.h"
#include "libformat/live/live_recording.h"

namespace jfr {

// Writes the dumps of a stream. One that fails does not end the stream.
class Dumper {
 public:
  // Throws Error if `path` cannot be written, so that this is known before the incident.
  Dumper(std::string path, std::chrono::nanoseconds match_interval, Diagnostics& diagnostics);

  // To the path itself, with all that was flushed so far.
  void dump_on_request(LiveRecording& recording);

  void note_match() { has_match_ = true; }
  // To a new name, if there was a match since the last such dump and the interval has passed.
  void dump_if_due(const LiveRecording& recording);

  // The dump of a match that is still waiting, and then that to the path. Throws Error if the latter fails.
  void finish(const LiveRecording& recording);
  bool has_failed() const { return has_failed_; }

 private:
  std::string next_numbered_path();
  void write(const LiveRecording& recording, const std::string& path);
  void write_or_warn(const LiveRecording& recording, const std::string& path);

  std::string path_;
  std::chrono::nanoseconds match_interval_;
  Diagnostics& diagnostics_;
  bool has_match_ = false;
  std::optional<std::chrono::steady_clock::time_point> last_match_dump_;
  int number_ = 0;
  bool has_failed_ = false;
};

}  // namespace jfr

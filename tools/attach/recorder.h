// The flight recorder of a running JVM.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "libformat/base/diagnostics.h"
#include "libformat/base/files/output.h"
#include "tools/attach/attach.h"

namespace jfr {

struct RecordingStatus {
  std::string id;
  std::string name;
  std::string state;  // "running", "stopped", "delayed" or "new".
  // In the JVM's words, and empty if there is none.
  std::string duration;
  std::string max_size;
  std::string max_age;
};

// From the reply to JFR.check.
std::vector<RecordingStatus> parse_recording_list(std::string_view reply);

struct RecordingBounds {
  std::optional<int64_t> max_age_nanos;
  std::optional<int64_t> max_size;
};

struct RecordingPlan {
  std::string name;
  std::string preset = "default";
  std::optional<std::string> jfc;  // The text of a settings file, in place of the preset.
  RecordingBounds bounds;
  // With these the JVM ends the recording by itself, and writes it then or when it exits.
  std::optional<int64_t> duration_nanos;
  std::optional<std::string> destination;
};

struct DumpPlan {
  std::optional<std::string> name;  // All recordings if there is none.
  RecordingBounds bounds;
  bool path_to_gc_roots = false;
};

// Every member throws Error unless the JVM's reply shows success.
class Recorder {
 public:
  Recorder(const JvmProcess& jvm, const Signals& signals) : jvm_(jvm), signals_(signals) {}

  const JvmProcess& jvm() const { return jvm_; }

  std::vector<RecordingStatus> list() const;
  // By name or id. The error lists the recordings that there are.
  RecordingStatus find(const std::string& name) const;
  void start(const RecordingPlan& plan) const;
  // Discards the recording, unless it was started with a destination.
  void stop(const std::string& name) const;
  // A file that has no name any more.
  UniqueFd dump(const DumpPlan& plan) const;

 private:
  void expect(const DiagnosticCommand& command, const Patience& patience, std::string_view success) const;

  const JvmProcess& jvm_;
  const Signals& signals_;
};

// A recording that does not outlast this object.
class TemporaryRecording {
 public:
  TemporaryRecording(const Recorder& recorder, const RecordingPlan& plan, Diagnostics& diagnostics);
  TemporaryRecording(const TemporaryRecording&) = delete;
  TemporaryRecording& operator=(const TemporaryRecording&) = delete;
  ~TemporaryRecording();

  // Does nothing if the recording or the JVM has ended already.
  void stop();

 private:
  const Recorder& recorder_;
  Diagnostics& diagnostics_;
  std::string name_;
  bool is_running_ = true;
};

}  // namespace jfr

// What a diagnosis says. It holds no value of an environment variable, a system property or an argument.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "libformat/reader/clock.h"

namespace jfr {

enum class Severity : uint8_t { kInfo, kWarning, kCritical };
enum class Confidence : uint8_t { kLow, kMedium, kHigh };

// One number of the evidence, for scripts.
struct Figure {
  enum class Unit : uint8_t { kCount, kSeconds, kBytes, kFraction, kPerSecond, kBytesPerSecond };

  std::string name;  // In snake case, such as "longest_pause".
  double value = 0;
  Unit unit = Unit::kCount;
};

// A command that shows more. Its words are not quoted, and leave out "jfr", the files and the finding's JVM.
struct NextCommand {
  std::vector<std::string> words;  // {"view", "gc"}
  bool takes_period = false;       // Whether --from and --to are added, if the finding has a period.
  bool takes_files = true;
};

struct Finding {
  std::string kind;  // The name of its rule, such as "gc-pressure".
  Severity severity = Severity::kInfo;
  Confidence confidence = Confidence::kHigh;
  // From 0 to 1: the share of the time that was lost, or the nearness to a limit. It ranks findings.
  double harm = 0;

  std::string title;                  // One sentence, without the time and without a full stop.
  std::string culprit;                // "com.acme.App.doGet:24" or a field, or empty.
  std::optional<Period> period;       // Nothing if it lasts throughout.
  std::vector<std::string> evidence;  // A line each, the weightiest first.
  std::vector<Figure> figures;
  std::string advice;
  std::vector<NextCommand> commands;

  // What a page selects to show it. Either may be empty.
  std::string threads;  // As --threads takes it, such as "http-nio-exec-*".
  std::string profile;  // As --profile takes it.

  // The kinds that would explain it if one is found at the same time, the likeliest first. Its own kind
  // stands for a worse finding of that kind.
  std::vector<std::string> possible_causes;

  // The rest is filled in for every rule.
  size_t jvm = 0;  // In Diagnosis::jvms.
  // The place in Diagnosis::findings of the finding that explains this one. A cause comes just before its
  // symptoms.
  std::optional<size_t> cause;
};

// A rule that lacked its events.
struct Unchecked {
  std::string kind;
  std::string needs;  // The setting that would allow it, such as "jdk.ClassLoad#enabled=true".
};

struct DiagnosedJvm {
  std::string name;                    // For people.
  std::vector<std::string> selection;  // The options that select it, or none if it is the only one.
  int32_t zone_seconds = 0;  // The offset from UTC of the times that are shown. It is the first JVM's.
};

struct Diagnosis {
  std::vector<Finding> findings;  // The worst first.
  std::vector<Unchecked> unchecked;
  std::vector<DiagnosedJvm> jvms;
  bool needs_dates = false;  // Whether a time of day could mean more than one instant of the input.
};

}  // namespace jfr

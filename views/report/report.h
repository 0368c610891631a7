// Five questions about a recording, answered in one pass.
#pragma once

#include <string>
#include <vector>

#include "views/profile/sample_collector.h"
#include "views/report/timeline.h"

namespace jfr {

struct Suspect {
  double share = 0;
  std::string code;    // A method with its line, or a field.
  std::string detail;  // "1.2 GB, mostly byte[]".
};

struct Answer {
  std::string topic;  // In a word.
  std::string question;
  std::string summary;            // What the shares are shares of.
  std::vector<Suspect> suspects;  // The heaviest first.
  std::string gap;                // What the recording cannot tell, and the setting that would.
  std::string command;            // One that digs deeper, without its files.

  // For a flame graph. It has no stacks unless they were asked for.
  Profile profile;
  std::string_view unit = "samples";
};

// Holds no environment variable, system property or argument of the JVM.
struct Report {
  std::string title;
  std::string subtitle;
  RecordedTime time;
  std::vector<Answer> answers;
  Timeline timeline;
};

enum class ReportStacks { kNone, kForFlameGraphs };

Report make_report(Input& input, ReportStacks stacks);

}  // namespace jfr

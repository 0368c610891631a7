// All that the report's one pass gathers.
#pragma once

#include <string_view>
#include <vector>

#include "libformat/settings/setting_value.h"
#include "views/profile/sample_collector.h"
#include "views/report/old_objects.h"
#include "views/report/timeline.h"

namespace jfr {

struct WaitKind {
  std::string_view activity;  // Before the class that was waited for, if there is one.
  std::string_view command;   // That digs deeper.
  bool is_contention = false;
};

struct Evidence {
  struct Waits {
    const WaitKind* kind;
    SampleSet samples;
  };

  SampleSet cpu;
  SampleSet allocations;
  SampleSet exceptions;  // The class is that of the exception.
  std::vector<Waits> waits;
  OldObjects old_objects;
  Timeline timeline;
  Settings settings;
};

// The stacks have lines and classes, and are whole only if `whole_stacks` asks for it.
Evidence gather_evidence(Input& input, bool whole_stacks);

}  // namespace jfr

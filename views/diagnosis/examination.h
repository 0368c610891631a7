// Runs all rules on a pass that others share:
//
//   ProbeSet probes;
//   Examination examination(probes);
//   Coverage coverage = scan(input, examination.consumers_with({&probes, &sample_collector}));
//   const Diagnosis diagnosis = examination.diagnose(sample_collector.finish(coverage));
#pragma once

#include <vector>

#include "views/diagnosis/rules/rule.h"
#include "views/scan/settings_log.h"

namespace jfr {

const std::vector<Rule>& all_rules();

class Examination {
 public:
  // Adds the rules' probes. The set must outlive this.
  explicit Examination(ProbeSet& probes);

  std::vector<Consumer*> consumers_with(std::vector<Consumer*> others);
  // The samples need their times and lines.
  Diagnosis diagnose(const Samples& samples) const;

 private:
  const ProbeSet& probes_;
  SettingsLog settings_;
  ThreadDumpLog thread_dumps_;
};

}  // namespace jfr

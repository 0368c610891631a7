// What is wrong in a recording, and five questions about it, answered in one pass.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "views/diagnosis/evidence/probes.h"
#include "views/diagnosis/finding.h"
#include "views/diagnosis/requests/requests.h"
#include "views/present/report/answers.h"
#include "views/present/report/start_up_report.h"

namespace jfr::present {

struct ReportRequest {
  std::string sample_type;  // As --samples takes it, or empty.
  // A page has every profile, with whole stacks and finer times.
  bool is_for_page = false;
  bool needs_whole_stacks = false;  // To show the findings' stacks.
  size_t budget = 100'000;          // Of rows in each profile.
  bool has_answers = true;          // If false, `answers` and `requests` stay empty.
  OnStartUp on_start_up = OnStartUp::kNever;
  std::vector<const diagnosis::Probe*> probes;  // Besides those of the rules.
  diagnosis::RequestOptions requests;
  // More work, for another thread to do during the diagnosis. It gets all that is known of every JVM, so no
  // JVM is then freed during the pass.
  std::function<void(const Gathered&)> meanwhile;
};

// Holds no environment variable, system property or argument of the JVM.
struct Report {
  std::string title;
  std::string subtitle;
  std::string own_code;  // A sentence on which code was taken for the user's.
  input::InputNotes notes;
  diagnosis::Diagnosis diagnosis;
  diagnosis::Requests requests;
  std::vector<Answer> answers;
  std::optional<diagnosis::StartUpProfile> start_up;  // If some answers are about it.
  analysis::Samples samples;  // The rows of JVMs that were judged during the pass have lost their threads.
  std::map<std::pair<std::string, std::string>, SourceExcerpt> culprit_sources;  // By culprit and profile.
};

Report make_report(input::Input& input, const ReportRequest& request);

}  // namespace jfr::present

// A rule names the probes that it reads, and has a function that judges one JVM. To add one, add its entry to
// the table at the end of a file in this folder, and its row to docs/findings.md.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "views/diagnosis/evidence/examined_jvm.h"
#include "views/diagnosis/finding.h"
#include "views/diagnosis/wording.h"

namespace jfr {

// What one rule says of one JVM.
struct Verdict {
  // The reference holds until the next call.
  Finding& add(Severity severity, double harm, std::string title) {
    return findings.emplace_back(Finding{.severity = severity, .harm = harm, .title = std::move(title)});
  }
  // A minor finding.
  Finding& note(std::string title, std::string advice, std::string_view view = "") {
    Finding& finding = add(Severity::kInfo, 0, std::move(title));
    finding.advice = std::move(advice);
    if (!view.empty()) finding.commands = {{{"view", std::string(view)}}};
    return finding;
  }

  std::vector<Finding> findings;
  std::string needs;  // If it could not be checked: the setting that would allow it.
};

struct Rule {
  std::string_view kind;  // Rules may share one.
  void (*check)(const ExaminedJvm& jvm, Verdict& verdict);
  // Without an event for the first, the rule is not run. One that always runs has none, or null first.
  std::vector<const Probe*> probes;
};

inline Severity severity_if(bool is_warning, bool is_critical = false) {
  return !is_warning ? Severity::kInfo : is_critical ? Severity::kCritical : Severity::kWarning;
}

// Of several hangs, the cause is likelier in a request than in its caller, which has few frames, and in a
// pool it is likelier in I/O than in what waits for that.
inline double harm_of_hang(double share_of_pool, double frames_outside_jdk, bool is_in_io) {
  constexpr double kFramesOfRequest = 10;
  return 0.45 * share_of_pool + 0.45 * std::min(frames_outside_jdk / kFramesOfRequest, 1.0) +
         (is_in_io ? 0.1 : 0);
}

// These look at the finding's period, if it has one.
inline NextCommand view_command(std::string name) { return {{"view", std::move(name)}, true}; }
inline NextCommand flame_graph_command(const std::string& profile) {
  return {{"flamegraph", "--profile", profile, "--output", profile + ".html"}, true};
}

// One for each file of this folder.
std::vector<Rule> collector_rules();
std::vector<Rule> cpu_rules();
std::vector<Rule> leak_rules();
std::vector<Rule> memory_rules();
std::vector<Rule> option_rules();
std::vector<Rule> profile_rules();
std::vector<Rule> recording_rules();
std::vector<Rule> runtime_rules();
std::vector<Rule> spike_rules();
std::vector<Rule> thread_rules();
std::vector<Rule> wait_rules();

inline constexpr decltype(&cpu_rules) kRuleTables[] = {
    thread_rules, wait_rules, spike_rules,   profile_rules, collector_rules, leak_rules,
    memory_rules, cpu_rules,  runtime_rules, option_rules,  recording_rules,
};

}  // namespace jfr

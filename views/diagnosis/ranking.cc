#include "views/diagnosis/ranking.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <tuple>

#include "views/diagnosis/evidence/series.h"

namespace jfr {
namespace {

// Episodes are timed to about a second, and a symptom outlasts its cause.
bool coincide(const Finding& cause, const Finding& symptom) {
  constexpr double kSlackSeconds = 2;
  if (!cause.period) return true;
  // What lasts throughout is not explained by an episode.
  if (!symptom.period) return false;
  return seconds_between(symptom.period->end, cause.period->start) <= kSlackSeconds &&
         seconds_between(cause.period->end, symptom.period->start) <= kSlackSeconds;
}

size_t first_cause_of(const std::vector<Finding>& findings, size_t index) {
  while (findings[index].cause) index = *findings[index].cause;
  return index;
}

void link_causes(std::vector<Finding>& findings) {
  std::map<std::pair<size_t, std::string>, std::vector<size_t>> warnings;  // By JVM and kind.
  for (size_t i = 0; i < findings.size(); ++i) {
    if (findings[i].severity != Severity::kInfo) warnings[{findings[i].jvm, findings[i].kind}].push_back(i);
  }
  for (size_t i = 0; i < findings.size(); ++i) {
    Finding& symptom = findings[i];
    if (symptom.severity == Severity::kInfo) continue;
    for (const std::string& kind : symptom.possible_causes) {
      for (const size_t cause : warnings[{symptom.jvm, kind}]) {
        if (kind == symptom.kind && cause >= i) break;
        if (!symptom.cause && coincide(findings[cause], symptom) && first_cause_of(findings, cause) != i)
          symptom.cause = cause;
      }
    }
  }
}

}  // namespace

void rank_findings(std::vector<Finding>& findings, size_t jvm_count) {
  std::stable_sort(findings.begin(), findings.end(), [](const Finding& a, const Finding& b) {
    return std::tie(a.severity, a.harm) > std::tie(b.severity, b.harm);
  });
  link_causes(findings);

  std::map<std::string, std::set<size_t>> warned_jvms;
  std::vector<double> harms(findings.size());
  std::vector<std::vector<size_t>> symptoms(findings.size());
  std::vector<size_t> stories;
  for (size_t i = 0; i < findings.size(); ++i) {
    if (findings[i].severity != Severity::kInfo) warned_jvms[findings[i].kind].insert(findings[i].jvm);
    (findings[i].cause ? symptoms[*findings[i].cause] : stories).push_back(i);
    for (std::optional<size_t> at = i; at; at = findings[*at].cause) {
      harms[*at] = std::max(harms[*at], findings[i].harm);
      findings[*at].severity = std::max(findings[*at].severity, findings[i].severity);
    }
  }

  std::vector<bool> differs(findings.size());
  for (const size_t i : stories) {
    const size_t warned = warned_jvms[findings[i].kind].size();
    differs[i] = findings[i].severity != Severity::kInfo && 2 * warned <= jvm_count;
    if (differs[i] && warned == 1) {
      findings[i].evidence.push_back(
          jvm_count == 2 ? "The other JVM does not show this"
                         : fmt::format("None of the other {} JVMs shows this", jvm_count - 1));
    }
  }
  const auto weight = [&](size_t i) { return std::tuple(findings[i].severity, bool{differs[i]}, harms[i]); };
  std::stable_sort(stories.begin(), stories.end(), [&](size_t a, size_t b) { return weight(a) > weight(b); });

  std::vector<Finding> ranked;
  std::vector<size_t> new_places(findings.size());
  for (std::vector<size_t> pending(stories.rbegin(), stories.rend()); !pending.empty();) {
    const size_t i = pending.back();
    pending.pop_back();
    pending.insert(pending.end(), symptoms[i].rbegin(), symptoms[i].rend());
    new_places[i] = ranked.size();
    if (findings[i].cause) findings[i].cause = new_places[*findings[i].cause];
    ranked.push_back(std::move(findings[i]));
  }
  findings = std::move(ranked);
}

}  // namespace jfr

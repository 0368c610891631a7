#include <nlohmann/json.hpp>

#include "jfr/diagnosis.h"
#include "libformat/api/recording_access.h"
#include "views/present/report/report_documents.h"

namespace jfr {
namespace {

static_assert(static_cast<int>(DiagnosisReport::Severity::kCritical) ==
              static_cast<int>(diagnosis::Severity::kCritical));
static_assert(static_cast<int>(DiagnosisReport::Confidence::kHigh) ==
              static_cast<int>(diagnosis::Confidence::kHigh));

DiagnosisReport::Episode to_public_episode(const Period& period) {
  return {TimePoint(std::chrono::nanoseconds(period.start)), TimePoint(std::chrono::nanoseconds(period.end))};
}

// The texts are taken from the report's JSON, so they are worded and redacted exactly as `jfr report` does.
DiagnosisReport::Finding to_public_finding(const diagnosis::Finding& finding, const nlohmann::json& written) {
  DiagnosisReport::Finding result{.kind = written.at("kind"),
                                  .severity = static_cast<DiagnosisReport::Severity>(finding.severity),
                                  .confidence = static_cast<DiagnosisReport::Confidence>(finding.confidence),
                                  .title = written.at("title"),
                                  .culprit = written.at("culprit").is_null() ? "" : written.at("culprit"),
                                  .jvm = written.at("jvm"),
                                  .cause = finding.cause,
                                  .evidence = written.at("evidence"),
                                  .advice = written.at("advice")};
  if (finding.period) result.worst_episode = to_public_episode(*finding.period);
  for (const Period& episode : finding.episodes) result.episodes.push_back(to_public_episode(episode));
  for (const diagnosis::Figure& figure : finding.figures)
    result.figures[figure.name] = {figure.value, written.at("figures").at(figure.name).at("unit")};
  return result;
}

}  // namespace

DiagnosisReport diagnose(Recording& recording) {
  DiagnosisReport result;
  RecordingAccess::read(recording, [&](input::Input& input) {
    privacy::ResultRedactor redactor;
    redactor.watch(input);
    const present::Report report = present::make_report(input, {});
    input.set_observer({});
    result.json = present::report_as_json(report, {.files = {"FILE"}}, redactor);
    const nlohmann::json written = nlohmann::json::parse(result.json);
    for (size_t i = 0; i < report.diagnosis.findings.size(); ++i)
      result.findings.push_back(
          to_public_finding(report.diagnosis.findings[i], written.at("findings").at(i)));
    for (const nlohmann::json& spot : written.at("blind_spots"))
      result.blind_spots.push_back({spot.at("kind"), spot.at("text"), spot.at("jvm")});
    written.at("notes").get_to(result.notes);
  });
  return result;
}

}  // namespace jfr

#include "tests/views/diagnosis/incidents.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <ctime>
#include <map>
#include <regex>
#include <sstream>

#include "tests/support/files.h"
#include "tests/support/process.h"
#include "tests/support/text.h"

namespace jfr {
inline namespace test {
namespace {

std::vector<Incident> read_incident_table(const std::string& folder, const std::string& table) {
  const std::vector<std::string> lines = lines_of(read_file(fmt::format("{}/{}.tsv", folder, table)));
  std::vector<Incident> incidents;
  for (size_t i = 1; i < lines.size(); ++i) {
    std::map<std::string, std::string> row;
    std::istringstream columns(lines[0]);
    std::istringstream cells(lines[i]);
    for (std::string column; std::getline(columns, column, '\t');) std::getline(cells, row[column], '\t');
    const std::string name = table + '-' + row["name"];
    incidents.push_back({name, fmt::format("{}/{}.jfr.zst", folder, name), row["kind"], row["culprit"],
                         row["also_true"], row["never"]});
    std::istringstream times(row["timed"]);
    for (std::string time; times >> time;) incidents.back().times.push_back(seconds_at(time));
  }
  return incidents;
}

bool is_of_kind(const nlohmann::json& finding, const std::string& kinds) {
  return std::regex_match(finding["kind"].get<std::string>(), std::regex(kinds));
}

}  // namespace

const std::vector<Incident>& all_incidents() {
  static const std::vector<Incident> incidents = [] {
    const char* other = std::getenv("JFR_TEST_INCIDENTS");
    const std::string folder = other != nullptr ? other : testdata("incidents");
    std::vector<Incident> all;
    for (const std::string& file : list_folder(folder)) {
      if (file.ends_with(".tsv"))
        std::ranges::move(read_incident_table(folder, file.substr(0, file.rfind('.'))), back_inserter(all));
    }
    return all;
  }();
  return incidents;
}

const Incident& incident_named(const std::string& name) {
  const std::vector<Incident>& all = all_incidents();
  return all.at(static_cast<size_t>(std::ranges::find(all, name, &Incident::name) - all.begin()));
}

nlohmann::json json_report(const std::string& recording, std::vector<std::string> options) {
  options.insert(options.begin(), {"report", "--format", "json", "-"});
  return nlohmann::json::parse(jfr_output(options, {.input = recording}));
}

std::vector<nlohmann::json> alarms_in(const nlohmann::json& report, const std::string& passed_over) {
  std::vector<nlohmann::json> alarms;
  for (const nlohmann::json& finding : report.at("findings")) {
    if (finding["severity"] != "info" && !is_of_kind(finding, passed_over)) alarms.push_back(finding);
  }
  return alarms;
}

double seconds_at(const std::string& iso_time) {
  std::tm minute{};
  const char* seconds = strptime(iso_time.c_str(), "%Y-%m-%dT%H:%M:", &minute);
  if (seconds == nullptr) throw std::invalid_argument("not a time: " + iso_time);
  return static_cast<double>(timegm(&minute)) + std::stod(seconds);
}

std::string mistake_in(const nlohmann::json& report, const Incident& truth) {
  const std::vector<nlohmann::json> alarms = alarms_in(report, truth.also_true);
  for (const nlohmann::json& alarm : alarms) {
    if (truth.kind.empty() || is_of_kind(alarm, truth.never)) return "false alarm: " + alarm["kind"].dump();
  }
  if (truth.kind.empty()) return "";
  if (alarms.empty()) return fmt::format("expected {}, found nothing", truth.kind);
  const nlohmann::json& first = alarms[0];
  if (!is_of_kind(first, truth.kind))
    return fmt::format("expected {} first, found {}", truth.kind, first["kind"].dump());
  const std::string culprit = first["culprit"].is_null() ? "" : first["culprit"].get<std::string>();
  if (!std::regex_search(culprit, std::regex(truth.culprit)))
    return fmt::format("expected the culprit {}, found '{}'", truth.culprit, culprit);
  if (truth.times.empty()) return "";
  if (first["from"].is_null()) return "expected a time, found none";
  const double early = seconds_at(first["from"]) - truth.times[0];
  const double late = seconds_at(first["to"]) - truth.times.at(1);
  if (std::max(std::abs(early), std::abs(late)) <= kSlackSeconds) return "";
  return fmt::format("from and to are off by {:+.1f} s and {:+.1f} s", early, late);
}

}  // namespace test
}  // namespace jfr

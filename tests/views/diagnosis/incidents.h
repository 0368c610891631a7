// Real recordings with their truth, as testdata/incidents/README.md describes them.
#pragma once

#include <nlohmann/json.hpp>
#include <ostream>
#include <string>
#include <vector>

namespace jfr {
inline namespace test {

// The times that are compared may differ by this.
inline constexpr double kSlackSeconds = 2;

struct Incident {
  std::string name;  // That of its table, a dash, and its own.
  std::string path;
  // Regular expressions. A healthy recording has no kind.
  std::string kind;
  std::string culprit;
  std::string also_true;
  std::string never;
  std::vector<double> times;  // When the trouble began and ended, in seconds since 1970, or none.
};

inline void PrintTo(const Incident& incident, std::ostream* out) { *out << incident.name; }

// The rows of every table in testdata/incidents, or in the folder that JFR_TEST_INCIDENTS names.
const std::vector<Incident>& all_incidents();
const Incident& incident_named(const std::string& name);

// What `jfr report --format json` says. It is not told the file's name, which could pass for the culprit.
nlohmann::json json_report(const std::string& recording, std::vector<std::string> options = {});
// Its findings above info, but for the kinds that match `passed_over`.
std::vector<nlohmann::json> alarms_in(const nlohmann::json& report, const std::string& passed_over = "");
// Since 1970.
double seconds_at(const std::string& iso_time);

// What the report gets wrong, or nothing.
std::string mistake_in(const nlohmann::json& report, const Incident& truth);

}  // namespace test
}  // namespace jfr

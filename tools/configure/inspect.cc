#include "tools/configure/inspect.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "libformat/base/strings.h"
#include "libformat/base/unicode.h"
#include "libformat/settings/jfc_check.h"
#include "libformat/settings/settings_diff.h"

namespace jfr {
namespace {

XmlDocument read_preset_or_jfc(const std::string& name, const Presets& presets) {
  return Presets::is_preset(name) ? presets.load(name) : read_jfc(name);
}

Settings read_diff_side(const std::string& name, const Presets& presets, Console& console) {
  if (name == "none") return {};
  return settings_as_the_jvm_reads(read_preset_or_jfc(name, presets), console);
}

std::string settings_diff_cell(const std::optional<std::string>& value) {
  if (!value) return "(not set)";
  const bool is_plain = !value->empty() && trim(*value) == *value && value->find('\n') == std::string::npos;
  return is_plain ? *value : quote_excerpt(*value);
}

std::string settings_diff_table(const std::vector<SettingDifference>& rows) {
  constexpr size_t kWidestColumn = 60;
  size_t key_width = 0;
  size_t left_width = 0;
  for (const SettingDifference& row : rows) {
    key_width = std::max(key_width, std::min(utf16_length(row.key), kWidestColumn));
    left_width = std::max(left_width, std::min(utf16_length(settings_diff_cell(row.left)), kWidestColumn));
  }
  std::string table;
  for (const SettingDifference& row : rows) {
    table += fmt::format("{:<{}}  {:<{}}  {}\n", row.key, key_width, settings_diff_cell(row.left), left_width,
                         settings_diff_cell(row.right));
  }
  return table;
}

}  // namespace

ExitStatus check_settings_files(const std::vector<std::string>& files, const Presets& presets,
                                Console& console) {
  const EventCatalog catalog(presets);
  console.note("taking the JDK's events and settings from " + presets.description());
  ExitStatus status = kDone;
  for (const std::string& name : files) {
    try {
      // The file to check is one that the user has, even if it has the name of a preset.
      XmlDocument file =
          ::access(name.c_str(), F_OK) == 0 ? read_jfc(name) : read_preset_or_jfc(name, presets);
      const std::vector<Finding> findings = check_jfc(file, catalog, console);
      std::string report = findings.empty() ? file.name + ": no problems\n" : "";
      for (const Finding& finding : findings) report += file.located(finding) + '\n';
      console.out().write(report);
      if (!findings.empty()) status = kFailed;
    } catch (const ClosedPipe&) {
      throw;
    } catch (const Error& unreadable) {
      console.error(unreadable.what());
      status = kFailed;
    }
  }
  return status;
}

ExitStatus print_settings_diff(const std::string& left, const std::string& right, const Presets& presets,
                               Console& console) {
  if (Presets::is_preset(left) || Presets::is_preset(right)) console.note("using " + presets.description());
  const Settings left_settings = read_diff_side(left, presets, console);
  const Settings right_settings = read_diff_side(right, presets, console);
  std::vector<SettingDifference> rows = diff_settings(left_settings, right_settings);
  if (rows.empty()) {
    console.note(fmt::format("{} and {} have the same effect", left, right));
    return kDone;
  }
  rows.insert(rows.begin(), {"Setting", left, right});
  console.out().write(settings_diff_table(rows));
  return kDone;
}

}  // namespace jfr

#include "tools/record/recording_options.h"

#include <fmt/core.h>

#include "libformat/settings/configuration.h"
#include "libformat/settings/jfc_file.h"

namespace jfr {
namespace {

XmlDocument preset_of_jvm(const JvmProcess& jvm, const std::string& preset) {
  const std::string path = fmt::format("{}/lib/jfr/{}.jfc", jvm.home(), preset);
  const std::optional<std::string> text = jvm.files().read_small_file(path);
  if (!text) {
    throw Error(
        fmt::format("could not read {} of {}; give a settings file with --settings", path, jvm.name()));
  }
  return parse_jfc(*text, path);
}

// The JVM takes these beside the options of the settings, so people who know jcmd will try them.
void refuse_jcmd_option(const std::string& key) {
  constexpr std::pair<std::string_view, std::string_view> kOurNames[] = {
      {"duration", "--duration"}, {"filename", "--output"}, {"maxage", "--max-age"},
      {"maxsize", "--max-size"},  {"name", "--name"},       {"settings", "--settings"}};
  for (const auto& [theirs, ours] : kOurNames) {
    if (key == theirs)
      throw UsageError(fmt::format("{}= is not an option of the settings; use {}", key, ours));
  }
}

}  // namespace

void RecordingSettings::declare(CommandLine& line) {
  line.option("--settings", "NAME|FILE", source,
              "What to record: the JVM's preset 'default' or 'profile', 'none', or a .jfc file.");
}

void RecordingSettings::take_assignments(std::vector<std::string>& operands) {
  for (size_t i = 1; i < operands.size(); ++i) {
    const std::optional<Assignment> assignment = Assignment::parse(operands[i]);
    if (!assignment) throw UsageError(fmt::format("'{}' is not of the form option=value", operands[i]));
    refuse_jcmd_option(assignment->key);
    assignments.push_back(operands[i]);
  }
  if (!operands.empty()) operands.resize(1);
}

void RecordingSettings::apply_to(RecordingPlan& plan, const JvmProcess& jvm, Diagnostics& diagnostics) const {
  const std::string input = source.value_or("default");
  const bool is_preset = Presets::is_preset(input);
  if (is_preset) plan.preset = input.substr(0, input.find('.'));
  if (is_preset && assignments.empty()) return;
  Configuration configuration(Presets::built_in(), diagnostics);
  if (is_preset) {
    configuration.load(preset_of_jvm(jvm, plan.preset));
  } else {
    configuration.load(input);
  }
  for (const std::string& text : assignments) configuration.assign(Assignment::parse(text).value());
  plan.jfc = configuration.to_jfc();
}

void declare_bounds(CommandLine& line, RecordingBounds& bounds) {
  line.duration("--max-age", bounds.max_age_nanos, "Keep only the chunks of the last so long, such as 10m.");
  line.size("--max-size", bounds.max_size, "Keep only the latest chunks that fit this size, such as 100M.");
}

void check_bounds(const RecordingBounds& bounds) {
  if (bounds.max_age_nanos == 0) throw UsageError("--max-age must be more than 0");
  if (bounds.max_size == 0) throw UsageError("--max-size must be more than 0");
}

}  // namespace jfr

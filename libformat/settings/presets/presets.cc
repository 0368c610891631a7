#include "libformat/settings/presets/presets.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "libformat/base/file.h"
#include "libformat/base/strings.h"
#include "libformat/settings/jfc_file.h"
#include "libformat/settings/presets/preset_tables.h"

namespace jfr {
namespace {

// The text before and after the first `separator`. Without one, all of it comes before.
std::pair<std::string, std::string> cut_preset_text(std::string_view text, char separator) {
  const size_t at = text.find(separator);
  if (at == std::string_view::npos) return {std::string(text), ""};
  return {std::string(text.substr(0, at)), std::string(trim(text.substr(at + 1)))};
}

// Turns the tables into the elements of a .jfc file.
class PresetBuilder {
 public:
  explicit PresetBuilder(bool is_profile) : is_profile_(is_profile) {}

  XmlNode build() const {
    XmlNode root{"configuration", {{"version", "2.0"}, {"label", is_profile_ ? "profile" : "default"}}};
    for (const PresetEvents& events : preset_events()) {
      for (const std::string& name : split_list(events.names, ' ')) {
        root.children.push_back(event("jdk." + name, events.settings));
      }
    }
    std::sort(root.children.begin(), root.children.end(),
              [](const XmlNode& a, const XmlNode& b) { return a.attribute("name") < b.attribute("name"); });
    XmlNode& control = root.children.emplace_back(XmlNode{"control"});
    for (const PresetOption& row : preset_options()) control.children.push_back(option(row));
    for (const PresetRule& row : preset_rules()) control.children.push_back(condition(row));
    return root;
  }

 private:
  std::string pick(std::string_view either) const {
    const size_t bar = either.find('|');
    return std::string(is_profile_ ? either.substr(bar + 1) : either.substr(0, bar));
  }

  XmlNode event(const std::string& name, std::string_view settings) const {
    XmlNode element{"event", {{"name", name}}};
    for (const std::string& item : split_list(settings)) {
      const auto [setting, rest] = cut_preset_text(item, '=');
      const auto [value, control] = cut_preset_text(rest, '@');
      element.children.push_back({"setting", {{"name", setting}}, pick(value)});
      if (!pick(control).empty()) element.children.back().set_attribute("control", pick(control));
    }
    return element;
  }

  XmlNode option(const PresetOption& row) const {
    XmlNode element{"selection", {{"name", std::string(row.name)}, {"label", std::string(row.label)}}};
    if (row.form.find(':') == std::string_view::npos) {
      element.name = row.form == "flag" ? "flag" : "text";
      if (element.name == "text") element.set_attribute("contentType", std::string(row.form));
      element.text = pick(row.value);
      return element;
    }
    element.set_attribute("default", pick(row.value));
    for (const std::string& item : split_list(row.form, ';')) {
      const auto [choice, label] = cut_preset_text(item, ':');
      const auto [name, value] = cut_preset_text(choice, '=');
      element.children.push_back(
          {"option", {{"name", name}, {"label", label}}, value.empty() ? name : value});
    }
    return element;
  }

  XmlNode condition(const PresetRule& row) const {
    XmlNode any{"or"};
    for (const std::string& value : split_list(row.values)) {
      any.children.push_back(
          {"test", {{"name", std::string(row.option)}, {"operator", "equal"}, {"value", value}}});
    }
    XmlNode element{"condition", {{"name", std::string(row.name)}, {"true", pick(row.then)}}};
    if (!row.otherwise.empty()) element.set_attribute("false", pick(row.otherwise));
    element.children.push_back(any.children.size() == 1 ? any.children.front() : any);
    return element;
  }

  bool is_profile_;
};

bool is_readable_path(const std::string& path) { return ::access(path.c_str(), R_OK) == 0; }

// From the line JAVA_VERSION="17.0.2" of the file `release`. Empty if there is none.
std::string release_version_of_jdk(const std::string& home) {
  constexpr size_t kLargestReleaseFile = size_t{1} << 20;
  if (!is_readable_path(home + "/release")) return "";
  for (const std::string& line : split_list(read_file(home + "/release", kLargestReleaseFile), '\n')) {
    auto [key, value] = cut_preset_text(line, '=');
    std::erase(value, '"');
    if (key == "JAVA_VERSION") return value;
  }
  return "";
}

std::string_view without_jfc_suffix(std::string_view name) {
  constexpr std::string_view kSuffix = ".jfc";
  return name.ends_with(kSuffix) ? name.substr(0, name.size() - kSuffix.size()) : name;
}

}  // namespace

Presets::Presets(std::string folder, std::string jdk, std::string description, std::string_view remark)
    : folder_(std::move(folder)), jdk_(std::move(jdk)), description_(std::move(description)) {
  if (!remark.empty()) description_ += fmt::format(" ({})", remark);
}

Presets Presets::built_in(std::string_view remark) {
  return {"", "JDK 25", "the built-in presets, equal to JDK 25's", remark};
}

std::optional<Presets> Presets::of_jdk(const std::string& home, std::string_view remark) {
  // JDK 8 keeps them in its JRE, and macOS wraps a JDK in a bundle.
  for (const std::string_view below : {"/lib/jfr", "/jre/lib/jfr", "/Contents/Home/lib/jfr"}) {
    const std::string folder = home.substr(0, home.find_last_not_of('/') + 1).append(below);
    if (!is_readable_path(folder + "/default.jfc")) continue;
    const std::string version = release_version_of_jdk(home);
    if (version.empty()) return Presets(folder, "the JDK in " + home, "the presets in " + folder, remark);
    return Presets(folder, "JDK " + version, fmt::format("the presets of JDK {} in {}", version, folder),
                   remark);
  }
  return std::nullopt;
}

bool Presets::is_preset(std::string_view name) {
  return without_jfc_suffix(name) == "default" || without_jfc_suffix(name) == "profile";
}

void Presets::warn_if_it_hides_a_file(const std::string& name, Diagnostics& diagnostics) {
  if (!name.ends_with(".jfc") || !is_readable_path(name)) return;
  diagnostics.warning(fmt::format("'{0}' means the preset; write ./{0} for the file in this folder", name));
}

XmlDocument Presets::load(std::string_view name) const {
  name = without_jfc_suffix(name);
  if (!is_built_in()) return read_jfc(fmt::format("{}/{}.jfc", folder_, name));
  return {.name = fmt::format("the built-in '{}'", name), .root = PresetBuilder(name == "profile").build()};
}

}  // namespace jfr

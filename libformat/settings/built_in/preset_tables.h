// The built-in presets, which act as JDK 25's do. In any value, `a|b` means `a` in the preset `default` and
// `b` in `profile`.
#pragma once

#include <span>
#include <string_view>

namespace jfr {

// Events that are set alike.
struct PresetEvents {
  std::string_view names;     // Without "jdk.", separated by spaces.
  std::string_view settings;  // `setting=value` or `setting=value@control`, separated by commas.
};

struct PresetOption {
  std::string_view name;
  std::string_view label;
  std::string_view value;
  // "flag", the content type of a text, or a selection's `choice: label` or `choice=value: label`, separated
  // by semicolons.
  std::string_view form;
};

// A control that is `then` while `option` has one of `values`. Rules may share a name: the first with a
// result counts.
struct PresetRule {
  std::string_view name;
  std::string_view option;
  std::string_view values;  // Separated by commas.
  std::string_view then;
  std::string_view otherwise;  // Empty for no result.
};

std::span<const PresetEvents> preset_events();
std::span<const PresetOption> preset_options();
std::span<const PresetRule> preset_rules();

}  // namespace jfr

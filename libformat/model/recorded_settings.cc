#include "libformat/model/recorded_settings.h"

#include "libformat/reader/datum.h"

namespace jfr::model {
namespace {

std::string setting_key(std::string_view event, std::string_view name) {
  return std::string(event).append("#").append(name);
}

}  // namespace

const reader::Type* RecordedSettings::subject_of(const reader::EventRecord& setting) {
  const reader::Type* type =
      setting.chunk->metadata().find(static_cast<uint64_t>(setting.fields()["id"].integer(-1)));
  return type != nullptr && type->is_event ? type : nullptr;
}

void RecordedSettings::read(const reader::EventRecord& setting) {
  const reader::Datum fields = setting.fields();
  const reader::Type* subject = subject_of(setting);
  const std::optional<std::string> name = fields["name"].string();
  if (subject == nullptr || !name) return;
  std::string value = fields["value"].string().value_or("");
  Setting& known = settings_[setting_key(subject->name, *name)];
  if (value == "true" || (*name == "throttle" && settings::parse_throttle_rate(value))) known.notable = value;
  // Each thread has its own buffer, so the order in the file is not that of time.
  const int64_t nanos = setting.chunk->clock().instant(setting.ticks().start);
  if (nanos < known.nanos) return;
  known.nanos = nanos;
  known.value = std::move(value);
}

void RecordedSettings::add(const RecordedSettings& later) {
  // Most chunks repeat the same settings, so each key is usually the next one here.
  auto next = settings_.begin();
  for (const auto& [key, setting] : later.settings_) {
    if (next == settings_.end() || next->first != key) next = settings_.try_emplace(next, key);
    Setting& known = next++->second;
    if (!setting.notable.empty()) known.notable = setting.notable;
    if (setting.nanos < known.nanos) continue;
    known.nanos = setting.nanos;
    known.value = setting.value;
  }
}

const RecordedSettings::Setting* RecordedSettings::find(std::string_view event, std::string_view name) const {
  auto found = settings_.find(setting_key(event, name));
  if (found == settings_.end()) found = settings_.find("com.oracle." + setting_key(event, name));
  return found == settings_.end() ? nullptr : &found->second;
}

std::string_view RecordedSettings::value(std::string_view event, std::string_view name) const {
  const Setting* setting = find(event, name);
  return setting == nullptr ? std::string_view() : setting->value;
}

settings::Settings RecordedSettings::values() const {
  settings::Settings values;
  for (const auto& [key, setting] : settings_) values.emplace_hint(values.end(), key, setting.value);
  return values;
}

bool RecordedSettings::was_on(std::string_view event) const {
  const Setting* setting = find(event, "enabled");
  return setting != nullptr && setting->notable == "true";
}

int64_t RecordedSettings::threshold_nanos(std::string_view event) const {
  return settings::parse_setting_timespan(value(event, "threshold")).value_or(0);
}

std::string_view RecordedSettings::throttle(std::string_view event) const {
  const Setting* setting = find(event, "throttle");
  return setting == nullptr ? std::string_view() : setting->notable;
}

}  // namespace jfr::model

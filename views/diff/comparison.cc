#include "views/diff/comparison.h"

#include <fmt/core.h>

#include "libformat/model/recorded_settings.h"
#include "views/profile/weight_text.h"

namespace jfr {
namespace {

Settings chunk_settings(const Chunk& chunk) {
  RecordedSettings settings;
  chunk.for_each_event_ignoring_selection(TypeSet::events(chunk.metadata(), RecordedSettings::is_setting),
                                          chunk.body(),
                                          [&](const EventRecord& event) { settings.read(event); });
  return settings.values();
}

// The settings that decide how many samples a second of work gives, or which waits are long enough to count.
// A throttle on allocations is not among them, since the samples' weights make up for it.
void warn_of_other_settings(const SampleSource& source, const Settings& before, const Settings& after,
                            Diagnostics& diagnostics) {
  if (source.kind == ProfileKind::kAlloc) return;
  for (const SampleEvent& event : source.events) {
    for (const char* setting : {"period", "interval", "throttle", "threshold"}) {
      const std::string name = fmt::format("{}#{}", event.name, setting);
      const auto old_value = before.find(name);
      const auto new_value = after.find(name);
      if (old_value == before.end() || new_value == after.end()) continue;
      const SettingKind kind = setting_kind(event.name, setting);
      if (setting_effect(kind, old_value->second) == setting_effect(kind, new_value->second)) continue;
      diagnostics.warning(fmt::format("{} is {} before and {} after, so compare shares and not rates", name,
                                      old_value->second, new_value->second));
    }
  }
}

SampleSet read_side(Input& input, std::optional<ProfileKind> kind, const StackDetail& detail,
                    Settings& settings) {
  SampleCollector collector(kind, detail);
  using Part = std::pair<SampleCollector::Part, Settings>;
  input.for_each_chunk(
      [&](const ChunkPtr& chunk) { return Part(collector.scan(*chunk), chunk_settings(*chunk)); },
      [&](Part part) {
        collector.merge(std::move(part.first));
        part.second.merge(settings);
        settings = std::move(part.second);
      });
  return collector.finish_and_explain(input.diagnostics());
}

std::string describe_side(const SampleSet& samples, WeightUnit unit) {
  return fmt::format("{} ({} in {})", describe_files(samples.files),
                     weight_text(samples.profile.weight().total, unit),
                     weight_text(samples.time.nanos(), WeightUnit::kNanoseconds));
}

}  // namespace

Comparison read_comparison(Input& before, Input& after, std::optional<ProfileKind> kind,
                           const StackDetail& detail) {
  Settings old_settings;
  Settings new_settings;
  SampleSet old_samples = read_side(before, kind, detail, old_settings);
  if (old_samples.source != nullptr) kind = old_samples.source->kind;
  SampleSet new_samples = read_side(after, kind, detail, new_settings);
  if (new_samples.source != nullptr) kind = new_samples.source->kind;

  Diagnostics& diagnostics = after.diagnostics();
  if (old_samples.source == new_samples.source) {
    if (old_samples.source != nullptr)
      warn_of_other_settings(*old_samples.source, old_settings, new_settings, diagnostics);
  } else if (old_samples.source == nullptr || new_samples.source == nullptr) {
    diagnostics.warning(
        fmt::format("{} has no {} samples; if it should, {}",
                    describe_files((old_samples.source == nullptr ? old_samples : new_samples).files),
                    describe(*kind).name, describe(*kind).how_to_record));
  } else {
    diagnostics.warning(fmt::format("the samples are {} before and {} after, so compare shares and not rates",
                                    old_samples.source->event_names(), new_samples.source->event_names()));
  }
  return {kind.value_or(ProfileKind::kCpu), std::move(old_samples), std::move(new_samples)};
}

void require_samples(const Comparison& comparison) {
  if (comparison.before.source != nullptr || comparison.after.source != nullptr) return;
  const ProfileDescription& wanted = describe(comparison.kind);
  throw Error(fmt::format("found no {} samples in either recording; {}", wanted.name, wanted.how_to_record));
}

std::string describe_comparison(const Comparison& comparison) {
  const WeightUnit unit = describe(comparison.kind).unit;
  return fmt::format("Before: {}. After: {}.", describe_side(comparison.before, unit),
                     describe_side(comparison.after, unit));
}

}  // namespace jfr

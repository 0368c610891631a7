#include "libformat/settings/recorded_settings.h"

#include <algorithm>

#include "libformat/input/input.h"
#include "libformat/reader/datum.h"
#include "libformat/settings/jfc_file.h"
#include "libformat/types/element_tree.h"

namespace jfr {
namespace {

void read_setting_defaults(const Metadata& metadata, Settings& defaults) {
  using Element = ElementTree::Element;
  const ElementTree tree(Cursor(metadata.bytes(), 0));
  const auto attribute = [&tree](const Element& element, std::string_view name) {
    return std::string(find_attribute(tree.attributes(element), name).value_or(""));
  };
  ElementTree::for_each_child(tree.root(), "metadata", [&](const Element& types) {
    ElementTree::for_each_child(types, "class", [&](const Element& type) {
      ElementTree::for_each_child(type, "setting", [&](const Element& setting) {
        defaults[SettingName{attribute(type, "name"), attribute(setting, "name")}.key()] =
            attribute(setting, "defaultValue");
      });
    });
  });
}

}  // namespace

Settings chunk_settings(const Chunk& chunk) {
  struct Entry {
    int64_t ticks;
    std::string key;
    std::string value;
  };
  std::vector<Entry> entries;
  const Metadata& metadata = chunk.metadata();
  const TypeSet wanted =
      TypeSet::events(metadata, [](const Type& type) { return type.is_jdk_event("ActiveSetting"); });
  chunk.for_each_event_ignoring_selection(wanted, chunk.body(), [&](const EventRecord& event) {
    const Datum fields = event.fields();
    const Type* subject = metadata.find(static_cast<uint64_t>(fields["id"].integer()));
    const std::optional<std::string> setting = fields["name"].string();
    if (subject == nullptr || !subject->is_event || !setting) return;
    entries.push_back({event.ticks().start, SettingName{std::string(subject->name), *setting}.key(),
                       fields["value"].string().value_or("")});
  });
  // Each thread has its own buffer, so the order in the file is not that of time.
  std::stable_sort(entries.begin(), entries.end(),
                   [](const auto& a, const auto& b) { return a.ticks < b.ticks; });
  Settings settings;
  for (Entry& entry : entries) settings[entry.key] = std::move(entry.value);
  return settings;
}

RecordedSettings read_recorded_settings(Input& input) {
  using Part = std::pair<Settings, std::shared_ptr<const Metadata>>;
  RecordedSettings recorded;
  std::shared_ptr<const Metadata> known;
  input.for_each_chunk(
      [](const ChunkPtr& chunk) { return Part(chunk_settings(*chunk), chunk->shared_metadata()); },
      [&](Part part) {
        for (auto& [key, value] : part.first) recorded.values[key] = std::move(value);
        if (part.second != known) read_setting_defaults(*part.second, recorded.defaults);
        known = std::move(part.second);
      });
  return recorded;
}

}  // namespace jfr

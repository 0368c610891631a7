#include "libformat/settings/recorded_settings.h"

#include <algorithm>

#include "libformat/input/input.h"
#include "libformat/reader/datum.h"
#include "libformat/settings/jfc_file.h"
#include "libformat/types/element_tree.h"

namespace jfr {
namespace {

struct ChunkSettings {
  struct Entry {
    int64_t ticks;
    std::string key;
    std::string value;
  };
  std::vector<Entry> entries;  // Oldest first.
  std::shared_ptr<const Metadata> metadata;
};

ChunkSettings read_chunk_settings(const Chunk& chunk) {
  const Metadata& metadata = chunk.metadata();
  ChunkSettings read{.metadata = chunk.shared_metadata()};
  const TypeSet wanted =
      TypeSet::events(metadata, [](const Type& type) { return type.is_jdk_event("ActiveSetting"); });
  chunk.for_each_event_ignoring_selection(wanted, chunk.body(), [&](const EventRecord& event) {
    const Datum fields = event.fields();
    const Type* subject = metadata.find(static_cast<uint64_t>(fields["id"].integer()));
    const std::optional<std::string> setting = fields["name"].string();
    if (subject == nullptr || !subject->is_event || !setting) return;
    read.entries.push_back({event.ticks().start, SettingName{std::string(subject->name), *setting}.key(),
                            fields["value"].string().value_or("")});
  });
  // Each thread has its own buffer, so the order in the file is not that of time.
  std::stable_sort(read.entries.begin(), read.entries.end(),
                   [](const auto& a, const auto& b) { return a.ticks < b.ticks; });
  return read;
}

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

RecordedSettings read_recorded_settings(Input& input) {
  RecordedSettings recorded;
  std::shared_ptr<const Metadata> known;
  input.for_each_chunk([](const ChunkPtr& chunk) { return read_chunk_settings(*chunk); },
                       [&](ChunkSettings read) {
                         for (ChunkSettings::Entry& entry : read.entries)
                           recorded.values[entry.key] = std::move(entry.value);
                         if (read.metadata != known) read_setting_defaults(*read.metadata, recorded.defaults);
                         known = std::move(read.metadata);
                       });
  return recorded;
}

}  // namespace jfr

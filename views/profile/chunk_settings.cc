#include "views/profile/chunk_settings.h"

#include "libformat/reader/datum.h"

namespace jfr {

Settings chunk_settings(const Chunk& chunk) {
  Settings settings;
  std::map<std::string, int64_t> times;
  const TypeSet wanted =
      TypeSet::events(chunk.metadata(), [](const Type& type) { return type.is_jdk_event("ActiveSetting"); });
  chunk.for_each_event_ignoring_selection(wanted, chunk.body(), [&](const EventRecord& event) {
    const Datum setting = event.fields();
    const Type* subject = chunk.metadata().find(static_cast<uint64_t>(setting["id"].integer()));
    if (subject == nullptr) return;
    const std::string key = std::string(subject->name) + '#' + setting["name"].string().value_or("");
    int64_t& latest = times.try_emplace(key, INT64_MIN).first->second;
    if (event.ticks().start < latest) return;
    latest = event.ticks().start;
    settings[key] = setting["value"].string().value_or("");
  });
  return settings;
}

}  // namespace jfr

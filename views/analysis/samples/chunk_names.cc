#include "views/analysis/samples/chunk_names.h"

#include "libformat/model/stable_names.h"
#include "libformat/reader/frames.h"
#include "libformat/reader/names.h"

namespace jfr::analysis {

ChunkNames::ChunkNames(const reader::Chunk& chunk, const StackDetail& detail, SampleTables& tables)
    : chunk_(chunk),
      tables_(tables),
      namer_(detail.parameters, model::OwnCode(chunk)),
      stacks_(chunk, detail, namer_, tables.stacks),
      by_slot_(chunk.pools().size(), kNoId) {}

uint32_t ChunkNames::thread(reader::Slot slot) {
  if (slot != reader::kNoSlot && by_slot_[slot] != kNoId) return by_slot_[slot];
  const reader::Datum thread = reader::Datum::constant_in(chunk_, slot);
  SampledThread named{model::thread_label(thread), chunk_.jvm().index(), model::thread_id(thread),
                      thread["virtual"].boolean()};
  if (reader::thread_name(thread).value_or("").empty()) named.id = 0;
  const uint32_t id = tables_.threads.add(std::move(named));
  if (slot != reader::kNoSlot) by_slot_[slot] = id;
  return id;
}

uint32_t ChunkNames::subject(reader::Slot slot) {
  if (slot != reader::kNoSlot && by_slot_[slot] != kNoId) return by_slot_[slot];
  const reader::Datum type = reader::Datum::constant_in(chunk_, slot);
  const std::optional<std::string> text = type.string();
  const uint32_t id = tables_.classes.add(text ? *text : model::stable_class_name(type));
  if (slot != reader::kNoSlot) by_slot_[slot] = id;
  return id;
}

reader::Datum ChunkNames::unfiltered(reader::Slot stack) const {
  const reader::Datum filtered = reader::Datum::constant_in(chunk_, stack);
  return filtered.is(reader::Role::kStackTrace)
             ? reader::Datum::structure(chunk_, filtered.type(), chunk_.pools().original(stack))
             : reader::Datum();
}

const model::WaitShape& ChunkNames::shape_of(reader::Slot slot) {
  const auto [entry, is_new] = shapes_.try_emplace(slot);
  if (!is_new) return entry->second;
  const reader::Datum stack_trace = unfiltered(slot);
  for (reader::FrameReader reader(stack_trace); reader.next();) {
    const auto [marks, is_new_method] = marks_.try_emplace(reader.method_slot());
    if (is_new_method || marks->first == reader::kNoSlot) {
      const reader::Datum method = reader.method();
      const ProfileFunction& type = namer_.class_of(method["type"]);
      marks->second = {type.name, method["name"].string().value_or("")};
    }
    entry->second.add(marks->second);
  }
  if (stack_trace["truncated"].boolean()) entry->second.set_truncated();
  return entry->second;
}

bool ChunkNames::starts_in_error(reader::Slot slot) const {
  reader::FrameReader reader(unfiltered(slot));
  return reader.next() && reader::qualified_method_name(reader.method()) == "java.lang.Error.<init>";
}

}  // namespace jfr::analysis

#include "views/analysis/samples/wait_peers.h"

#include <fmt/core.h>

#include "libformat/reader/datum.h"
#include "libformat/reader/types/skip.h"

namespace jfr::analysis {

WaitPeers::Fields::Fields(const reader::Type& type, model::Activity activity) {
  const auto number = [&](std::string_view field) {
    const int index = type.find_field(field);
    return index != reader::kNoField && type.field(index).is_varint() ? index : reader::kNoField;
  };
  if (activity == model::Activity::kSignal) object = number("address");
  if (!model::is_io(activity)) return;
  port = number("port");
  name = type.find_field(port == reader::kNoField ? "path" : "host");
  address = type.find_field("address");
}

uint32_t WaitPeers::add(const reader::EventRecord& event, const Fields& fields, const Sample& wait,
                        bool wants_name) {
  constexpr uint32_t kMostNames = 1000;
  constexpr size_t kLongestName = 200;
  if (fields.object != reader::kNoField)
    by_stack_[wait.stack].add_object(wait.thread, event.varint(fields.object));
  if (fields.name == reader::kNoField) return kNoId;
  model::CounterpartTally& tally = by_stack_[wait.stack];
  const auto text = [&](int field) {
    return field == reader::kNoField ? "" : event.fields()[field].string().value_or("");
  };
  const auto port = fields.port == reader::kNoField ? 0 : static_cast<int64_t>(event.varint(fields.port));
  if (fields.port != reader::kNoField) {
    tally.add_port(wait.thread, port);
  } else if (tally.result() != model::Counterpart::kShared && !text(fields.name).empty()) {
    tally.add_file();  // A pipe or a terminal has no path.
  }
  if (!wants_name) return kNoId;
  // Most events repeat a peer, whose bytes are quicker to look up than its text.
  auto key = static_cast<uint64_t>(port);
  for (const int field : {fields.name, fields.address}) {
    if (field == reader::kNoField) continue;
    Cursor cursor = event.seek(field);
    const auto* begin = reinterpret_cast<const char*>(cursor.position());
    reader::skip_field(event.type->field(field), cursor);
    key = hash_text(key, {begin, reinterpret_cast<const char*>(cursor.position())});
  }
  if (const uint32_t known = by_bytes_.find(key); known != kNoId || names_.size() >= kMostNames) return known;
  std::string name = text(fields.name);
  if (name.empty()) name = text(fields.address);
  if (name.size() > kLongestName) name.clear();
  return by_bytes_.insert(
      key,
      names_.add(name.empty() || fields.port == reader::kNoField ? name : fmt::format("{}:{}", name, port)));
}

std::vector<uint32_t> WaitPeers::add(WaitPeers&& later) {
  for (const auto& [stack, tally] : later.by_stack_) by_stack_[stack].add(tally);
  return names_.add_all(std::move(later.names_));
}

WaitContext WaitPeers::context_of(reader::Slot stack, uint32_t name) const {
  const auto tally = by_stack_.find(stack);
  const model::Counterpart counterpart =
      tally == by_stack_.end() ? model::Counterpart::kUnknown : tally->second.result();
  // A server's clients connect from ephemeral ports, so their names are left out.
  return {{}, counterpart, name == kNoId || counterpart == model::Counterpart::kSeparate ? "" : names_[name]};
}

}  // namespace jfr::analysis

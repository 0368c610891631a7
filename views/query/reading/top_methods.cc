#include "views/query/reading/top_methods.h"

#include <algorithm>

namespace jfr {

bool TopMethods::can_read(const Type& stack_trace) {
  const int index = stack_trace.role == Role::kStackTrace ? stack_trace.find_field("frames") : kNoField;
  if (index == kNoField) return false;
  const Field& frames = stack_trace.field(index);
  return frames.is_array && !frames.is_pooled && frames.type->role == Role::kStackFrame &&
         frames.type->is_usual_frame && frames.type->field(0).type->role == Role::kMethod;
}

TopMethods::TopMethods(const Chunk& chunk, const Type& stack_trace) {
  constexpr uint32_t kNoMethod = KeyMap::kAbsent - 1;
  constexpr size_t kMostPlacesPerKey = 8;
  constexpr size_t kPrefetchDistance = 16;
  const ConstantPools& pools = chunk.pools();
  std::vector<Slot> slots;
  uint64_t greatest_key = 0;
  pools.for_each(stack_trace, [&](Slot slot) {
    slots.push_back(slot);
    least_key_ = std::min(least_key_, pools[slot].key);
    greatest_key = std::max(greatest_key, pools[slot].key);
  });
  if (slots.empty()) return;
  if (greatest_key - least_key_ < kMostPlacesPerKey * slots.size()) {
    by_place_.assign(greatest_key - least_key_ + 1, KeyMap::kAbsent);
  } else {
    by_key_ = KeyMap(slots.size());
  }

  const int frames = stack_trace.find_field("frames");
  const Type& method_type = *stack_trace.field(frames).type->fields.front().type;
  KeyMap method_indexes;
  // Backwards, since of duplicates the last one counts.
  for (size_t i = slots.size(); i-- > 0;) {
    if (i >= kPrefetchDistance) __builtin_prefetch(pools[slots[i - kPrefetchDistance]].data);
    const Constant& constant = pools[slots[i]];
    Cursor cursor = chunk.cursor(constant.bytes());
    skip_to_field(stack_trace, frames, cursor);
    uint32_t index = kNoMethod;
    if (cursor.varint() > 0) {
      const uint64_t method_key = cursor.varint();
      index = method_indexes.insert(method_key, static_cast<uint32_t>(methods_.size()));
      if (index == methods_.size()) methods_.push_back({pools.find(method_type, method_key), std::nullopt});
    }
    if (by_place_.empty()) {
      by_key_.insert(constant.key, index);
    } else if (uint32_t& known = by_place_[constant.key - least_key_]; known == KeyMap::kAbsent) {
      known = index;
    }
  }
}

}  // namespace jfr

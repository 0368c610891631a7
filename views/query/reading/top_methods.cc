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

TopMethods::TopMethods(const Chunk& chunk, const Type& stack_trace)
    : chunk_(chunk),
      pools_(chunk.pools()),
      stack_trace_(stack_trace),
      frames_field_(stack_trace.find_field("frames")),
      reads_until_sweep_(pools_.count(stack_trace) / 4 + 1),
      by_stack_(pools_.size(), kUnread) {}

void TopMethods::read_or_sweep(Slot stack) {
  constexpr Slot kPrefetchDistance = 16;
  if (--reads_until_sweep_ > 0) return read(stack);
  pools_.for_each(stack_trace_, [&](Slot slot) {
    if (pools_.size() - slot > kPrefetchDistance) __builtin_prefetch(pools_[slot + kPrefetchDistance].data);
    if (by_stack_[slot] == kUnread) read(slot);
  });
}

void TopMethods::read(Slot stack) {
  Cursor cursor = chunk_.cursor(pools_[stack].bytes());
  skip_to_field(stack_trace_, frames_field_, cursor);
  by_stack_[stack] = kNoMethod;
  if (cursor.varint() == 0) return;
  const uint64_t key = cursor.varint();
  by_stack_[stack] = by_method_key_.insert(key, static_cast<uint32_t>(methods_.size()));
  if (by_stack_[stack] < methods_.size()) return;
  const Type& method = *stack_trace_.field(frames_field_).type->field(0).type;
  methods_.push_back({pools_.find(method, key), std::nullopt});
}

}  // namespace jfr

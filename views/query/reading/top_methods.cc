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
      method_(*stack_trace.field(frames_field_).type->field(0).type),
      reads_until_sweep_(pools_.count(stack_trace) / 4 + 1),
      by_stack_(pools_.size()) {}

void TopMethods::read_or_sweep(Slot stack) {
  constexpr Slot kPrefetchDistance = 16;
  read(stack);
  if (reads_until_sweep_.fetch_sub(1, std::memory_order_relaxed) != 1) return;
  pools_.for_each(stack_trace_, [&](Slot slot) {
    if (pools_.size() - slot > kPrefetchDistance) __builtin_prefetch(pools_[slot + kPrefetchDistance].data);
    if (!is_read(slot)) read(slot);
  });
}

void TopMethods::read(Slot stack) {
  Cursor cursor = chunk_.cursor(pools_[stack].bytes());
  skip_to_field(stack_trace_, frames_field_, cursor);
  const Slot method = cursor.varint() == 0 ? kNoSlot : pools_.find(method_, cursor.varint());
  by_stack_[stack].store(method + kBias, std::memory_order_relaxed);
}

}  // namespace jfr

#include "libformat/writer/rewrite/reachability.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "libformat/reader/frames.h"
#include "libformat/reader/types/block_cursor.h"

namespace jfr::writer {
namespace {

// No varint of up to eight bytes looks like this, since its last byte has a clear top bit.
constexpr uint64_t kNoEncodedKey = UINT64_MAX;

[[noreturn]] void fail_overrun(uint64_t offset) {
  throw FormatError(offset, "an event's fields run past its end");
}

}  // namespace

Reachability::Reachability(const reader::Chunk& chunk)
    : chunk_(chunk),
      pools_(chunk.pools()),
      plans_(chunk.metadata().types().size()),
      recent_(plans_.size()),
      reached_(pools_.size()) {}

Reachability::RecentKeys& Reachability::recent_keys(const reader::Type& type) {
  constexpr size_t kFewestCells = 64;
  constexpr size_t kMostCells = 32'768;
  RecentKeys& keys = recent_[type.index];
  if (keys.type == nullptr) {
    keys.type = &type;
    keys.cells.assign(std::bit_ceil(std::clamp(4 * pools_.count(type), kFewestCells, kMostCells)),
                      kNoEncodedKey);
    keys.shift = 64 - std::countr_zero(keys.cells.size());
  }
  return keys;
}

Reachability::Step Reachability::step_for(const reader::Field& field) {
  using Op = Step::Op;
  const reader::Type& type = *field.type;
  if (field.is_pooled) return {field.is_array ? Op::kKeyArray : Op::kKey, 0, 0, &type, &recent_keys(type)};
  if (field.is_array) return {type.is_usual_frame ? Op::kFrames : Op::kArray, 0, 0, &type};
  if (type.kind != reader::Kind::kStruct) return steps_of(type).front();
  return {type.skip_steps.empty() ? Op::kNothing : Op::kStruct, 0, 0, &type};
}

const std::vector<Reachability::Step>& Reachability::make_plan(const reader::Type& type) {
  using Op = Step::Op;
  Plan& plan = plans_[type.index];
  plan.is_made = true;
  if (type.kind == reader::Kind::kString) {
    plan.steps.push_back({Op::kString, 0, 0, &type, &recent_keys(type)});
  } else if (type.kind != reader::Kind::kStruct) {
    const reader::SkipStep& skip = type.skip_steps.front();
    plan.steps.push_back(skip.op == reader::SkipStep::Op::kBytes ? Step{Op::kBytes, 0, skip.count}
                                                                 : Step{Op::kNothing, 1});
  }
  for (const reader::Field& field : type.fields) {
    Step step = step_for(field);
    if (!plan.steps.empty() && plan.steps.back().op == Op::kNothing) {
      step.varints += plan.steps.back().varints;
      plan.steps.pop_back();
    }
    if (step.op != Op::kNothing || step.varints > 0) plan.steps.push_back(step);
  }
  return plan.steps;
}

inline void Reachability::require_inside_value(const Cursor& cursor) const {
  if (cursor.position() > value_end_) [[unlikely]] {
    fail_overrun(chunk_.offset_of(value_end_));
  }
}

void Reachability::mark(const reader::Type& type, uint64_t key) {
  const reader::Slot slot = pools_.find(type, key);
  if (slot == reader::kNoSlot || reached_[slot] != 0) return;
  reached_[slot] = 1;
  if (slot < sweep_) behind_sweep_.push_back(slot);
}

[[gnu::always_inline]] inline void Reachability::mark_encoded(RecentKeys& keys, uint64_t encoded) {
  uint64_t& cell = keys.cells[encoded * 0x9E3779B97F4A7C15 >> keys.shift];
  if (cell == encoded) [[likely]] {
    return;
  }
  if (encoded == kNoEncodedKey) return;
  cell = encoded;
  mark(*keys.type, join_varint_bytes(encoded));
}

[[gnu::always_inline]] inline void Reachability::take_key(RecentKeys& keys, Cursor& cursor) {
  const uint64_t word = cursor.remaining() >= sizeof word ? load_little_endian(cursor.position()) : kTopBits;
  if (const uint64_t stops = ~word & kTopBits; stops != 0) [[likely]] {
    cursor.take(static_cast<size_t>(std::countr_zero(stops)) / 8 + 1);
    require_inside_value(cursor);
    return mark_encoded(keys, first_varint_of(word));
  }
  const uint64_t key = cursor.varint();
  require_inside_value(cursor);
  mark(*keys.type, key);
}

[[gnu::always_inline]] inline void Reachability::walk(const reader::Type& type, Cursor& cursor, int depth) {
  using Op = Step::Op;
  for (const Step& step : steps_of(type)) {
    cursor.skip_varints(step.varints);
    if (step.op == Op::kKey) {
      take_key(*step.keys, cursor);
    } else if (step.op <= Op::kBytes) {
      cursor.take(step.bytes);
    } else if (step.op != Op::kString) {
      cursor = after_composite(step, cursor, depth + 1);
    } else if (cursor.remaining() > 0 &&
               *cursor.position() == static_cast<uint8_t>(reader::StringTag::kPooled)) {
      cursor.take(1);
      take_key(*step.keys, cursor);
    } else {
      reader::read_encoded_string(cursor);
    }
  }
  require_inside_value(cursor);
}

Cursor Reachability::after_composite(const Step& step, Cursor cursor, int depth) {
  using Op = Step::Op;
  if (depth > limits::kTypeNesting && step.op != Op::kFrames && step.op != Op::kKeyArray) {
    cursor.fail(fmt::format("a value is nested deeper than the limit of {}", limits::kTypeNesting));
  }
  if (step.op == Op::kFrames) return after_frames(*step.type, cursor);
  size_t count = step.op == Op::kStruct ? 1 : cursor.count();
  if (step.op == Op::kKeyArray) {
    for (; count > 0; --count) take_key(*step.keys, cursor);
  } else if (!step.type->skip_steps.empty()) {
    for (; count > 0; --count) walk(*step.type, cursor, depth);
  }
  return cursor;
}

// Frames are most of the bytes of a real recording.
Cursor Reachability::after_frames(const reader::Type& frame, Cursor cursor) {
  RecentKeys& methods = recent_keys(*frame.field(0).type);
  RecentKeys& frame_types = recent_keys(*frame.field(3).type);
  reader::FrameSplitter splitter(value_end_, cursor.position() + cursor.remaining());
  for (size_t frames = cursor.count(); frames > 0; --frames) {
    const uint8_t* at = cursor.position();
    for (reader::FrameSplitter::Split split; frames > 0 && (split = splitter.split(at)).end != nullptr;
         --frames) {
      mark_encoded(methods, first_varint_of(load_little_endian(at)));
      mark_encoded(frame_types, first_varint_of(load_little_endian(split.frame_type)));
      at = split.end;
    }
    cursor.take(static_cast<size_t>(at - cursor.position()));
    if (frames == 0) break;
    take_key(methods, cursor);
    cursor.skip_varints(2);
    take_key(frame_types, cursor);
  }
  return cursor;
}

// Anything unusual is left to walk(), which may mark the same constants again.
[[gnu::always_inline]] inline bool Reachability::walk_block(std::span<const Step> steps, Bytes value) {
  using Op = Step::Op;
  reader::BlockCursor cursor(value);
  for (const Step& step : steps) {
    cursor.pass_varints(step.varints);
    const uint8_t* const at = cursor.position();
    uint64_t key = 0;
    if (step.op == Op::kKey) {
      key = first_varint_of(load_little_endian(at));
      cursor.pass_varint();
    } else if (step.op == Op::kString) {
      // Pooled and inline strings alternate, so this makes no branch of it.
      const uint64_t is_inline = *at != static_cast<uint8_t>(reader::StringTag::kPooled) ? 1 : 0;
      key = first_varint_of(load_little_endian(at + 1)) | is_inline * kNoEncodedKey;
      cursor.pass_string();
    } else {
      if (step.op > Op::kBytes) return false;
      if (step.op == Op::kBytes) cursor.pass_bytes(step.bytes);
      continue;
    }
    if (!cursor.is_inside()) return false;
    mark_encoded(*step.keys, key);
  }
  return cursor.is_at_end();
}

[[gnu::noinline]] size_t Reachability::visit_any(const reader::Type& type, Bytes bytes) {
  // Numbers are read a word at a time, which needs room after them. So the cursor may go on to the end of the
  // chunk, and the value's own end is checked before each mark.
  const Bytes around = lies_within(bytes, chunk_.bytes()) ? chunk_.bytes() : bytes;
  value_end_ = bytes.data() + bytes.size();
  Cursor cursor = chunk_.cursor({bytes.data(), around.data() + around.size()});
  walk(type, cursor, 0);
  return static_cast<size_t>(cursor.position() - bytes.data());
}

size_t Reachability::visit(const reader::Type& type, Bytes bytes) {
  return reader::BlockCursor::suits(bytes, chunk_.bytes()) && walk_block(steps_of(type), bytes)
             ? bytes.size()
             : visit_any(type, bytes);
}

size_t Reachability::visit_alike(const reader::Type& type, reader::Record& record,
                                 const reader::RecordRange& part) {
  return chunk_.take_alike(record, part,
                           [this, steps = std::span(steps_of(type)), all = chunk_.bytes()](Bytes payload) {
                             return reader::BlockCursor::suits(payload, all) && walk_block(steps, payload);
                           });
}

void Reachability::add(const Reachability& other) {
  for (reader::Slot slot = 0; slot < reached_.size(); ++slot) reached_[slot] |= other.reached_[slot];
}

reader::Slot Reachability::next_unvisited() {
  while (sweep_ < reached_.size()) {
    if (reached_[sweep_++] != 0) return sweep_ - 1;
  }
  if (behind_sweep_.empty()) return reader::kNoSlot;
  const reader::Slot slot = behind_sweep_.back();
  behind_sweep_.pop_back();
  return slot;
}

}  // namespace jfr::writer

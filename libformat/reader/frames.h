#pragma once

#include "libformat/reader/datum.h"

namespace jfr {

// Reads a stack trace's frames, innermost first, without looking anything up that is not asked for.
//
//   for (FrameReader frames(stack_trace); frames.next();) use(frames.method_slot(), frames.line());
class FrameReader {
 public:
  // Anything but a stack trace has no frames.
  explicit FrameReader(const Datum& stack_trace);

  // The frames that next() has not reached.
  size_t remaining() const { return left_; }
  // Where they begin.
  const uint8_t* position() const { return cursor_.position(); }

  [[gnu::always_inline]] bool next() {
    if (left_ == 0) return false;
    --left_;
    if (!is_usual_) return next_unusual();
    frame_begin_ = cursor_.position();
    if (cursor_.remaining() < kLongestVarint + sizeof(uint64_t)) return next_by_varints();
    // The last three numbers nearly always fit one word, and their lengths are too random for branches.
    const Varint method = read_varint_unchecked(frame_begin_);
    const uint64_t word = load_little_endian(method.next);
    const uint64_t from_line = ~word & kTopBits;
    const uint64_t from_index = from_line & (from_line - 1);
    const uint64_t from_type = from_index & (from_index - 1);
    if (from_type == 0) return next_by_varints();
    method_key_ = method.value;
    line_ = static_cast<int32_t>(join_varint_bytes(word & (from_line ^ (from_line - 1))));
    type_key_ =
        join_varint_bytes((word & (from_type ^ (from_type - 1))) >> (std::countr_zero(from_index) + 1));
    cursor_.take(static_cast<size_t>(method.next - frame_begin_ + std::countr_zero(from_type) / 8 + 1));
    return true;
  }

  // kNoSlot if the frame has no method.
  Slot method_slot() const {
    return is_usual_ ? pools_->find(*method_type_, method_key_) : frame_["method"].slot();
  }
  Datum method() const { return is_usual_ ? Datum::constant_in(*chunk_, method_slot()) : frame_["method"]; }
  // Negative if it is unknown.
  int32_t line() const { return line_; }
  // The frame's type, such as "Inlined" or "Native".
  Datum frame_type() const {
    return is_usual_ ? Datum::constant(*chunk_, *type_type_, type_key_) : frame_["type"];
  }
  Datum frame() const {
    return is_usual_ ? Datum::structure(*chunk_, *frames_field_->type, {frame_begin_, cursor_.position()})
                     : frame_;
  }

 private:
  bool next_by_varints();
  bool next_unusual();

  const Chunk* chunk_ = nullptr;
  const ConstantPools* pools_ = nullptr;
  const Field* frames_field_ = nullptr;
  Cursor cursor_{{}, 0};
  size_t left_ = 0;
  int32_t line_ = -1;

  bool is_usual_ = false;  // See Type::is_usual_frame.
  const Type* method_type_ = nullptr;
  const Type* type_type_ = nullptr;
  const uint8_t* frame_begin_ = nullptr;
  uint64_t method_key_ = 0;
  uint64_t type_key_ = 0;

  Datum frame_;  // For any other layout.
};

}  // namespace jfr

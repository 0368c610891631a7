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
    // Finding the ends of many numbers at once means that no frame waits for the one before it to be read.
    if (!pass_frame_in_block() && !(enter_block() && pass_frame_in_block())) pass_frame_by_varints();
    return true;
  }

  // The method and the line, still encoded, as a key for caches within the chunk. 0 if they are too long.
  uint64_t place_key() const {
    if (!is_usual_ || readable_end_ - frame_begin_ < 8) return 0;
    const uint64_t word = load_little_endian(frame_begin_);
    const uint64_t stops = ~word & kTopBits;
    const uint64_t from_line = stops & (stops - 1);
    return from_line == 0 ? 0 : word & (from_line ^ (from_line - 1));
  }

  // kNoSlot if the frame has no method.
  Slot method_slot() const {
    return is_usual_ ? pools_->find(*method_type_, number(0)) : frame_["method"].slot();
  }
  Datum method() const { return is_usual_ ? Datum::constant_in(*chunk_, method_slot()) : frame_["method"]; }
  // Negative if it is unknown.
  int32_t line() const {
    return static_cast<int32_t>(is_usual_ ? static_cast<int64_t>(number(1))
                                          : frame_["lineNumber"].integer(-1));
  }
  // The frame's type, such as "Inlined" or "Native".
  Datum frame_type() const {
    return is_usual_ ? Datum::constant(*chunk_, *type_type_, number(3)) : frame_["type"];
  }
  Datum frame() const {
    return is_usual_ ? Datum::structure(*chunk_, *frames_field_->type, {frame_begin_, cursor_.position()})
                     : frame_;
  }

 private:
  [[gnu::always_inline]] bool enter_block() {
    if (static_cast<size_t>(readable_end_ - frame_begin_) < kMaskedBlock) return false;
    block_ = frame_begin_;
    ends_ = varint_ends(top_bits_of_block(block_));
    if (cursor_.remaining() < kMaskedBlock) ends_ &= (uint64_t{1} << cursor_.remaining()) - 1;
    return true;
  }
  [[gnu::always_inline]] bool pass_frame_in_block() {
    uint64_t from_fourth = ends_ & (ends_ - 1);
    from_fourth &= from_fourth - 1;
    from_fourth &= from_fourth - 1;
    ends_ = from_fourth & (from_fourth - 1);
    if (from_fourth == 0) return false;
    cursor_.take(static_cast<size_t>(block_ + std::countr_zero(from_fourth) + 1 - frame_begin_));
    return true;
  }
  // Of the four in a usual frame.
  [[gnu::always_inline]] uint64_t number(int index) const {
    Cursor cursor({frame_begin_, readable_end_}, 0);
    cursor.skip_varints(static_cast<uint64_t>(index));
    return cursor.varint();
  }
  void pass_frame_by_varints();
  bool next_unusual();

  const Chunk* chunk_ = nullptr;
  const ConstantPools* pools_ = nullptr;
  const Field* frames_field_ = nullptr;
  Cursor cursor_{{}, 0};
  size_t left_ = 0;

  bool is_usual_ = false;  // See Type::is_usual_frame.
  const Type* method_type_ = nullptr;
  const Type* type_type_ = nullptr;
  const uint8_t* frame_begin_ = nullptr;
  const uint8_t* readable_end_ = nullptr;  // Reading a word at a time needs room after the stack trace.
  const uint8_t* block_ = nullptr;
  uint64_t ends_ = 0;  // A bit for the last byte of each number in the block that is still to come.

  Datum frame_;  // For any other layout.
};

}  // namespace jfr

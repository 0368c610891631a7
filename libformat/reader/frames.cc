#include "libformat/reader/frames.h"

namespace jfr {

FrameReader::FrameReader(const Datum& stack_trace) {
  const int index = stack_trace.is(Role::kStackTrace) ? stack_trace.type().find_field("frames") : kNoField;
  if (index == kNoField || !stack_trace.type().field(index).is_array) return;
  chunk_ = &stack_trace.chunk();
  pools_ = &chunk_->pools();
  frames_field_ = &stack_trace.type().field(index);
  cursor_ = stack_trace.cursor();
  skip_to_field(stack_trace.type(), index, cursor_);
  left_ = cursor_.count();
  const Type& frame = *frames_field_->type;
  is_usual_ = !frames_field_->is_pooled && frame.is_usual_frame;
  if (is_usual_) {
    method_type_ = frame.fields[0].type;
    type_type_ = frame.fields[3].type;
  }
}

bool FrameReader::next_by_varints() {
  method_key_ = cursor_.varint();
  line_ = static_cast<int32_t>(cursor_.varint());
  cursor_.varint();
  type_key_ = cursor_.varint();
  return true;
}

bool FrameReader::next_unusual() {
  frame_ = Datum::read_element(*chunk_, *frames_field_, cursor_);
  line_ = static_cast<int32_t>(frame_["lineNumber"].integer(-1));
  return true;
}

}  // namespace jfr

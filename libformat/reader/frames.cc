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
    const Bytes around = lies_within(cursor_.rest(), chunk_->bytes()) ? chunk_->bytes() : cursor_.rest();
    readable_end_ = around.data() + around.size();
  }
}

void FrameReader::pass_frame_by_varints() { cursor_.skip_varints(4); }

bool FrameReader::next_unusual() {
  frame_ = Datum::read_element(*chunk_, *frames_field_, cursor_);
  return true;
}

}  // namespace jfr

#include "libformat/reader/frames.h"

namespace jfr {
namespace {

bool is_usual_frame(const Type& frame) {
  const std::vector<Field>& fields = frame.fields;
  return fields.size() == 4 && frame.leading_varints == 4 && fields[0].name == "method" &&
         fields[0].is_pooled && fields[1].name == "lineNumber" && !fields[1].is_pooled &&
         fields[3].name == "type" && fields[3].is_pooled;
}

}  // namespace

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
  is_usual_ = !frames_field_->is_pooled && is_usual_frame(frame);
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

#include "libformat/reader/event_record.h"

#include "libformat/reader/chunk.h"
#include "libformat/reader/types/block_cursor.h"

namespace jfr::reader {
namespace {

// True only if every field of the value can be read. If it is false, skip_value() must tell.
bool is_whole_block(const Type& type, Bytes value) {
  BlockCursor cursor(value);
  for (const SkipStep& step : type.skip_steps) {
    if (step.op == SkipStep::Op::kVarints) {
      cursor.pass_varints(step.count);
    } else if (step.op == SkipStep::Op::kString) {
      cursor.pass_string();
    } else if (step.op == SkipStep::Op::kBytes) {
      cursor.pass_bytes(step.count);
    } else {
      return false;
    }
  }
  return cursor.is_inside();
}

}  // namespace

void EventRecord::check_fields() const {
  if (BlockCursor::suits(payload.rest(), chunk->bytes()) && is_whole_block(*type, payload.rest())) return;
  Cursor cursor = payload;
  skip_value(*type, cursor);
}

}  // namespace jfr::reader

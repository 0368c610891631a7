#include "libformat/select/stack_filter.h"

#include <algorithm>

#include "libformat/base/text/strings.h"
#include "libformat/reader/frames.h"
#include "libformat/reader/names.h"
#include "libformat/select/jdk_code.h"
#include "libformat/writer/encoding.h"

namespace jfr {
namespace {

// The trace with only the frames that `kept` has yet to read.
std::string encode_rest(const Datum& stack_trace, Bytes encoded, const FrameReader& kept) {
  Cursor frames = stack_trace.cursor();
  skip_to_field(stack_trace.type(), stack_trace.type().find_field("frames"), frames);
  std::string shorter;
  shorter.reserve(encoded.size());
  put_bytes(shorter, {encoded.data(), frames.position()});
  put_varint(shorter, kept.remaining());
  put_bytes(shorter, {kept.position(), encoded.data() + encoded.size()});
  return shorter;
}

}  // namespace

StackFilter::StackFilter(const std::vector<std::string>& items, bool drops_jdk) : drops_jdk_(drops_jdk) {
  for (const std::string& item : items) {
    const size_t colons = item.find("::");
    Pattern& pattern = patterns_.emplace_back();
    pattern.item = item;
    pattern.class_name = colons == 0 ? "*" : item.substr(0, colons);
    pattern.method_name = colons == std::string::npos ? "*" : item.substr(colons + 2);
  }
}

bool StackFilter::drops(const Datum& method) const {
  bool is_dropped = drops_jdk_ && is_jdk_method(method);
  if (patterns_.empty()) return is_dropped;
  const std::string class_name = binary_class_name(method["type"]).value_or("");
  const std::string method_name = method["name"].string().value_or("");
  for (const Pattern& pattern : patterns_) {
    if (!matches_glob(pattern.class_name, class_name) || !matches_glob(pattern.method_name, method_name))
      continue;
    pattern.is_used = true;
    is_dropped = true;
  }
  return is_dropped;
}

std::vector<std::string> StackFilter::unused_items() const {
  std::vector<std::string> items;
  for (const Pattern& pattern : patterns_) {
    if (!pattern.is_used) items.push_back(pattern.item);
  }
  return items;
}

void StackFilter::apply(Chunk& chunk) const {
  if (empty()) return;
  ConstantPools& pools = chunk.editable_pools();
  std::vector<std::optional<bool>> verdicts(pools.size());
  const auto drops_frame = [&](const FrameReader& frame) {
    const Slot slot = frame.method_slot();
    if (slot == kNoSlot) return drops(frame.method());
    if (!verdicts[slot]) verdicts[slot] = drops(frame.method());
    return *verdicts[slot];
  };
  for (const Type& type : chunk.metadata().types()) {
    if (type.role != Role::kStackTrace) continue;
    pools.for_each(type, [&](Slot slot) {
      const Datum stack_trace = Datum::constant_in(chunk, slot);
      FrameReader kept(stack_trace);
      const size_t depth = kept.remaining();
      for (FrameReader ahead = kept; ahead.next() && drops_frame(ahead);) kept.next();
      if (kept.remaining() < depth) pools.replace(slot, encode_rest(stack_trace, pools[slot].bytes(), kept));
    });
  }
}

}  // namespace jfr

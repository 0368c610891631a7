#include "views/profile/chunk_samples.h"

#include <cmath>

#include "libformat/reader/frames.h"
#include "libformat/reader/names.h"
#include "views/profile/frame_names.h"

namespace jfr {
namespace {

// Where one event type keeps the parts of a sample.
struct SampleFields {
  int weight = kNoField;
  int factor = kNoField;
  int type = kNoField;
  int thread = kNoField;
  bool only_locks = false;
};

SampleFields find_sample_fields(const Type& type, const SampleEvent& event) {
  const auto find = [&](std::string_view name) { return name.empty() ? kNoField : type.find_field(name); };
  return {find(event.weight_field), find(event.factor_field), find(event.class_field),
          type.sampled_thread_field != kNoField ? type.sampled_thread_field : type.thread_field,
          event.only_locks};
}

Datum field_of_sample(const EventRecord& event, int index) {
  if (index == kNoField) return {};
  Cursor cursor = event.seek(index);
  return Datum::read(*event.chunk, event.type->field(index), cursor);
}

// kNoSlot unless the field refers to a constant that exists.
Slot slot_in_sample(const EventRecord& event, int index) {
  if (index == kNoField) return kNoSlot;
  const Field& field = event.type->field(index);
  if (!field.is_pooled || field.is_array) return kNoSlot;
  return event.chunk->pools().find(*field.type, event.varint(index));
}

int64_t weight_of_sample(const EventRecord& event, const SampleFields& fields) {
  if (fields.weight == kNoField) return 1;
  const Datum value = field_of_sample(event, fields.weight);
  const WideNanos wide = value.content().timespan == TimeUnit::kNone ? value.integer() : value.timespan();
  const auto weight = static_cast<int64_t>(std::clamp<WideNanos>(wide, 0, INT64_MAX));
  if (fields.factor == kNoField) return weight;
  const double product = static_cast<double>(weight) * field_of_sample(event, fields.factor).floating();
  return std::max<int64_t>(truncate_to_long(std::round(product)), 0);
}

// First adds up the events by the constants that they refer to, then spells out each sum's stack.
class SampleReader {
 public:
  SampleReader(const Chunk& chunk, const StackDetail& detail)
      : chunk_(chunk), detail_(detail), namer_(detail.parameters) {}

  void add(const EventRecord& event, const SampleFields& fields) {
    if (fields.only_locks && !is_lock_class(stable_class_name(field_of_sample(event, fields.type)))) return;
    const int64_t weight = weight_of_sample(event, fields);
    const Slot stack = slot_in_sample(event, event.type->stack_trace_field);
    const FrameId thread = detail_.threads ? thread_frame(event, fields.thread) : kNoFrame;
    const FrameId type = detail_.classes ? class_frame(event, fields.type) : kNoFrame;

    const uint32_t ends = ends_.insert(uint64_t{thread} << 32 | type, static_cast<uint32_t>(ends_.size()));
    const uint32_t index =
        group_ids_.insert(uint64_t{ends} << 32 | stack, static_cast<uint32_t>(groups_.size()));
    if (index == groups_.size()) groups_.push_back({stack, thread, type});
    groups_[index].weight += Weight::of_sample(weight);
    samples_.heaviest = std::max(samples_.heaviest, weight);
  }

  ChunkSamples finish() && {
    constexpr size_t kLookAhead = 4;
    samples_.profile.reserve(groups_.size());
    for (size_t i = 0; i < groups_.size(); ++i) {
      if (i + kLookAhead < groups_.size()) prefetch(groups_[i + kLookAhead].stack);
      add_stack(groups_[i]);
    }
    return std::move(samples_);
  }

 private:
  struct Group {
    Slot stack;
    FrameId thread;
    FrameId type;
    Weight weight;
  };

  FrameTable& table() { return samples_.profile.table(); }
  FrameId frame_of(ProfileFunction function) {
    return table().add_frame(table().add_function(std::move(function)), 0);
  }

  template <class Describe>
  FrameId frame_of_constant(Slot slot, const Describe& describe) {
    if (slot == kNoSlot) return frame_of(describe());
    if (frames_by_slot_.empty()) frames_by_slot_.assign(chunk_.pools().size(), kNoFrame);
    FrameId& frame = frames_by_slot_[slot];
    if (frame == kNoFrame) [[unlikely]] {
      frame = frame_of(describe());
    }
    return frame;
  }

  FrameId thread_frame(const EventRecord& event, int field) {
    return frame_of_constant(slot_in_sample(event, field), [&] {
      const Datum thread = field_of_sample(event, field);
      const std::string unnamed = thread["virtual"].boolean() ? "virtual thread" : "unknown thread";
      const std::string name = thread_name(thread).value_or("");
      return ProfileFunction{'[' + (name.empty() ? unnamed : name) + ']', FrameKind::kThread};
    });
  }

  FrameId class_frame(const EventRecord& event, int field) {
    if (field == kNoField) return kNoFrame;
    return frame_of_constant(slot_in_sample(event, field), [&] {
      const Datum type = field_of_sample(event, field);
      const std::optional<std::string> text = type.string();
      return ProfileFunction{text ? *text : stable_class_name(type), FrameKind::kClass};
    });
  }

  void prefetch(Slot stack) const {
    constexpr size_t kCacheLine = 64;
    constexpr size_t kMost = 8 * kCacheLine;
    if (stack == kNoSlot) return;
    const Constant& constant = chunk_.pools()[stack];
    for (size_t at = 0; at < constant.size && at < kMost; at += kCacheLine)
      __builtin_prefetch(constant.data + at);
  }

  bool ends_extent(FrameId frame) {
    return detail_.extent == StackExtent::kTopFrame ||
           table().function_of(frame).kind == FrameKind::kApplication;
  }

  void add_methods(const Datum& stack_trace) {
    for (FrameReader reader(stack_trace); reader.next();) {
      FrameId frame = frame_of_constant(reader.method_slot(), [&] { return namer_.function_of(reader); });
      if (detail_.lines && reader.line() > 0)
        frame = table().add_frame(table().frames()[frame].function, reader.line());
      frames_.push_back(frame);
      if (detail_.extent != StackExtent::kWhole && ends_extent(frame)) return;
    }
    if (detail_.truncation && stack_trace["truncated"].boolean()) {
      frames_.push_back(frame_of({"[truncated]", FrameKind::kMarker}));
    }
  }

  void add_stack(const Group& group) {
    frames_.clear();
    if (group.type != kNoFrame) frames_.push_back(group.type);
    const size_t first_method = frames_.size();
    try {
      add_methods(Datum::constant_in(chunk_, group.stack));
    } catch (const FormatError& error) {
      chunk_.report_damage(error, "a stack trace is cut short");
    }
    if (frames_.size() == first_method) frames_.push_back(frame_of({"[no stack]", FrameKind::kMarker}));
    if (group.thread != kNoFrame) frames_.push_back(group.thread);
    samples_.profile.add(frames_, group.weight);
  }

  const Chunk& chunk_;
  const StackDetail& detail_;
  FunctionNamer namer_;
  KeyMap ends_;  // Numbers the pairs of a thread and a class.
  KeyMap group_ids_;
  std::vector<Group> groups_;
  std::vector<FrameId> frames_by_slot_;
  std::vector<FrameId> frames_;
  ChunkSamples samples_;
};

}  // namespace

ChunkSamples read_samples(const Chunk& chunk, const SampleSource& source, const StackDetail& detail) {
  std::vector<SampleFields> fields(chunk.metadata().types().size());
  const TypeSet wanted = TypeSet::events(chunk.metadata(), [&](const Type& type) {
    const SampleEvent* event = source.find(type);
    if (event != nullptr) fields[type.index] = find_sample_fields(type, *event);
    return event != nullptr;
  });
  SampleReader reader(chunk, detail);
  chunk.for_each_event(wanted,
                       [&](const EventRecord& event) { reader.add(event, fields[event.type->index]); });
  return std::move(reader).finish();
}

}  // namespace jfr

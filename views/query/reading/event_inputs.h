#pragma once

#include <vector>

#include "views/query/binding/plan.h"
#include "views/query/reading/scalar_reader.h"

namespace jfr {

// The inputs of one type's formulas, an event at a time. An event is walked once, however many queries want
// it, and a constant is looked up only when a formula asks for it.
class EventInputs {
 public:
  EventInputs(const TypePlan& plan, ScalarReader& reader);

  // Throws FormatError. The event must outlive the calls that follow.
  void load(const EventRecord& event) {
    event_ = &event;
    Cursor cursor = event.payload;
    for (RawField& raw : fields_) {
      if (raw.is_varint) {
        raw.bits = cursor.varint();
      } else {
        raw.cursor = cursor;
        cursor = after_composite_field(*raw.field, cursor);
      }
    }
  }

  // Only if the plan needs order.
  int64_t end_ticks() const {
    return wrapping_add(ticks_in(type_.start_time_field), ticks_in(type_.duration_field));
  }

  // Calls `visit()` once, or for a feed that fans out once for each member, if WHERE holds.
  template <class Visit>
  void for_each_match(const Feed& feed, const Visit& visit) {
    const Scalar list = feed.fan_out ? read(sources_[*feed.fan_out]) : Scalar();
    const std::span<const Scalar> members =
        list.is_null() ? std::span<const Scalar>() : list.symbol().members;
    size_t next = 0;
    do {
      member_ = members.empty() ? Scalar() : members[next];
      if (!feed.where || feed.where->evaluate(*this).is_true()) visit();
    } while (++next < members.size());
  }

  Scalar operator()(size_t input) {
    Source& source = sources_[input];
    return source.fans_out ? member_ : read(source);
  }

 private:
  struct RawField {
    const Field* field;
    bool is_varint;
    uint64_t bits = 0;
    Cursor cursor{{}, 0};  // At its start, unless it is a varint.
  };
  struct Source {
    const FieldAccess* access;
    bool fans_out;
    Unit unit;
    ScalarCache by_key;
  };

  int64_t ticks_in(int field) const {
    return field == kNoField ? 0 : static_cast<int64_t>(fields_[static_cast<size_t>(field)].bits);
  }

  Scalar read(Source& source) {
    if (source.access->mode != FieldAccess::Mode::kNumber) return look_up(source);
    const RawField& raw = fields_[static_cast<size_t>(source.access->field)];
    const Kind kind = raw.field->type->kind;
    const Content& content = raw.field->content;
    return scalar_of_integer(integer_from_raw(raw.bits, kind, content.is_unsigned), kind, content,
                             source.unit, clock_);
  }
  Scalar look_up(Source& source);

  const Type& type_;
  ScalarReader& reader_;
  Clock clock_;
  std::vector<RawField> fields_;
  std::vector<Source> sources_;
  const EventRecord* event_ = nullptr;
  Scalar member_;
};

}  // namespace jfr

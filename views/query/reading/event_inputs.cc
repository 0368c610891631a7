#include "views/query/reading/event_inputs.h"

namespace jfr {

EventInputs::EventInputs(const TypePlan& plan, ScalarReader& reader)
    : type_(*plan.type), reader_(reader), clock_(reader.chunk().clock()) {
  for (int i = 0; i < plan.fields_to_read; ++i)
    fields_.push_back({&type_.field(i), type_.field(i).is_varint()});
  for (const FieldAccess& access : plan.accesses) {
    const Unit unit = access.field == kNoField ? Unit::kNone : unit_of(type_.field(access.field).content);
    sources_.push_back({&access, access.fans_out(), unit, {}});
  }
}

Scalar EventInputs::look_up(Source& source) {
  using Mode = FieldAccess::Mode;
  const FieldAccess& access = *source.access;
  if (access.mode == Mode::kContext) return reader_.read_context(access.context->find(*event_));
  const RawField& raw = fields_[static_cast<size_t>(access.field)];
  if (access.mode == Mode::kString) return reader_.read_string(raw.cursor, *raw.field->type);
  if (access.mode == Mode::kSettingOwner)
    return source.by_key.get(raw.bits, [&] { return reader_.label_of_type(raw.bits); });
  const auto follow_path = [&] { return reader_.read(event_->fields()[access.field], access.steps); };
  return access.mode == Mode::kConstant ? source.by_key.get(raw.bits, follow_path) : follow_path();
}

}  // namespace jfr

// Values carry no lengths, so skipping one means walking through its fields. These do that without decoding.
#pragma once

#include <span>

#include "libformat/base/cursor.h"
#include "libformat/reader/types/strings.h"
#include "libformat/reader/types/type.h"

namespace jfr::reader {

// Fills each type's skip_steps, and enforces the limits on types. `offset` is for errors.
void plan_skipping(std::span<Type> types, uint64_t offset);

// A value of `type`, written inline.
void skip_value(const Type& type, Cursor& cursor);

// The returned cursor is past the field. By value, so that the caller's stays in registers.
Cursor after_composite_field(const Field& field, Cursor cursor);

inline void skip_field(const Field& field, Cursor& cursor) {
  if (field.is_varint()) {
    cursor.skip_varints(1);
  } else if (!field.is_array && field.type->kind <= Kind::kByte) {
    cursor.take(1);
  } else {
    cursor = after_composite_field(field, cursor);
  }
}

// From the start of a structure of `type` to the start of its field `index`.
inline void skip_to_field(const Type& type, int index, Cursor& cursor) {
  const int varints = index < type.leading_varints ? index : type.leading_varints;
  cursor.skip_varints(static_cast<uint64_t>(varints));
  for (int i = varints; i < index; ++i) skip_field(type.field(i), cursor);
}

}  // namespace jfr::reader

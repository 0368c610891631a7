#include "libformat/reader/types/value_shapes.h"

#include "libformat/reader/types/skip.h"

namespace jfr::reader {
namespace {

// Returns false if the value has no shape. Throws FormatError.
bool find_sites(const Type& type, Bytes value, ValueShapes::Shape& shape) {
  Cursor cursor(value, 0);
  for (const Field& field : type.fields) {
    if (field.is_array || (!field.is_pooled && field.type->kind == Kind::kStruct)) return false;
    const auto at = static_cast<uint8_t>(cursor.offset());
    skip_field(field, cursor);
    if (!field.is_pooled && field.type->kind != Kind::kString) continue;
    ValueShapes::Site site{.field = &field,
                           .type_index = field.type->index,
                           .field_index = static_cast<uint8_t>(&field - type.fields.data()),
                           .at = at,
                           .size = static_cast<uint8_t>(cursor.offset() - at),
                           .key_at = at};
    if (!field.is_pooled) {
      const auto tag = static_cast<StringTag>(value[at]);
      site.head_mask = tag > StringTag::kPooled ? 0xFFFF : 0xFF;
      site.head = load_little_endian(&value[at]) & site.head_mask;
      site.no_key = tag == StringTag::kPooled ? 0 : -1;
      ++site.key_at;
    }
    const size_t key_size = site.no_key == 0 ? cursor.offset() - site.key_at : 1;
    const bool has_long_length = site.head > 0x7FFF;
    if (has_long_length || key_size > sizeof site.key_mask || shape.size == shape.room.size()) return false;
    site.key_mask = UINT64_MAX >> 8 * (sizeof site.key_mask - key_size);
    shape.room[shape.size++] = site;
    if (!field.is_pooled) std::swap(shape.room[shape.string_count++], shape.room[shape.size - 1]);
  }
  return type.kind == Kind::kStruct && cursor.remaining() == 0;
}

}  // namespace

const ValueShapes::Shape* ValueShapes::learn(const Type& type, Bytes value, uint64_t form, uint16_t& place) {
  Shape shape{form, &type};
  try {
    if (!find_sites(type, value, shape)) return nullptr;
  } catch (const FormatError&) {
    return nullptr;  // The caller meets the fault too, and knows its offset.
  }
  if (place == 0) {
    place = static_cast<uint16_t>(shapes_.size());
    shapes_.emplace_back();
  }
  return &(shapes_[place] = shape);
}

}  // namespace jfr::reader

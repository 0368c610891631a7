#pragma once

#include <array>
#include <span>
#include <vector>

#include "libformat/base/cursor.h"
#include "libformat/reader/types/type.h"

namespace jfr::reader {

// Finds the keys and strings in a value of under 64 bytes, as most events are, without walking its fields.
//
// Where the fields lie depends only on the top bit of each byte, which ends or continues a varint, and on the
// tag and length of each string. The events of a type come in few such shapes, so each is worked out once.
// For one thread at a time.
class ValueShapes {
 public:
  // A field that is pooled or a string.
  struct Site {
    // The key, still as the bytes of a varint. All bits are set for a string that is not pooled.
    uint64_t key_in(Bytes value) const {
      return (load_little_endian(value.data() + key_at) & key_mask) | static_cast<uint64_t>(no_key);
    }

    uint64_t key_mask;
    const Field* field;
    uint32_t type_index;  // Of the field's type.
    uint16_t head;        // The tag and length of a string, as far as `head_mask` covers them.
    uint16_t head_mask;
    uint8_t field_index;
    uint8_t at;
    uint8_t size;
    uint8_t key_at;
    int8_t no_key;  // 0 or -1.
  };
  struct Shape {
    std::span<const Site> sites() const { return {room.data(), size}; }
    std::span<const Site> strings() const { return {room.data(), string_count}; }

    uint64_t form = 0;  // The top bits of the bytes, and above them one more set bit.
    const Type* type = nullptr;
    size_t size = 0;
    size_t string_count = 0;
    std::array<Site, 7> room{};  // The strings first.
  };

  // A block of bytes after a value may be read, but is not used. So values must lie in `readable`, and not at
  // its very end.
  explicit ValueShapes(Bytes readable)
      : starts_(readable.first(readable.size() - std::min(readable.size(), 2 * kMaskedBlock))) {}

  // Null unless the type's fields fill `value` exactly, and are only numbers, keys and strings. The caller
  // must then read it with a Cursor. The result is valid until the next call.
  [[gnu::always_inline]] const Shape* find(const Type& type, Bytes value) {
    if (value.size() >= kMaskedBlock || !lies_within(value, starts_)) return nullptr;
    const uint64_t end = uint64_t{1} << value.size();
    const uint64_t form = (top_bits_of_block(value.data()) & (end - 1)) | end;
    uint16_t& place = places_[(form ^ uint64_t{type.index} << 40) * 0x9E3779B97F4A7C15 >> (64 - kPlaceBits)];
    const Shape& shape = shapes_[place];
    if (shape.form != form || shape.type != &type) return learn(type, value, form, place);
    uint64_t differences = 0;
    for (const Site& site : shape.strings())
      differences |= (load_little_endian(value.data() + site.at) ^ site.head) & site.head_mask;
    return differences == 0 ? &shape : learn(type, value, form, place);
  }

 private:
  static constexpr int kPlaceBits = 13;

  const Shape* learn(const Type& type, Bytes value, uint64_t form, uint16_t& place);

  Bytes starts_;
  std::vector<uint16_t> places_ = std::vector<uint16_t>(size_t{1} << kPlaceBits);  // In `shapes_`, by hash.
  std::vector<Shape> shapes_{1};  // The first matches no value.
};

}  // namespace jfr::reader

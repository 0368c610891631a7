#pragma once

#include "libformat/reader/clock.h"
#include "libformat/reader/record.h"
#include "libformat/reader/types/skip.h"
#include "libformat/reader/types/type.h"

namespace jfr::reader {

class Chunk;
class Datum;

struct EventTicks {
  int64_t start = 0;
  int64_t duration = 0;

  int64_t end() const { return wrapping_add(start, duration); }
};

// One event, as a view into its chunk's bytes. Reading a field may throw FormatError.
struct EventRecord {
  const Chunk* chunk;
  const Type* type;
  const uint8_t* begin;  // Of the whole record. Also gives the order of the file.
  Cursor payload;

  Bytes bytes() const { return {begin, payload.position() + payload.remaining()}; }

  // At the start of a field.
  Cursor seek(int field_index) const {
    Cursor cursor = payload;
    skip_to_field(*type, field_index, cursor);
    return cursor;
  }

  // The raw number or constant key in a field for which is_varint() holds.
  uint64_t varint(int field_index) const { return seek(field_index).varint(); }

  // A field that the type lacks counts as 0.
  [[gnu::always_inline]] EventTicks ticks() const {
    EventTicks ticks;
    if (type->start_time_field == 0) [[likely]] {
      Cursor cursor = payload;
      ticks.start = static_cast<int64_t>(cursor.varint());
      if (type->duration_field == 1) return {ticks.start, static_cast<int64_t>(cursor.varint())};
    } else if (type->start_time_field != kNoField) {
      ticks.start = static_cast<int64_t>(varint(type->start_time_field));
    }
    if (type->duration_field != kNoField) ticks.duration = static_cast<int64_t>(varint(type->duration_field));
    return ticks;
  }

  // Throws FormatError unless every field can be read.
  void check_fields() const;

  // All of its fields, for reading them as Datums.
  Datum fields() const;
};

// Decides which of a chunk's events a command sees. Called from many threads.
class EventSelector {
 public:
  virtual ~EventSelector() = default;
  virtual bool accepts(const EventRecord& event) const = 0;
  // The time that the accepted events overlap.
  virtual Period period() const { return {}; }
};

}  // namespace jfr::reader

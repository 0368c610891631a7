#pragma once

#include <cstddef>
#include <cstdint>

namespace jfr {

// What "first" and "last" mean: chunks in order, and within one the events by their end. Comparing these
// spares sorting the events.
struct EventOrder {
  // The chunk's number above the event's offset in it. No event has 0, which is where a header lies.
  uint64_t place = 0;
  int64_t end_ticks = 0;

  static EventOrder of_event(size_t chunk, size_t offset, int64_t end_ticks) {
    return {uint64_t{chunk} << 32 | offset, end_ticks};
  }

  size_t chunk() const { return place >> 32; }

  friend bool operator<(EventOrder a, EventOrder b) {
    const bool is_by_place = (a.place ^ b.place) >> 32 != 0 || a.end_ticks == b.end_ticks;
    return is_by_place ? a.place < b.place : a.end_ticks < b.end_ticks;
  }
};

}  // namespace jfr

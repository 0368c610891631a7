#pragma once

#include <cstdint>

namespace jfr {

// What "first" and "last" mean: chunks in file order, and within one the events by their end. Comparing these
// spares sorting the events.
struct FeedOrder {
  uint32_t chunk = 0;
  uint32_t offset = 0;  // In the chunk.
  int64_t end_ticks = 0;

  friend bool operator<(const FeedOrder& a, const FeedOrder& b) {
    if (a.chunk != b.chunk) return a.chunk < b.chunk;
    return a.end_ticks != b.end_ticks ? a.end_ticks < b.end_ticks : a.offset < b.offset;
  }
};

}  // namespace jfr

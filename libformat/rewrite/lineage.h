// Which chunk a chunk was made from. The copies of every release tell it, however they were cut.
#pragma once

#include <cstdint>

#include "libformat/reader/clock.h"

namespace jfr {

struct Lineage {
  enum Kind : uint8_t {
    kOriginal,
    kUnknown,  // From our writer, or a copy of the whole time of such a chunk by 0.1.0, which set no mark.
    kScrubbed,
  };

  // `bytes` is the whole chunk.
  Lineage(const ChunkHeader& header, Bytes bytes);

  Kind kind = kOriginal;
  // The start of the original, which a copy has as the time of its checkpoint.
  int64_t birth_ticks;
  int64_t birth_nanos;
  // The time of the metadata record. Unlike the birth, it has always been kept in copies of cuts too.
  int64_t metadata_ticks = 0;
};

// When the chunk's clock showed no ticks.
inline int64_t clock_origin(const ChunkHeader& header) { return Clock(header).instant(0); }

// How far a cut may move the clock, since it starts on a whole tick.
int64_t rounding_of_cuts(const ChunkHeader& header);

// True of a chunk and its copies, and seldom of others.
bool share_a_clock(const ChunkHeader& a, const ChunkHeader& b);

}  // namespace jfr

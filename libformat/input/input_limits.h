// What the sources accept, each far above real files. jfr(1) states them: change both together.
#pragma once

#include <cstdint>

namespace jfr::limits {

// Compressed data is given up when it has expanded to this size, by more than this factor, without ending a
// chunk. Recordings expand 3 to 20 times.
inline constexpr uint64_t kUncheckedExpansion = uint64_t{128} << 20;
inline constexpr uint64_t kExpansionFactor = 100;
// Compression and archives inside one another.
inline constexpr int kPackingDepth = 4;
// How far to look for the first chunk of a file, and for the end of a chunk whose size is wrong.
inline constexpr uint64_t kSearchDistance = uint64_t{128} << 20;
// After this many unreadable chunks in a row, the rest of a file is given up.
inline constexpr int kUnreadableChunks = 1000;

}  // namespace jfr::limits

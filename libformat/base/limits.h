// What the reader accepts, each far above real files. jfr(1) states them: change both together.
#pragma once

#include <cstddef>
#include <cstdint>

namespace jfr::limits {

// HotSpot starts a new chunk at about 12 MB, and other producers at 100 MB.
inline constexpr uint64_t kChunkSize = uint64_t{4} << 30;
// As stored, and with each use of a string written out. Real metadata takes about 100 and 300 kB.
inline constexpr size_t kMetadataSize = size_t{64} << 20;
inline constexpr int kMetadataDepth = 16;
// Structures written inside structures. Real types reach 3.
inline constexpr int kTypeNesting = 32;
// The fields of a type and of all the structures inside it.
inline constexpr size_t kFieldsPerType = 65'536;
// Constants that refer to constants, in one printed event. The path to a leaked object can reach 500.
inline constexpr int kConstantNesting = 1024;
inline constexpr size_t kPrintedEventSize = size_t{64} << 20;
// After this many unreadable records, the rest of a chunk is given up.
inline constexpr int kFaultsPerChunk = 100;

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

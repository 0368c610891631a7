// A chunk of format 0.9 is converted as it enters, so that nothing else has to know that format.
#pragma once

#include <memory>
#include <optional>

#include "libformat/reader/chunk_header.h"
#include "libformat/reader/damage_log.h"

namespace jfr {

// Such a header ends after its first number, which `size` then holds: the offset of the metadata.
inline bool is_legacy(const ChunkHeader& header) {
  return header.major_version == 0 && header.minor_version == 9;
}

// The header has only the offset of the metadata. The chunk ends with that record, so this is its size, if
// `bytes` reach far enough to tell.
std::optional<uint64_t> legacy_chunk_size(Bytes bytes, uint64_t metadata_offset);

// The offset of the last whole metadata record that a walk over the records finds.
std::optional<uint64_t> search_legacy_metadata(Bytes bytes);

// The same events in today's format. `chunk` ends with the metadata record at `metadata_offset`. Throws
// FormatError, and has reported nothing, if that cannot be read. Any other loss goes to `damage`.
RawChunk convert_legacy_chunk(Cursor chunk, uint64_t metadata_offset, std::shared_ptr<const Origin> origin,
                              DamageLog& damage);

}  // namespace jfr

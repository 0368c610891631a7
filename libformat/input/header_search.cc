#include "libformat/input/header_search.h"

#include <algorithm>
#include <cstring>

#include "libformat/base/limits.h"

namespace jfr {
namespace {

struct FoundHeader {
  size_t offset;
  ChunkHeader header;
  bool is_in_pool;

  bool ends_its_chunk() const { return header.size == offset + ChunkHeader::kSize; }
};

std::optional<FoundHeader> find_header_or_copy(Bytes bytes, size_t from) {
  // One entry, with the key 1, that is an array of a header's size.
  constexpr std::array<uint8_t, kHeaderContext> kPoolEntry{1, 1, ChunkHeader::kSize};
  for (size_t at = from; at + ChunkHeader::kSize <= bytes.size(); ++at) {
    const void* letter = std::memchr(&bytes[at], 'F', bytes.size() - ChunkHeader::kSize - at + 1);
    if (letter == nullptr) break;
    at = static_cast<size_t>(static_cast<const uint8_t*>(letter) - bytes.data());
    if (!starts_with_magic(bytes.subspan(at))) continue;
    const ChunkHeader header = decode_header(bytes.subspan(at).first<ChunkHeader::kSize>());
    if (!has_known_version(header) || !has_possible_frequency(header)) continue;
    return FoundHeader{at, header,
                       at >= kHeaderContext &&
                           std::equal(kPoolEntry.begin(), kPoolEntry.end(), &bytes[at - kHeaderContext])};
  }
  return std::nullopt;
}

}  // namespace

ChunkHeader decode_header(std::span<const uint8_t, ChunkHeader::kSize> bytes) {
  // ChunkHeader::read() checks only the magic number, the version and the size, so it gets sound ones.
  constexpr size_t kCheckedSize = 16;
  auto sound = ChunkHeader{.size = ChunkHeader::kSize}.encode();
  std::copy(bytes.begin() + kCheckedSize, bytes.end(), sound.begin() + kCheckedSize);
  ChunkHeader header = ChunkHeader::read({sound, 0});
  Cursor checked(bytes.subspan(ChunkHeader::kMagic.size()), 0);
  header.major_version = checked.big_endian<uint16_t>();
  header.minor_version = checked.big_endian<uint16_t>();
  header.size = checked.big_endian<uint64_t>();
  return header;
}

bool starts_with_magic(Bytes bytes) {
  return bytes.size() >= ChunkHeader::kMagic.size() &&
         std::equal(ChunkHeader::kMagic.begin(), ChunkHeader::kMagic.end(), bytes.begin());
}

bool has_known_version(const ChunkHeader& header) {
  return header.major_version == 1 || header.major_version == 2;
}

bool has_possible_size(const ChunkHeader& header) {
  return header.size >= ChunkHeader::kSize && header.size <= limits::kChunkSize;
}

bool has_possible_frequency(const ChunkHeader& header) {
  constexpr int64_t kPicosPerSecond = 1'000'000'000'000;
  return header.ticks_per_second > 0 && header.ticks_per_second <= kPicosPerSecond;
}

std::optional<size_t> find_header(Bytes bytes, size_t from, const ChunkHeader* own) {
  while (const std::optional<FoundHeader> found = find_header_or_copy(bytes, from)) {
    const bool is_copy = found->is_in_pool && (own == nullptr || found->ends_its_chunk() ||
                                               found->header.start_nanos == own->start_nanos);
    if (!is_copy) return found->offset;
    from = found->offset + 1;
  }
  return std::nullopt;
}

std::optional<ChunkHeader> last_header_copy(Bytes chunk) {
  std::optional<ChunkHeader> last;
  for (size_t from = ChunkHeader::kSize; const auto found = find_header_or_copy(chunk, from);) {
    if (found->ends_its_chunk() && found->header.metadata_offset != 0) last = found->header;
    from = found->offset + 1;
  }
  return last;
}

}  // namespace jfr

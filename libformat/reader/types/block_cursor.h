#pragma once

#include <algorithm>
#include <array>

#include "libformat/reader/types/strings.h"

namespace jfr::reader {

// The answers of find_set_bit() for one byte.
inline constexpr auto kSetBitsOfByte = [] {
  std::array<std::array<uint8_t, 8>, 256> places{};
  for (unsigned byte = 0; byte < places.size(); ++byte) {
    unsigned rest = byte;
    for (uint8_t& place : places[byte]) {
      place = static_cast<uint8_t>(std::countr_zero(rest | 0x80));
      rest &= rest - 1;
    }
  }
  return places;
}();

// The place of the set bit that has `skipped` others below it, or 63 if there is none. Bit 63 must be clear.
[[gnu::always_inline]] inline size_t find_set_bit(uint64_t bits, size_t skipped) {
  // Each byte gets the number of set bits up to its end, which tells the byte that holds the wanted one.
  constexpr uint64_t kOnes = 0x0101010101010101;
  uint64_t sums = bits - (bits >> 1 & 0x55 * kOnes);
  sums = (sums & 0x33 * kOnes) + (sums >> 2 & 0x33 * kOnes);
  sums = ((sums + (sums >> 4)) & 0x0F * kOnes) * kOnes;
  const uint64_t beyond = (sums + (0x7F - std::min<size_t>(skipped, 0x7F)) * kOnes) & kTopBits;
  const auto shift = static_cast<size_t>(std::countr_zero(beyond | uint64_t{1} << 63)) - 7;
  const size_t in_byte = skipped - (sums << 8 >> shift & 0xFF);
  return shift + kSetBitsOfByte[bits >> shift & 0xFF][std::min<size_t>(in_byte, 7)];
}

// Skips the fields of a value of under 64 bytes, as most events are. It finds the ends of all varints at
// once, so skipping a field only clears bits, and no branch depends on the bytes. It never throws: at
// anything unusual it moves past the value and stays there, and the caller must read the value again with a
// Cursor.
class BlockCursor {
 public:
  // `readable` holds the value, and must go on for a while after it.
  static bool suits(Bytes value, Bytes readable) {
    constexpr size_t kMostRead = kMaskedBlock + 2 * sizeof(uint64_t);
    return value.size() < kMaskedBlock && readable.size() > kMostRead &&
           lies_within(value, readable.first(readable.size() - kMostRead));
  }

  [[gnu::always_inline]] explicit BlockCursor(Bytes value)
      : block_(value.data()),
        size_(value.size()),
        ends_(varint_ends(top_bits_of_block(block_)) & below(size_)) {}

  // Ten bytes may be read from here, even past the value.
  const uint8_t* position() const { return block_ + at_; }
  bool is_inside() const { return at_ <= size_; }
  bool is_at_end() const { return at_ == size_; }

  [[gnu::always_inline]] void pass_varint() {
    at_ = static_cast<size_t>(std::countr_zero(ends_ | uint64_t{1} << kLast)) + 1;
    ends_ &= ends_ - 1;
  }
  [[gnu::always_inline]] void pass_varints(size_t count) {
    if (count == 0) return;
    while (--count > 0) ends_ &= ends_ - 1;
    pass_varint();
  }
  [[gnu::always_inline]] void pass_bytes(size_t count) {
    at_ = std::min(at_ + count, kMaskedBlock);
    ends_ &= ~below(std::min(at_, kLast));
  }
  [[gnu::always_inline]] void pass_string() {
    // By the tag: the varints after it, and whether the count is one of varints or of bytes. A count of
    // several bytes reads as too large for a block.
    struct Form {
      uint8_t varints, counts_varints, counts_bytes, unknown;
    };
    static constexpr Form kForms[] = {
        {0}, {0}, {1}, {1, 0, 0xFF}, {1, 0xFF}, {1, 0, 0xFF}, {.unknown = 0xFF}};
    const Form form = kForms[std::min<size_t>(block_[at_], std::size(kForms) - 1)];
    const size_t count = block_[at_ + 1];
    at_ = find_set_bit(ends_, form.varints + (count & form.counts_varints)) + 1;
    pass_bytes((count & form.counts_bytes) + form.unknown);
  }

 private:
  static constexpr size_t kLast = kMaskedBlock - 1;
  static constexpr uint64_t below(size_t place) { return (uint64_t{1} << place) - 1; }

  const uint8_t* block_;
  size_t size_;
  uint64_t ends_;  // Of the varints from at_ on.
  size_t at_ = 0;
};

}  // namespace jfr::reader

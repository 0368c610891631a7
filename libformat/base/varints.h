// A varint holds 7 bits a byte, low bits first, and a set top bit says that another byte follows.
// Unlike in LEB128, a ninth byte holds 8 bits and always ends the number.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#ifdef __SSE2__
#include <emmintrin.h>
#elif defined(__AARCH64EL__)
#include <arm_neon.h>
#endif

namespace jfr {

inline constexpr size_t kLongestVarint = 9;
inline constexpr uint64_t kTopBits = 0x8080808080808080;

struct Varint {
  uint64_t value;
  const uint8_t* next;  // Null if the number is cut off.
};

inline uint64_t load_little_endian(const uint8_t* at) {
  uint64_t word = 0;
  std::memcpy(&word, at, sizeof word);
  return std::endian::native == std::endian::little ? word : __builtin_bswap64(word);
}

// Reads a byte at a time. Tests compare read_varint_unchecked() with it.
[[gnu::always_inline]] inline Varint read_varint(const uint8_t* at, const uint8_t* end) {
  uint64_t value = 0;
  for (int shift = 0; at != end; shift += 7) {
    const uint64_t byte = *at++;
    if (byte < 0x80 || shift == 56) return {value | byte << shift, at};
    value |= (byte - 0x80) << shift;
  }
  return {0, nullptr};
}

// The low 7 bits of each byte, side by side.
[[gnu::always_inline]] constexpr uint64_t join_varint_bytes(uint64_t word) {
  word = (word & 0x007F007F007F007F) | (word & 0x7F007F007F007F00) >> 1;
  word = (word & 0x00003FFF00003FFF) | (word & 0x3FFF00003FFF0000) >> 2;
  return (word & 0x000000000FFFFFFF) | (word & 0x0FFFFFFF00000000) >> 4;
}

// kLongestVarint bytes must be readable.
[[gnu::always_inline]] inline Varint read_varint_unchecked(const uint8_t* at) {
  uint64_t word = load_little_endian(at);
  const uint64_t stops = ~word & kTopBits;
  word = join_varint_bytes(word & (stops ^ (stops - 1)));
  if (stops == 0) return {word | uint64_t{at[8]} << 56, at + kLongestVarint};
  return {word, at + std::countr_zero(stops) / 8 + 1};
}

// Whether the next `count` bytes, which must be readable, are a varint each.
inline bool are_single_byte_varints(const uint8_t* at, size_t count) {
  uint64_t seen = 0;
  if (count < 8) {
    for (size_t i = 0; i < count; ++i) seen |= at[i];
  } else {
    for (size_t i = 0; i < count - 8; i += 8) seen |= load_little_endian(at + i);
    seen |= load_little_endian(at + count - 8);
  }
  return (seen & kTopBits) == 0;
}

inline constexpr size_t kMaskedBlock = 64;

// Tests compare top_bits_of_block() with it.
inline uint64_t top_bits_by_words(const uint8_t* block) {
  constexpr uint64_t kGatherTopBits = 0x0002040810204081;
  uint64_t bits = 0;
  for (size_t i = 0; i < kMaskedBlock; i += 8) {
    bits |= (load_little_endian(block + i) & kTopBits) * kGatherTopBits >> 56 << i;
  }
  return bits;
}

[[gnu::always_inline]] inline uint64_t top_bits_of_block(const uint8_t* block) {
#ifdef __SSE2__
  uint64_t bits = 0;
#pragma GCC unroll 4
  for (size_t i = 0; i < kMaskedBlock; i += 16) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(block + i));
    bits |= static_cast<uint64_t>(_mm_movemask_epi8(bytes)) << i;
  }
  return bits;
#elif defined(__AARCH64EL__)
  // NEON gathers no bits. The load puts four neighbours in one lane of four vectors, shifts merge their top
  // bits into a nibble, and narrowing joins the nibbles.
  const uint8x16x4_t bytes = vld4q_u8(block);
  const uint8x16_t low = vsriq_n_u8(bytes.val[1], bytes.val[0], 1);
  const uint8x16_t high = vsriq_n_u8(bytes.val[3], bytes.val[2], 1);
  const uint8x16_t nibbles = vsriq_n_u8(high, low, 2);
  const uint8x16_t doubled = vsriq_n_u8(nibbles, nibbles, 4);
  return vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16(vreinterpretq_u16_u8(doubled), 4)), 0);
#else
  return top_bits_by_words(block);
#endif
}

// The bytes of the varint in the low end of `word`.
constexpr uint64_t first_varint_of(uint64_t word) {
  const uint64_t stops = ~word & kTopBits;
  return word & (stops ^ (stops - 1));
}

// From the top bits of 64 bytes of varints: a bit for each byte that ends one. It stops at the first varint
// of nine bytes, whose last top bit is data. Such a varint must not have begun before these bytes.
constexpr uint64_t varint_ends(uint64_t top_bits) {
  uint64_t long_numbers = top_bits & top_bits >> 1;
  long_numbers &= long_numbers >> 2;
  long_numbers &= long_numbers >> 4;
  return ~top_bits & ~long_numbers & (long_numbers - 1);
}

// Returns the place after `count` varints, or null if they run past `end`.
using VarintSkipper = const uint8_t* (*)(const uint8_t* at, const uint8_t* end, uint64_t count);

struct VarintKernel {
  const char* name;
  VarintSkipper skip;
};

// Those that this CPU can run, from the plain one to the fastest.
std::vector<VarintKernel> varint_kernels();

const uint8_t* skip_many_varints(const uint8_t* at, const uint8_t* end, uint64_t count);

inline const uint8_t* skip_varints(const uint8_t* at, const uint8_t* end, uint64_t count) {
  constexpr uint64_t kFew = 8;
  if (count > kFew) return skip_many_varints(at, end, count);
  for (; count > 0 && static_cast<size_t>(end - at) >= kLongestVarint; --count) {
    at += std::countr_zero(~load_little_endian(at) & kTopBits) / 8 + 1;
  }
  for (; count > 0 && at != nullptr; --count) at = read_varint(at, end).next;
  return at;
}

}  // namespace jfr

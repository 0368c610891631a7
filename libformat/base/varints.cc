// Most bytes of a real recording are stack traces, which are runs of varints, so skipping them is the hot
// loop. Each kernel counts the bytes that end a number, those with a clear top bit, a block at a time. Eight
// set top bits in a row mean a ninth byte, whose top bit is data; such a number is stepped over on its own.
#include "libformat/base/varints.h"

#include <utility>

#if defined(__x86_64__) && defined(__GNUC__)
#define JFR_HAS_AVX2_KERNEL
#include <immintrin.h>
#endif

namespace jfr {
namespace {

const uint8_t* skip_by_bytes(const uint8_t* at, const uint8_t* end, uint64_t count) {
  for (; count > 0 && at != nullptr; --count) at = read_varint(at, end).next;
  return at;
}

// A "stop" is the last byte of a number.
const uint8_t* skip_by_words(const uint8_t* at, const uint8_t* end, uint64_t count) {
  while (count >= 8 && static_cast<size_t>(end - at) >= kLongestVarint) {
    const uint64_t stops = ~load_little_endian(at) & kTopBits;
    if (stops == 0) {
      at += kLongestVarint;
      --count;
    } else {
      at += 8 - std::countl_zero(stops) / 8;
      count -= ((stops >> 7) * 0x0101010101010101) >> 56;
    }
  }
  return skip_by_bytes(at, end, count);
}

#ifdef JFR_HAS_AVX2_KERNEL
[[gnu::target("avx2,bmi,bmi2,popcnt")]] const uint8_t* skip_by_vectors(const uint8_t* at, const uint8_t* end,
                                                                       uint64_t count) {
  constexpr size_t kBlock = 64;
  // Blocks follow each other at fixed places, so that a load need not wait for the block before. So a number
  // may have begun before `at`, by this many bytes.
  size_t begun = 0;
  while (count > 0 && static_cast<size_t>(end - at) >= kBlock) {
    __builtin_prefetch(at + 16 * kBlock);
    const auto* block = reinterpret_cast<const __m256i*>(at);
    const uint64_t more = static_cast<uint32_t>(_mm256_movemask_epi8(_mm256_loadu_si256(block))) |
                          static_cast<uint64_t>(_mm256_movemask_epi8(_mm256_loadu_si256(block + 1))) << 32;
    if (begun + static_cast<size_t>(std::countr_one(more)) >= 8) [[unlikely]] {
      at = at - std::exchange(begun, 0) + kLongestVarint;
      --count;
      continue;
    }
    const uint64_t stops = varint_ends(more);
    const auto found = static_cast<uint64_t>(std::popcount(stops));
    if (found >= count) return at + std::countr_zero(_pdep_u64(uint64_t{1} << (count - 1), stops)) + 1;
    count -= found;
    begun = static_cast<size_t>(std::countl_zero(stops));
    at += kBlock;
    if (stops != ~more) [[unlikely]] {
      at -= std::exchange(begun, 0);
    }
  }
  at -= begun;
  return skip_by_words(at, end, count);
}
#elif defined(__AARCH64EL__)
// No instruction finds the n-th set bit, so skip_by_words() handles the last block.
const uint8_t* skip_by_vectors(const uint8_t* at, const uint8_t* end, uint64_t count) {
  while (count > 0 && static_cast<size_t>(end - at) >= kMaskedBlock) {
    const uint64_t stops = varint_ends(top_bits_of_block(at));
    const auto found = static_cast<uint64_t>(std::popcount(stops));
    if (found > count) break;
    at += found == 0 ? kLongestVarint : kMaskedBlock - static_cast<size_t>(std::countl_zero(stops));
    count -= found == 0 ? 1 : found;
  }
  return skip_by_words(at, end, count);
}
#endif

}  // namespace

std::vector<VarintKernel> varint_kernels() {
  std::vector<VarintKernel> kernels{{"bytes", skip_by_bytes}, {"words", skip_by_words}};
#ifdef JFR_HAS_AVX2_KERNEL
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
    kernels.push_back({"avx2", skip_by_vectors});
#elif defined(__AARCH64EL__)
  kernels.push_back({"neon", skip_by_vectors});
#endif
  return kernels;
}

const uint8_t* skip_many_varints(const uint8_t* at, const uint8_t* end, uint64_t count) {
  static const VarintSkipper fastest = varint_kernels().back().skip;
  return fastest(at, end, count);
}

}  // namespace jfr

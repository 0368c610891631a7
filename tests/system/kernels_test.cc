#include <gtest/gtest.h>

#include <random>

#include "libformat/base/varints.h"

namespace jfr {
namespace {

TEST(VectorKernels, TopBitsAreTheSameByVectorsAndWords) {
  std::mt19937_64 random(3);
  std::vector<uint8_t> block(kMaskedBlock);
  for (size_t round = 0; round < 1000; ++round) {
    const uint64_t bits = round < kMaskedBlock ? uint64_t{1} << round : random();
    for (size_t i = 0; i < kMaskedBlock; ++i)
      block[i] = static_cast<uint8_t>((bits >> i << 7) | (random() & 0x7F));
    ASSERT_EQ(top_bits_of_block(block.data()), bits);
    ASSERT_EQ(top_bits_by_words(block.data()), bits);
  }
}

TEST(VectorKernels, SkipToWhereTheNumbersEnd) {
  std::vector<VarintKernel> kernels = varint_kernels();
#ifdef __AARCH64EL__
  ASSERT_STREQ(kernels.back().name, "neon");
#endif
  kernels.push_back({"inline", skip_varints});
  std::mt19937_64 random(2);
  for (const uint64_t percent_with_ninth_byte : {0, 3, 30, 100}) {
    for (int round = 0; round < 20; ++round) {
      // The ninth byte's top bit is data, so it is as often set as clear.
      std::string wire;
      std::vector<size_t> ends{0};
      for (uint64_t left = random() % 200; left > 0; --left) {
        const bool is_long = random() % 100 < percent_with_ninth_byte;
        const size_t width = is_long ? kLongestVarint : 1 + random() % (1 + round % 8);
        for (size_t i = 1; i < width; ++i) wire += static_cast<char>(random() | 0x80);
        wire += static_cast<char>(random() & (is_long ? 0xFF : 0x7F));
        ends.push_back(wire.size());
      }
      wire.append(random() % kLongestVarint, '\x80');
      // Of the exact size, so that a sanitizer sees any read beyond it.
      const std::vector<uint8_t> bytes(wire.begin(), wire.end());
      for (const VarintKernel& kernel : kernels) {
        for (size_t count = 0; count < ends.size() + 10; ++count) {
          ASSERT_EQ(kernel.skip(bytes.data(), bytes.data() + bytes.size(), count),
                    count < ends.size() ? bytes.data() + ends[count] : nullptr)
              << kernel.name << ", round " << round << ", count " << count;
        }
        ASSERT_EQ(kernel.skip(bytes.data(), bytes.data() + bytes.size(), UINT64_MAX), nullptr) << kernel.name;
      }
    }
  }
}

}  // namespace
}  // namespace jfr

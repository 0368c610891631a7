#include "libformat/reader/types/block_cursor.h"

#include <gtest/gtest.h>

#include <random>

namespace jfr {
namespace {

TEST(BlockCursor, FindsTheBitThatCountingFinds) {
  std::mt19937_64 random(3);
  for (int round = 0; round < 500; ++round) {
    uint64_t bits = random() >> (1 + round % 63);
    for (int thinnings = round % 3; thinnings > 0; --thinnings) bits &= random();
    uint64_t rest = bits;
    for (size_t skipped = 0; skipped <= 256; ++skipped, rest &= rest - 1)
      ASSERT_EQ(reader::find_set_bit(bits, skipped), std::min(std::countr_zero(rest), 63))
          << bits << ' ' << skipped;
  }
}

// Cursor is the plain twin. A BlockCursor may give up where that goes on, but never the other way round.
TEST(BlockCursor, StopsWhereACursorDoes) {
  std::mt19937 random(4);
  std::array<int, 3> agreed{};
  for (int round = 0; round < 10'000; ++round) {
    std::array<uint8_t, 2 * kMaskedBlock> bytes{};
    for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(random() % (random() % 3 == 0 ? 256 : 7));
    const Bytes value(bytes.data(), random() % kMaskedBlock);
    ASSERT_TRUE(reader::BlockCursor::suits(value, bytes));
    reader::BlockCursor block(value);
    for (Cursor plain(value, 0);;) {
      const size_t step = random() % agreed.size();
      const size_t count = random() % 4;
      step == 0 ? block.pass_varints(count) : step == 1 ? block.pass_bytes(count) : block.pass_string();
      if (!block.is_inside()) break;
      step == 0   ? plain.skip_varints(count)
      : step == 1 ? void(plain.take(count))
                  : void(reader::read_encoded_string(plain));
      ASSERT_EQ(block.position(), plain.position()) << round;
      ++agreed[step];
    }
    block.pass_varint();
    block.pass_bytes(0);
    block.pass_string();
    ASSERT_FALSE(block.is_inside()) << round;
  }
  for (const int count : agreed) EXPECT_GT(count, 5000);
}

}  // namespace
}  // namespace jfr

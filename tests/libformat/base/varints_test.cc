#include "libformat/base/varints.h"

#include <gmock/gmock.h>

#include <random>

#include "libformat/base/cursor.h"
#include "tests/support/chunk_builder.h"
#include "tests/support/reading.h"

namespace jfr {
namespace {

TEST(Varints, BothReadersDecodeEveryWidthPaddedOrNot) {
  std::mt19937_64 random(1);
  for (size_t width = 1; width <= kLongestVarint; ++width) {
    for (int i = 0; i < 200; ++i) {
      const uint64_t bits = random() >> (width == kLongestVarint ? 0 : 64 - 7 * width);
      const uint64_t value = i % 2 == 0 ? bits : bits >> random() % 64;
      const std::string text = Wire().padded(value, width).raw(std::string(8, '\xFF')).bytes;
      const uint8_t* at = bytes_in(text).data();
      for (const Varint read : {read_varint(at, at + width), read_varint_unchecked(at)}) {
        ASSERT_EQ(read.value, value);
        ASSERT_EQ(read.next, at + width);
      }
      ASSERT_EQ(read_varint(at, at + width - 1).next, nullptr);
    }
  }
}

TEST(Varints, EveryKernelSkipsToWhereTheNumbersEnd) {
  std::vector<VarintKernel> kernels = varint_kernels();
  kernels.push_back({"inline", skip_varints});
  std::mt19937_64 random(2);
  for (const uint64_t percent_with_ninth_byte : {0, 3, 30, 100}) {
    for (int round = 0; round < 20; ++round) {
      // The ninth byte's top bit is data, so it is as often set as clear.
      Wire wire;
      std::vector<size_t> ends{0};
      for (uint64_t left = random() % 200; left > 0; --left) {
        const bool is_long = random() % 100 < percent_with_ninth_byte;
        const size_t width = is_long ? kLongestVarint : 1 + random() % (1 + round % 8);
        ends.push_back(wire.padded(random() >> (is_long ? 0 : 64 - 7 * width), width).bytes.size());
      }
      wire.raw(std::string(random() % kLongestVarint, '\x80'));
      // Of the exact size, so that a sanitizer sees any read beyond it.
      const std::vector<uint8_t> bytes(wire.bytes.begin(), wire.bytes.end());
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

TEST(Cursor, ReadsInOrderAndKnowsItsPlaceInTheFile) {
  const std::string text = Wire().byte(7).varint(300).raw("\1\2abc").bytes;
  Cursor cursor(bytes_in(text), 1000);
  EXPECT_EQ(cursor.byte(), 7);
  EXPECT_EQ(cursor.varint(), 300U);
  EXPECT_EQ(cursor.big_endian<uint16_t>(), 0x0102);
  Cursor slice = cursor.slice(2);
  EXPECT_EQ(slice.offset(), 1005U);
  EXPECT_THROW(slice.take(3), FormatError);
  EXPECT_EQ(cursor.byte(), 'c');
  EXPECT_EQ(cursor.remaining(), 0U);
}

TEST(Cursor, FailsAtTheStartOfWhatDoesNotFit) {
  const auto failure = [](const Wire& wire, void (*read)(Cursor&)) {
    Cursor cursor(bytes_in(wire.bytes), 64);
    return message_thrown_by([&] { read(cursor); });
  };
  const std::string cut_number = FormatError(64, "a number runs past the end of its record").what();
  EXPECT_EQ(failure(Wire(), [](Cursor& at) { at.varint(); }), cut_number);
  EXPECT_EQ(failure(Wire().raw(std::string(8, '\xFF')), [](Cursor& at) { at.varint(); }), cut_number);
  EXPECT_EQ(failure(Wire().varints({1, 2}), [](Cursor& at) { at.skip_varints(3); }), cut_number);
  EXPECT_EQ(failure(Wire().varints({2, 0}), [](Cursor& at) { at.count(); }),
            FormatError(64, "a count of 2 exceeds the 1 bytes left in its record").what());
  EXPECT_EQ(failure(Wire().varints({1, 0}), [](Cursor& at) { at.count(); }), "no error");
  EXPECT_THAT(failure(Wire().byte(0), [](Cursor& at) { at.take(UINT64_MAX); }), testing::HasSubstr("1 left"));
}

}  // namespace
}  // namespace jfr

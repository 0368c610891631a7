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

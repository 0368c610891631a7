#include "libformat/base/text/unicode.h"

#include <gtest/gtest.h>

namespace jfr {
namespace {

std::u32string code_points_of(std::string_view text) {
  std::u32string code_points;
  while (!text.empty()) code_points += take_code_point(text);
  return code_points;
}

TEST(Unicode, FindsAHighByteAtEveryPosition) {
  const std::string ascii(19, '\x7f');
  EXPECT_TRUE(is_ascii(ascii));
  for (size_t i = 0; i < ascii.size(); ++i) {
    std::string text = ascii;
    text[i] = '\x80';
    EXPECT_FALSE(is_ascii(text)) << i;
  }
}

TEST(Unicode, EncodesAndDecodesTheEdgesOfEachLength) {
  const std::u32string code_points = U"\x7f\u0080\u07ff\u0800\uffff\U00010000\U0010ffff";
  const std::string bytes = "\x7f\u0080\u07ff\u0800\uffff\U00010000\U0010ffff";
  std::string encoded;
  for (const char32_t code_point : code_points) append_utf8(encoded, code_point);
  EXPECT_EQ(encoded, bytes);
  EXPECT_EQ(code_points_of(bytes), code_points);
}

TEST(Unicode, ALoneSurrogateSurvives) {
  std::string encoded;
  append_utf8(encoded, 0xD83D);
  EXPECT_EQ(encoded, "\xed\xa0\xbd");
  EXPECT_EQ(code_points_of(encoded), std::u32string(1, 0xD83D));
}

// Java replaces each longest start of a valid sequence, and each other bad byte, with one U+FFFD.
TEST(Unicode, ReplacesMalformedSequencesAsJavaDoes) {
  EXPECT_EQ(code_points_of("\x80z"), U"\ufffdz");
  EXPECT_EQ(code_points_of("\xc0\x80"), U"\ufffd\ufffd");
  EXPECT_EQ(code_points_of("\xe0\x80\x80"), U"\ufffd\ufffd\ufffd");
  EXPECT_EQ(code_points_of("\xe6\x9dz"), U"\ufffdz");
  EXPECT_EQ(code_points_of("\xf0\x9f\x9a"), U"\ufffd");
  EXPECT_EQ(code_points_of("\xf4\x90\x80\x80"), U"\ufffd\ufffd\ufffd\ufffd");
}

TEST(Unicode, MeasuresInUtf16Units) {
  EXPECT_EQ(utf16_length(""), 0U);
  EXPECT_EQ(utf16_length("aé東🚀"), std::u16string_view(u"aé東🚀").size());
}

TEST(Unicode, OrdersLikeUtf16) {
  const std::pair<std::string_view, std::u16string_view> texts[] = {
      {"", u""},   {"Z", u"Z"},           {"a", u"a"},           {"ab", u"ab"},         {"é", u"é"},
      {"🚀", u"🚀"}, {"\ud7ff", u"\ud7ff"}, {"\ue000", u"\ue000"}, {"\uffff", u"\uffff"},
  };
  for (const auto& [a, wide_a] : texts) {
    for (const auto& [b, wide_b] : texts) {
      EXPECT_EQ(compare_as_utf16(a, b) < 0, wide_a < wide_b) << a << " and " << b;
      EXPECT_EQ(compare_as_utf16(a, b) == 0, wide_a == wide_b) << a << " and " << b;
    }
  }
}

}  // namespace
}  // namespace jfr

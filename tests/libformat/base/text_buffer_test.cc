#include "libformat/base/text/text_buffer.h"

#include <gtest/gtest.h>

#include <random>

namespace jfr {
namespace {

TEST(TextBuffer, WritesNumbersAsTheStandardLibraryDoes) {
  std::vector<uint64_t> numbers{UINT64_MAX, INT64_MAX, uint64_t{INT64_MAX} + 1};
  for (uint64_t power = 1; power <= UINT64_MAX / 10; power *= 10)
    numbers.insert(numbers.end(), {power - 1, power, power + 1, 10 * power - 1});
  for (uint64_t half = 0; half < 10'000; ++half) numbers.push_back(half * 10'001);
  std::mt19937_64 random(1);
  for (int i = 0; i < 10'000; ++i) numbers.push_back(random() >> i % 64);
  for (const uint64_t number : numbers) {
    TextBuffer text;
    text.append_unsigned(number);
    (text << ' ').append_signed(static_cast<int64_t>(0 - number));
    ASSERT_EQ(text.view(), std::to_string(number) + ' ' + std::to_string(static_cast<int64_t>(0 - number)));
  }
}

TEST(TextBuffer, CopiesAnyPartOfAnother) {
  TextBuffer source;
  for (size_t end = 0; end < 300; source << static_cast<char>('a' + end++ % 26)) {
    for (size_t begin = end - std::min<size_t>(end, 40); begin <= end; ++begin) {
      TextBuffer copy;
      copy << source.padded(begin, end) << '.';
      ASSERT_EQ(copy.view(), source.str().substr(begin) + '.');
    }
  }
}

}  // namespace
}  // namespace jfr

#include "libformat/base/text/text_buffer.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <new>

namespace jfr {
namespace {

constexpr uint64_t kBeyondEightDigits = 100'000'000;

// One decimal digit in each byte, the first lowest. It splits all the halves of a word side by side.
uint64_t eight_digits(uint32_t value) {
  const uint64_t fours = value / 10'000 | uint64_t{value % 10'000} << 32;
  const uint64_t hundreds = fours * 10'486 >> 20 & 0x0000007F0000007F;
  const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
  const uint64_t tens = twos * 103 >> 10 & 0x000F000F000F000F;
  return tens | (twos - 10 * tens) << 8;
}

void append_word(TextBuffer& out, uint64_t digits, int dropped) {
  uint64_t text = (digits | 0x3030303030303030) >> 8 * dropped;
  if (std::endian::native == std::endian::big) text = __builtin_bswap64(text);
  char* const at = out.room(sizeof text);
  out.advance_to(at + sizeof text - dropped);
  std::memcpy(at, &text, sizeof text);
}

}  // namespace

TextBuffer::~TextBuffer() { std::free(begin_); }

void TextBuffer::grow(size_t extra) {
  const size_t used = size();
  const size_t capacity = std::max({size_t{256}, 2 * used, used + extra + 1});
  // realloc moves a large block by remapping it, without a copy.
  char* grown = static_cast<char*>(std::realloc(begin_, capacity + kPadding));
  if (grown == nullptr) throw std::bad_alloc();
  begin_ = grown;
  end_ = grown + used;
  limit_ = grown + capacity;
}

void TextBuffer::insert(size_t position, std::string_view text) {
  *this << text;
  std::rotate(begin_ + position, end_ - text.size(), end_);
}

// Unlike std::to_chars, this has no branch for each length.
void TextBuffer::append_digits(uint64_t value) {
  if (value < kBeyondEightDigits) [[likely]] {
    const uint64_t digits = eight_digits(static_cast<uint32_t>(value));
    return append_word(*this, digits, std::countr_zero(digits) / 8);
  }
  append_unsigned(value / kBeyondEightDigits);
  append_word(*this, eight_digits(static_cast<uint32_t>(value % kBeyondEightDigits)), 0);
}

}  // namespace jfr

#include "libformat/base/text/text_buffer.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <new>

namespace jfr {
namespace {
constexpr size_t kLongestInteger = 20;
}  // namespace

TextBuffer::~TextBuffer() { std::free(begin_); }

void TextBuffer::grow(size_t extra) {
  const size_t used = size();
  const size_t capacity = std::max({size_t{256}, 2 * used, used + extra + 1});
  // realloc moves a large block by remapping it, without a copy.
  char* grown = static_cast<char*>(std::realloc(begin_, capacity));
  if (grown == nullptr) throw std::bad_alloc();
  begin_ = grown;
  end_ = grown + used;
  limit_ = grown + capacity;
}

void TextBuffer::insert(size_t position, std::string_view text) {
  *this << text;
  std::rotate(begin_ + position, end_ - text.size(), end_);
}

void TextBuffer::append_signed(int64_t value) {
  char* at = room(kLongestInteger);
  end_ = std::to_chars(at, at + kLongestInteger, value).ptr;
}

void TextBuffer::append_unsigned(uint64_t value) {
  char* at = room(kLongestInteger);
  end_ = std::to_chars(at, at + kLongestInteger, value).ptr;
}

}  // namespace jfr

#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>

#include "libformat/base/error.h"
#include "libformat/base/varints.h"

namespace jfr {

using Bytes = std::span<const uint8_t>;

// Whether `part` is some of `whole`.
inline bool lies_within(Bytes part, Bytes whole) {
  return reinterpret_cast<uintptr_t>(part.data()) - reinterpret_cast<uintptr_t>(whole.data()) < whole.size();
}

// The one way to read a recording's bytes. Every read is bounded and fails with a FormatError that has the
// file offset. It is three words and all inline, so that it lives in registers.
class Cursor {
 public:
  // `offset` is the place of the first byte in its file.
  Cursor(Bytes bytes, uint64_t offset)
      : at_(bytes.data()),
        end_(bytes.data() + bytes.size()),
        origin_(reinterpret_cast<uintptr_t>(bytes.data()) - offset) {}
  // Word by word: a wider load would wait until a position that was just stored has reached the cache.
  Cursor(const Cursor& other) : at_(other.at_), end_(other.end_), origin_(other.origin_) {}
  Cursor& operator=(const Cursor&) = default;

  const uint8_t* position() const { return at_; }
  size_t remaining() const { return static_cast<size_t>(end_ - at_); }
  Bytes rest() const { return {at_, end_}; }
  uint64_t offset() const { return reinterpret_cast<uintptr_t>(at_) - origin_; }

  [[gnu::always_inline]] Bytes take(uint64_t size) {
    if (size > remaining()) [[unlikely]] {
      fail_short(offset(), size, remaining());
    }
    at_ += size;
    return {at_ - size, at_};
  }

  Cursor slice(uint64_t size) {
    const uint64_t start = offset();
    return {take(size), start};
  }

  uint8_t byte() { return take(1)[0]; }

  template <class Unsigned>
  Unsigned big_endian() {
    Unsigned value = 0;
    for (const uint8_t next : take(sizeof value)) value = static_cast<Unsigned>(value << 8 | next);
    return value;
  }

  [[gnu::always_inline]] uint64_t varint() {
    if (at_ != end_ && *at_ < 0x80) return *at_++;
    const Varint read = remaining() >= kLongestVarint ? read_varint_unchecked(at_) : read_varint(at_, end_);
    if (read.next == nullptr) [[unlikely]] {
      fail_number(offset());
    }
    at_ = read.next;
    return read.value;
  }

  // Reads a count of items. Each takes at least a byte, so a count above the remaining bytes is an error.
  [[gnu::always_inline]] size_t count() {
    const uint64_t start = offset();
    const uint64_t items = varint();
    if (items > remaining()) [[unlikely]] {
      fail_count(start, items, remaining());
    }
    return static_cast<size_t>(items);
  }

  [[gnu::always_inline]] void skip_varints(uint64_t count) {
    const uint8_t* next = jfr::skip_varints(at_, end_, count);
    if (next == nullptr) [[unlikely]] {
      fail_number(offset());
    }
    at_ = next;
  }

  [[noreturn]] void fail(const std::string& cause) const { fail_at(offset(), cause); }

 private:
  // Static, so that calling them does not force the cursor into memory.
  [[noreturn]] static void fail_at(uint64_t offset, const std::string& cause);
  [[noreturn]] static void fail_short(uint64_t offset, uint64_t wanted, size_t left);
  [[noreturn]] static void fail_count(uint64_t offset, uint64_t count, size_t left);
  [[noreturn]] static void fail_number(uint64_t offset);

  const uint8_t* at_;
  const uint8_t* end_;
  uint64_t origin_;  // The address that offset 0 of the file would have.
};

}  // namespace jfr

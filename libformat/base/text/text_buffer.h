#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

namespace jfr {

// A text with TextBuffer::kPadding readable bytes from its start, so that a short one is copied in one go.
struct PaddedText {
  std::string_view text;
};

// An append-only buffer for hot output paths. Unlike std::string it appends inline, keeps no terminator
// and hands out uninitialised room.
class TextBuffer {
 public:
  static constexpr size_t kPadding = 32;  // Allocated beyond the room.

  TextBuffer() = default;
  TextBuffer(TextBuffer&& other) noexcept { swap(other); }
  TextBuffer& operator=(TextBuffer&& other) noexcept {
    swap(other);
    return *this;
  }
  ~TextBuffer();

  // Room for at least `size` bytes. Pass the end of what was written to advance_to().
  [[gnu::always_inline]] char* room(size_t size) {
    if (size >= static_cast<size_t>(limit_ - end_)) [[unlikely]] {
      grow(size);
    }
    return end_;
  }
  void advance_to(char* end) { end_ = end; }

  TextBuffer& operator<<(char c) {
    char* const at = room(1);
    end_ = at + 1;
    *at = c;
    return *this;
  }
  [[gnu::always_inline]] TextBuffer& operator<<(std::string_view text) {
    char* const at = room(text.size());
    end_ = at + text.size();
    copy(at, text.data(), text.size());
    return *this;
  }
  [[gnu::always_inline]] TextBuffer& operator<<(PaddedText padded) {
    if (padded.text.size() - 1 >= kPadding) return *this << padded.text;
    char* const at = room(kPadding);
    end_ = at + padded.text.size();
    std::memcpy(at, padded.text.data(), kPadding);
    return *this;
  }
  void repeat(char c, size_t count) {
    std::memset(room(count), c, count);
    end_ += count;
  }
  // Like repeat(' ', count), but a short run takes one store and no call.
  void indent(size_t count) {
    if (count > kPadding) return repeat(' ', count);
    std::memset(room(kPadding), ' ', kPadding);
    end_ += count;
  }
  // Inserts `text`, which must not be part of this buffer.
  void insert(size_t position, std::string_view text);
  void append_signed(int64_t value) {
    if (value < 0) *this << '-';
    append_unsigned(value < 0 ? 0 - static_cast<uint64_t>(value) : static_cast<uint64_t>(value));
  }
  void append_unsigned(uint64_t value) {
    if (value < 10) return void(*this << static_cast<char>('0' + value));
    append_digits(value);
  }

  size_t size() const { return static_cast<size_t>(end_ - begin_); }
  bool empty() const { return end_ == begin_; }
  std::string_view view() const { return {begin_, size()}; }
  PaddedText padded(size_t begin, size_t end) const { return {{begin_ + begin, end - begin}}; }
  std::string str() const { return std::string(view()); }
  void truncate(size_t size) { end_ = begin_ + size; }
  void clear() { end_ = begin_; }

 private:
  // Most pieces are short names, for which two overlapping moves beat a call.
  [[gnu::always_inline]] static void copy(char* to, const char* from, size_t size) {
    if (__builtin_constant_p(size) != 0 || size > 16) {
      if (size != 0) std::memcpy(to, from, size);
    } else if (size >= 8) {
      std::memcpy(to, from, 8);
      std::memcpy(to + size - 8, from + size - 8, 8);
    } else if (size >= 4) {
      std::memcpy(to, from, 4);
      std::memcpy(to + size - 4, from + size - 4, 4);
    } else if (size != 0) {
      to[0] = from[0];
      to[size / 2] = from[size / 2];
      to[size - 1] = from[size - 1];
    }
  }

  void append_digits(uint64_t value);
  void grow(size_t extra);
  void swap(TextBuffer& other) noexcept {
    std::swap(begin_, other.begin_);
    std::swap(end_, other.end_);
    std::swap(limit_, other.limit_);
  }

  char* begin_ = nullptr;
  char* end_ = nullptr;
  char* limit_ = nullptr;
};

}  // namespace jfr

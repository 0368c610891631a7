#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

namespace jfr {

// An append-only buffer for hot output paths. Unlike std::string it appends inline, keeps no terminator
// and hands out uninitialised room.
class TextBuffer {
 public:
  TextBuffer() = default;
  TextBuffer(TextBuffer&& other) noexcept { swap(other); }
  TextBuffer& operator=(TextBuffer&& other) noexcept {
    swap(other);
    return *this;
  }
  ~TextBuffer();

  // Room for at least `size` bytes. Pass the end of what was written to advance_to().
  char* room(size_t size) {
    if (size >= static_cast<size_t>(limit_ - end_)) [[unlikely]] {
      grow(size);
    }
    return end_;
  }
  void advance_to(char* end) { end_ = end; }

  TextBuffer& operator<<(char c) {
    *room(1) = c;
    ++end_;
    return *this;
  }
  TextBuffer& operator<<(std::string_view text) {
    if (!text.empty()) std::memcpy(room(text.size()), text.data(), text.size());
    end_ += text.size();
    return *this;
  }
  void repeat(char c, size_t count) {
    std::memset(room(count), c, count);
    end_ += count;
  }
  // Like repeat(' ', count), but a short run takes one store and no call.
  void indent(size_t count) {
    constexpr size_t kShort = 32;
    if (count > kShort) return repeat(' ', count);
    std::memset(room(kShort), ' ', kShort);
    end_ += count;
  }
  // Inserts `text`, which must not be part of this buffer.
  void insert(size_t position, std::string_view text);
  void append_signed(int64_t value);
  void append_unsigned(uint64_t value);

  size_t size() const { return static_cast<size_t>(end_ - begin_); }
  bool empty() const { return end_ == begin_; }
  std::string_view view() const { return {begin_, size()}; }
  std::string str() const { return std::string(view()); }
  void truncate(size_t size) { end_ = begin_ + size; }
  void clear() { end_ = begin_; }

 private:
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

#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "jfr/error.h"

namespace jfr {

// Where results go. Writes are not buffered, so collect small pieces in a TextBuffer first.
class Output {
 public:
  virtual ~Output() = default;

  // Writes all of `bytes`, or throws.
  virtual void write(std::string_view bytes) = 0;
  void write_bytes(std::span<const uint8_t> bytes) {
    write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  }
  // Announces a chunk, so that a compressor can let it be decoded alone.
  virtual void begin_chunk() {}
};

// The reader of a pipe went away, as `head` does. Not worth a message.
class ClosedPipe : public Error {
 public:
  ClosedPipe() : Error("the output pipe was closed") {}
};

// Writes to a descriptor that someone else owns.
class FdOutput : public Output {
 public:
  FdOutput(int fd, std::string name) : fd_(fd), name_(std::move(name)) {}
  void write(std::string_view bytes) override;

 private:
  int fd_;
  std::string name_;
};

class StringOutput : public Output {
 public:
  void write(std::string_view bytes) override { text_ += bytes; }
  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

}  // namespace jfr

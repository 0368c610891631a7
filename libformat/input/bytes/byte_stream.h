#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "jfr/error.h"
#include "libformat/base/cursor.h"

namespace jfr::input {

// Bytes that arrive in order, with a short look ahead.
class ByteStream {
 public:
  ByteStream() = default;
  ByteStream(const ByteStream&) = delete;
  ByteStream& operator=(const ByteStream&) = delete;
  virtual ~ByteStream() = default;

  // The next bytes, without consuming them: at least `least`, unless the stream ends first.
  Bytes peek(size_t least = 1);
  // Of what peek() gave.
  void consume(size_t size);

  // Fills some of `into`, which must not be empty, and returns how much. 0 at the end.
  size_t read(std::span<uint8_t> into);
  // False if the stream ends first.
  bool skip(uint64_t size);

  uint64_t position() const { return produced_ - ahead_.size(); }
  // The position, and what was looked at beyond it.
  uint64_t produced() const { return produced_; }

 private:
  // As read(). It is not called again after returning 0.
  virtual size_t produce(std::span<uint8_t> into) = 0;
  size_t pull(std::span<uint8_t> into);

  std::vector<uint8_t> buffer_;
  Bytes ahead_;  // In `buffer_`.
  uint64_t produced_ = 0;
  bool has_ended_ = false;
};

// Whether these are only zeros and line ends, as tapes, block devices and shells append.
bool is_padding(Bytes bytes);
void skip_padding(ByteStream& stream);

class DecompressionBomb : public Error {
 public:
  using Error::Error;
};

// Bounds the work and the memory that a small input can cause.
class ExpansionGuard {
 public:
  // `stored` is the input as it lies in its file.
  explicit ExpansionGuard(const ByteStream& stored) : stored_(stored) {}

  // Counts decompressed bytes, of any layer. Throws DecompressionBomb.
  void add(uint64_t size);
  void chunk_found();

 private:
  const ByteStream& stored_;
  uint64_t stored_before_ = 0;  // These two, since the last chunk.
  uint64_t expanded_ = 0;
  uint64_t total_ = 0;
};

}  // namespace jfr::input

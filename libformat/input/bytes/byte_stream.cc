#include "libformat/input/bytes/byte_stream.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "libformat/base/limits.h"

namespace jfr::input {

size_t ByteStream::pull(std::span<uint8_t> into) {
  const size_t size = has_ended_ ? 0 : produce(into);
  has_ended_ = size == 0;
  produced_ += size;
  return size;
}

Bytes ByteStream::peek(size_t least) {
  constexpr size_t kBufferSize = size_t{128} << 10;
  if (ahead_.size() >= least || has_ended_) return ahead_;
  size_t filled = ahead_.size();
  if (filled > 0) std::memmove(buffer_.data(), ahead_.data(), filled);
  buffer_.resize(std::max({buffer_.size(), kBufferSize, least}));
  ahead_ = {buffer_.data(), filled};
  while (filled < least && !has_ended_) {
    filled += pull(std::span(buffer_).subspan(filled));
    ahead_ = {buffer_.data(), filled};
  }
  return ahead_;
}

void ByteStream::consume(size_t size) { ahead_ = ahead_.subspan(size); }

size_t ByteStream::read(std::span<uint8_t> into) {
  if (ahead_.empty()) return pull(into);
  const size_t size = std::min(into.size(), ahead_.size());
  std::memcpy(into.data(), ahead_.data(), size);
  consume(size);
  return size;
}

bool ByteStream::skip(uint64_t size) {
  while (size > 0 && !peek().empty()) {
    const size_t step = std::min<uint64_t>(size, ahead_.size());
    consume(step);
    size -= step;
  }
  return size == 0;
}

bool is_padding(Bytes bytes) {
  // Comparing the bytes with themselves, shifted by one, checks a long run at the speed of memcmp.
  if (bytes.size() > 1 && std::memcmp(bytes.data(), &bytes[1], bytes.size() - 1) == 0) bytes = bytes.first(1);
  return std::all_of(bytes.begin(), bytes.end(),
                     [](uint8_t byte) { return byte == 0 || byte == '\n' || byte == '\r'; });
}

void skip_padding(ByteStream& stream) {
  while (!stream.peek().empty() && is_padding(stream.peek())) stream.consume(stream.peek().size());
  while (!stream.peek().empty() && is_padding(stream.peek().first(1))) stream.consume(1);
}

void ExpansionGuard::add(uint64_t size) {
  expanded_ += size;
  total_ += size;
  if (total_ > limits::kUncheckedTotalExpansion &&
      total_ / limits::kTotalExpansionFactor > stored_.produced()) {
    throw DecompressionBomb(
        fmt::format("the data expands more than {} times, to over {} MB, which is the limit against "
                    "decompression bombs",
                    limits::kTotalExpansionFactor, limits::kUncheckedTotalExpansion >> 20));
  }
  if (expanded_ > limits::kUncheckedExpansion &&
      expanded_ / limits::kExpansionFactor > stored_.produced() - stored_before_) {
    throw DecompressionBomb(
        fmt::format("the data expands more than {} times, to over {} MB without a whole chunk, which is the "
                    "limit against decompression bombs",
                    limits::kExpansionFactor, limits::kUncheckedExpansion >> 20));
  }
}

void ExpansionGuard::chunk_found() {
  stored_before_ = stored_.produced();
  // Only decompression can make chunks cheap to store.
  if (total_ > 0) total_ += limits::kExpansionPerChunk;
  expanded_ = 0;
}

}  // namespace jfr::input

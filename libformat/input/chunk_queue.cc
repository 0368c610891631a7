#include "libformat/input/chunk_queue.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "libformat/base/key_map.h"

namespace jfr {
namespace {

uint64_t hash_of_bytes(uint64_t hash, Bytes bytes) {
  return hash_text(hash, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

}  // namespace

void ChunkQueue::push(IdentifiedChunk chunk, DamageLog& damage) {
  constexpr size_t kStartSize = 32;
  constexpr size_t kEndSize = 4096;
  constexpr int kMostCompared = 16;
  const ChunkHeader& header = chunk.raw.header;
  const Bytes body = chunk.raw.bytes.subspan(ChunkHeader::kSize);
  const size_t end_size = std::min(kEndSize, body.size());
  Form form{header.duration_nanos,
            header.size,
            hash_of_bytes(hash_seed(), body.first(std::min(kStartSize, body.size()))),
            hash_of_bytes(hash_of_bytes(hash_seed(), body.first(end_size)), body.last(end_size)),
            chunk.raw.origin,
            popped_ + waiting_.size()};
  const Start start{chunk.jvm->index(), header.start_nanos, header.start_ticks};
  auto known = forms_.lower_bound(start);
  for (int i = 0; i < kMostCompared && known != forms_.end() && known->first == start; ++i, ++known) {
    if (are_one_chunk(known->second, form, *chunk.jvm))
      return keep_longer(known->second, std::move(form), std::move(chunk), damage);
  }
  forms_.emplace(start, std::move(form));
  waiting_bytes_ += header.size;
  waiting_.push_back(std::move(chunk));
}

// A JVM starts one chunk at a time. Other writers may give the same start to chunks with different events,
// and so does scrub to those that it cuts to no length.
bool ChunkQueue::are_one_chunk(const Form& a, const Form& b, const Jvm& jvm) {
  if (a.size == b.size && a.hash_of_ends == b.hash_of_ends) return true;
  if (a.duration_nanos <= 0 || b.duration_nanos <= 0) return false;
  return (a.duration_nanos != b.duration_nanos && a.hash_of_start == b.hash_of_start) ||
         jvm.facts().start_nanos.has_value();
}

void ChunkQueue::keep_longer(Form& known, Form form, IdentifiedChunk chunk, DamageLog& damage) {
  ++repeats_;
  if (std::pair(form.duration_nanos, form.size) <= std::pair(known.duration_nanos, known.size)) return;
  if (known.place < popped_) {
    return damage.add(
        *form.origin,
        FormatError(chunk.raw.offset,
                    fmt::format("a shorter form of this chunk was already read from {}", known.origin->name)),
        "the rest of it is left out; name this file first to read it all");
  }
  waiting_bytes_ += form.size - known.size;
  form.place = known.place;
  waiting_[known.place - popped_] = std::move(chunk);
  known = std::move(form);
}

bool ChunkQueue::is_ready() const {
  constexpr uint64_t kLeastBytes = uint64_t{4} << 20;
  constexpr uint64_t kMostBytes = uint64_t{64} << 20;
  constexpr size_t kMostChunks = 256;
  if (waiting_.empty()) return false;
  const IdentifiedChunk& oldest = waiting_.front();
  if (waiting_.size() >= kMostChunks || waiting_bytes_ - oldest.raw.header.size >= kMostBytes) return true;
  if (waiting_bytes_ < kLeastBytes) return false;
  // A chunk cannot grow once its JVM has ended, or has begun the next.
  if ((oldest.raw.header.flags & ChunkHeader::kFinalChunkFlag) != 0) return true;
  const int64_t end = oldest.raw.header.end_nanos();
  const auto next = forms_.lower_bound({oldest.jvm->index(), end, INT64_MIN});
  return next != forms_.end() && std::get<0>(next->first) == oldest.jvm->index() &&
         WideNanos{std::get<1>(next->first)} - end < kNanosPerSecond;
}

IdentifiedChunk ChunkQueue::pop() {
  IdentifiedChunk oldest = std::move(waiting_.front());
  waiting_.pop_front();
  waiting_bytes_ -= oldest.raw.header.size;
  ++popped_;
  return oldest;
}

}  // namespace jfr

// Makes each chunk count once, in its longest form. Two dumps of one JVM share their older chunks, and a copy
// taken while the JVM ran may hold only the first flushes of a chunk that a later dump has whole.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <tuple>

#include "libformat/reader/chunk.h"
#include "libformat/reader/damage_log.h"

namespace jfr {

struct IdentifiedChunk {
  RawChunk raw;
  std::shared_ptr<const Metadata> metadata;
  std::shared_ptr<const Jvm> jvm;
};

// Reading a pipe or a compressed file twice is costly, so a bounded number of chunks wait here in case a
// longer form follows.
class ChunkQueue {
 public:
  // A longer form that comes after the shorter one has left is logged as damage.
  void push(IdentifiedChunk chunk, DamageLog& damage);
  // Whether the oldest chunk has waited long enough.
  bool is_ready() const;
  bool empty() const { return waiting_.empty(); }
  IdentifiedChunk pop();

  // How many chunks were left out because another form of them counts.
  size_t repeats() const { return repeats_; }

 private:
  // The JVM's index, and the chunk's start in nanoseconds and in ticks.
  using Start = std::tuple<size_t, int64_t, int64_t>;
  struct Form {
    int64_t duration_nanos;
    uint64_t size;
    uint64_t hash_of_start;
    uint64_t hash_of_ends;
    std::shared_ptr<const Origin> origin;
    size_t place;  // Among all chunks that have waited.
  };

  static bool are_one_chunk(const Form& a, const Form& b, const Jvm& jvm);
  void keep_longer(Form& known, Form form, IdentifiedChunk chunk, DamageLog& damage);

  std::deque<IdentifiedChunk> waiting_;
  uint64_t waiting_bytes_ = 0;
  size_t popped_ = 0;
  size_t repeats_ = 0;
  std::multimap<Start, Form> forms_;
};

}  // namespace jfr

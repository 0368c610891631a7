#pragma once

#include <deque>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "libformat/base/files/atomic_file.h"
#include "libformat/live/chunk_store.h"
#include "libformat/live/feed.h"

namespace jfr {

// The records of `chunk` from `offset` on are new.
struct Flush {
  ChunkImage chunk;
  uint64_t offset;
  bool is_history;
};

// A feed, and what is retained of it.
class LiveRecording {
 public:
  LiveRecording(std::unique_ptr<FlushFeed> feed, const Retention& retention);

  const FlushFeed& feed() const { return *feed_; }
  void set_retention(const Retention& retention) { store_.set_retention(retention); }

  // Never waits. Once it has thrown Error it always does, but what was retained stays.
  std::optional<Flush> next();
  bool has_ended() const { return unread_.empty() && !failure_ && feed_->has_ended(); }

  // Takes in all that was flushed so far, for a dump. next() will still yield it, or throw.
  void catch_up();
  std::vector<ChunkImage> retained() const { return store_.retained(); }

 private:
  bool take_in();

  std::unique_ptr<FlushFeed> feed_;
  ChunkStore store_;
  std::deque<Flush> unread_;
  std::exception_ptr failure_;
};

// Writes a private recording, compressed if `path` ends in .gz or .zst, and returns its size before that.
// Throws Error if there are no chunks.
uint64_t write_dump(const std::vector<ChunkImage>& chunks, const std::string& path, FilePolicy policy = {});

}  // namespace jfr

// The one road that every command takes:
//
//   source -> chunks -> [per chunk, in parallel: work] -> merge in file order
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "libformat/base/diagnostics.h"
#include "libformat/base/threads/tasks.h"
#include "libformat/input/chunk_source.h"
#include "libformat/reader/chunk.h"
#include "libformat/reader/damage_log.h"

namespace jfr {

// Narrows what a command sees, chunk by chunk. Called from many threads.
class ChunkSelector {
 public:
  virtual ~ChunkSelector() = default;
  // Sets the chunk's event selector and edits its constants. False leaves the whole chunk out.
  virtual bool apply(Chunk& chunk) const = 0;
  // After a pass: a warning for each part of the selection that matched nothing.
  virtual std::vector<std::string> unmatched_parts() const = 0;
};

class Input {
 public:
  // `diagnostics` must outlive the input.
  Input(std::unique_ptr<ChunkSource> source, size_t jobs, Diagnostics& diagnostics);

  // Calls `work(const ChunkPtr&)` in parallel, and `merge(result)` on this thread in file order. A bounded
  // number of chunks is in flight, and each is released after its work unless the result holds on to it. A
  // FormatError from `work` loses that chunk. Throws Error if the input holds no readable chunk.
  template <class Work, class Merge>
  void for_each_chunk(const Work& work, Merge&& merge);

  // Must come before the first for_each_chunk() if there will be another.
  void expect_second_pass() { source_->expect_rewind(); }
  // Applies to later passes.
  void set_selector(std::unique_ptr<const ChunkSelector> selector) { selector_ = std::move(selector); }
  // `observe` sees each chunk of later passes before the selection does, and is called from many threads.
  void set_observer(std::function<void(const Chunk&)> observe) { observe_ = std::move(observe); }

  // For dividing work further, from `work` or from `merge`.
  TaskPool& tasks() { return tasks_; }
  Diagnostics& diagnostics() { return diagnostics_; }
  const DamageLog& damage() const { return damage_; }

  // Warns of everything that could not be read, and returns whether there was any.
  bool report_damage();

 private:
  // Throws Error if a file has lost bytes that chunks point into, so that zeros were read in their place.
  void verify() const { source_->verify(); }
  void begin_pass();
  std::shared_ptr<Chunk> next_chunk();
  std::shared_ptr<const Metadata> metadata_of(const RawChunk& raw);
  std::shared_ptr<const Metadata> recover_metadata(RawChunk& raw);
  bool prepare(Chunk& chunk) const;
  void end_pass();

  std::unique_ptr<ChunkSource> source_;
  Diagnostics& diagnostics_;
  DamageLog damage_;
  std::unique_ptr<const ChunkSelector> selector_;
  std::function<void(const Chunk&)> observe_;
  std::vector<std::shared_ptr<const Metadata>> recent_metadata_;  // The latest last.
  std::set<std::string> remarks_made_;
  RunTracker runs_;
  size_t chunk_count_ = 0;
  std::atomic<size_t> chunks_lost_ = 0;  // To a FormatError from their work.
  bool has_begun_ = false;
  TaskPool tasks_;
};

template <class Work, class Merge>
void Input::for_each_chunk(const Work& work, Merge&& merge) {
  using Result = std::optional<decltype(work(ChunkPtr()))>;
  OrderedTasks<Result> pending(tasks_);
  const auto merge_oldest = [&] {
    try {
      Result result = pending.pop();
      verify();
      if (result) merge(std::move(*result));
    } catch (const Error&) {
      verify();  // It knows the cause, where write() only says "Bad address".
      throw;
    }
  };
  begin_pass();
  while (std::shared_ptr<Chunk> next = next_chunk()) {
    pending.push([this, &work, chunk = std::move(next)]() -> Result {
      try {
        if (prepare(*chunk)) return work(ChunkPtr(chunk));
      } catch (const FormatError& error) {
        chunk->report_damage(error, "the chunk is left out");
        ++chunks_lost_;
      }
      return std::nullopt;
    });
    if (pending.full()) merge_oldest();
  }
  while (!pending.empty()) merge_oldest();
  end_pass();
}

}  // namespace jfr

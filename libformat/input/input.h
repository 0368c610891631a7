// How every command reads its input:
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
#include "libformat/input/chunk_queue.h"
#include "libformat/input/chunk_source.h"
#include "libformat/input/missing_data.h"
#include "libformat/model/clock_steps.h"
#include "libformat/model/jvm.h"
#include "libformat/reader/chunk.h"
#include "libformat/reader/damage_log.h"

namespace jfr::input {

// Narrows what a command sees, chunk by chunk. Called from many threads.
class ChunkSelector {
 public:
  virtual ~ChunkSelector() = default;
  // Sets the chunk's event selector and edits its constants. False leaves the whole chunk out.
  virtual bool apply(reader::Chunk& chunk) const = 0;
  // After a pass: throws Error if a part of the selection made no sense in this input.
  virtual void require_sense() const = 0;
  // After a pass: a warning for each part of the selection that matched nothing.
  virtual std::vector<std::string> unmatched_parts() const = 0;
  // After a pass: the selected time, and a sentence for each part of the selection.
  virtual Period range() const = 0;
  virtual std::vector<std::string> describe() const = 0;
};

// What a reader must know to trust the result of a pass. Pages and reports carry it with them.
struct InputNotes {
  std::vector<std::string> damage;  // What could not be read. Any of it makes the exit status 3.
  MissingData missing;
  std::vector<std::string> remarks;  // Unfinished and repeated chunks, selections that matched nothing.
  std::vector<std::string> filters;  // What the user left out.

  // Damage, missing data, remarks and filters, in that order.
  std::vector<std::string> all() const;
};

// Reads the events of a few rare types, at hardly any cost to a pass.
struct ChunkObserver {
  bool (*watches)(const reader::Type& type) = nullptr;
  // Gets them from Chunk::for_each_watched_event(). It is called from many threads, after the work on each
  // chunk, and also if that work failed or the selection left the chunk out.
  std::function<void(const reader::Chunk&)> observe;
};

// Where the chunks are merged that are still in flight when the input ends. See OrderedTasks::drain().
enum class LastMerges : uint8_t { kOnThisThread, kOnAnyThread };

class Input {
 public:
  // `diagnostics` must outlive the input.
  Input(std::unique_ptr<ChunkSource> source, size_t jobs, Diagnostics& diagnostics);

  // Calls `work(const ChunkPtr&)` in parallel, and `merge(result)` for one chunk at a time, in file order. A
  // bounded number of chunks is in flight, and each is released after its work unless the result holds on to
  // it. A FormatError from `work` loses that chunk. Throws Error if the input holds no readable chunk. An
  // event that occurs in several forms of its chunk is visited once.
  template <class Work, class Merge>
  void for_each_chunk(const Work& work, Merge&& merge, LastMerges last_merges = LastMerges::kOnThisThread);

  // Must come before the first for_each_chunk() if there will be another.
  void expect_second_pass() { source_->expect_rewind(); }
  // Whether another pass is possible without expect_second_pass(). A pipe rules that out, and only a pipe
  // makes the total size unknown.
  bool allows_unexpected_pass() const { return source_->progress().total > 0; }
  // Later passes visit every form of a chunk as it is, so an event may be seen several times.
  void keep_repeats() { keeps_repeats_ = true; }
  // Applies to later passes.
  void set_selector(std::unique_ptr<const ChunkSelector> selector) { selector_ = std::move(selector); }
  std::unique_ptr<const ChunkSelector> take_selector() { return std::move(selector_); }
  // Applies to later passes.
  void set_observer(ChunkObserver observer);
  // Leaves out the JVMs that matches_jvm() accepts for none of the globs, unless there are no globs.
  void choose_jvms(std::vector<std::string> globs) { jvm_globs_ = std::move(globs); }

  // For dividing work further, from `work` or from `merge`.
  TaskPool& tasks() { return tasks_; }
  Diagnostics& diagnostics() { return diagnostics_; }
  const reader::DamageLog& damage() const { return damage_; }

  // After a pass: the JVMs that were not left out, by index, and what there is to say about the result.
  std::vector<std::shared_ptr<const reader::Jvm>> jvms() const;
  InputNotes notes() const;

  // Warns of everything that is missing or could not be read, and returns whether there was any damage.
  bool report_damage();

 private:
  // Throws Error if a file has lost bytes that chunks point into, so that zeros were read in their place.
  void verify() const { source_->verify(); }
  void begin_pass();
  std::shared_ptr<reader::Chunk> next_chunk();
  std::optional<IdentifiedChunk> read_chunk();
  bool is_chosen(const std::shared_ptr<const reader::Jvm>& jvm);
  void require_chosen_jvms() const;
  std::vector<std::string> remarks(reader::DamageLog::Level level) const;
  std::shared_ptr<const reader::Metadata> metadata_of(const reader::RawChunk& raw);
  std::shared_ptr<const reader::Metadata> recover_metadata(reader::RawChunk& raw);
  void watch(reader::Chunk& chunk);
  // Calls `work` unless the selection leaves the chunk out. Returns false if the chunk is lost.
  bool process(reader::Chunk& chunk, const std::function<void()>& work);
  void end_pass();

  TaskPool tasks_;
  std::unique_ptr<ChunkSource> source_;
  Diagnostics& diagnostics_;
  reader::DamageLog damage_;
  std::unique_ptr<const ChunkSelector> selector_;
  ChunkObserver observer_;
  std::shared_ptr<const reader::Metadata> watched_metadata_;
  std::shared_ptr<const reader::TypeSet> watched_types_;                  // Of that metadata.
  std::vector<std::shared_ptr<const reader::Metadata>> recent_metadata_;  // The latest last.
  std::set<std::string> remarks_made_;
  std::vector<std::string> jvm_globs_;
  bool keeps_repeats_ = false;
  // The rest is of the current pass.
  model::JvmTracker jvm_tracker_;
  model::ClockSteps clock_steps_;
  std::vector<std::pair<std::shared_ptr<const reader::Jvm>, bool>>
      jvms_;  // By index, with whether it is chosen.
  ChunkQueue queue_;
  bool has_source_ended_ = false;
  MissingDataLog missing_;
  reader::RunTracker runs_;
  size_t chunk_count_ = 0;
  std::atomic<size_t> chunks_lost_ = 0;  // To a FormatError from their work.
  bool has_begun_ = false;
};

template <class Work, class Merge>
void Input::for_each_chunk(const Work& work, Merge&& merge, LastMerges last_merges) {
  using Result = std::optional<decltype(work(reader::ChunkPtr()))>;
  const auto merge_verified = [&](Result result) {
    verify();
    if (result) merge(std::move(*result));
  };
  OrderedTasks<Result> pending(tasks_);
  begin_pass();
  try {
    while (std::shared_ptr<reader::Chunk> next = next_chunk()) {
      pending.push([this, &work, chunk = std::move(next)]() -> Result {
        Result result;
        if (!process(*chunk, [&] { result.emplace(work(reader::ChunkPtr(chunk))); })) result.reset();
        return result;
      });
      if (pending.full()) merge_verified(pending.pop());
    }
    if (last_merges == LastMerges::kOnAnyThread) pending.drain(merge_verified);
    while (!pending.empty()) merge_verified(pending.pop());
  } catch (const Error&) {
    verify();  // Names a file that shrank as the cause, where write() only says "Bad address".
    throw;
  }
  end_pass();
}

}  // namespace jfr::input

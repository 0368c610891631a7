#pragma once

#include <array>
#include <map>
#include <vector>

#include "views/analysis/samples/held_samples.h"
#include "views/analysis/samples/sample_request.h"
#include "views/analysis/samples/samples.h"
#include "views/analysis/samples/wait_peers.h"

namespace jfr::analysis {

class ChunkNames;

// A call of malloc or of free. Which of them leaked is known only at the end of a pass.
struct NativeBlock {
  uint64_t address;
  Sample sample;
};

// The samples of one part of a chunk, and after finish() those of the whole chunk. Until then its rows hold
// the slots of constants in place of ids, so that only the stacks that a profile uses are read.
class ChunkSamples final : public PartReader {
 public:
  // The best source of one kind that has samples in the chunk.
  struct Found {
    const model::SampleSource* source = nullptr;
    int64_t resolution = 0;
    bool is_in_nanoseconds = false;  // The weights are, whatever the source's usual unit.
    Weight left_out;                 // Samples that are not of CPU time.
    // The rows of each of its event types.
    struct OfEvent {
      const model::SampleEvent* event;
      std::vector<Sample> rows;
      int64_t resolution;
      uint32_t most_in_a_second;
    };
    std::vector<OfEvent> events;
  };

  // `sources` are grouped by kind, the best first. The arguments must outlive it.
  ChunkSamples(const reader::Chunk& chunk, Bindings& bindings, const SampleRequest& request,
               std::span<const model::SampleSource* const> sources);

  void read(const reader::EventRecord& event, size_t tag) override { read_first_sample(event, tag, 0); }
  void read_first_sample(const reader::EventRecord& event, size_t tag, int64_t bytes_before) override;
  void end(const EventCounts& counts) override;
  void add_parts(std::span<const std::unique_ptr<PartReader>> later);
  void finish();
  // For the samples that keep their exact times in ChunkRows.
  static SampleRows exact_rows() { return SampleRows(SampleRows::kExact, 500'000); }

  TaskPool& tasks;
  size_t jvm;
  double seconds;  // The selected time of the chunk.
  SampleTables tables;
  std::array<Found, model::kProfileKinds.size()> found;
  std::vector<NativeBlock> blocks;
  std::map<int64_t, int64_t> nameless_threads;  // See ChunkRows.
  model::RecordedSettings settings;
  model::SampleTimes times;  // Of the JDK's sampler.
  int64_t samples_lost = 0;  // By the CPU-time sampler.

 private:
  struct RowsOfPart {
    std::vector<Sample> rows;
    int64_t resolution;
  };
  // The events of one type.
  struct Stream {
    const reader::Type* type;
    const model::SampleEvent* event;
    model::SampleFields fields;
    model::ProfileKind first_kind;  // The first kind of profile that these events go into.
    int extra_field;                // The address of a native block.
    WaitPeers::Fields peer_fields;
    SampleRows rows;
    std::vector<Sample> long_waits;  // These keep their times, since one may lie inside another.
    std::vector<uint32_t> by_second;
    bool is_held = false;
    // The JDK's samples of Java code weigh differently in the CPU and the wall-clock profile, so they get one
    // stream for each. Unset for other events.
    std::optional<bool> is_for_wall;
    std::vector<Sample> queued;  // Waiting for `rows`, where many are added faster at once.
    std::vector<RowsOfPart> later_rows;

    // Allocation samples can be very many, and need no work until they are named. So those of later parts are
    // not copied to `rows`, once that has any.
    bool keeps_parts_apart() const {
      return event->activity == model::Activity::kAllocating && rows.size() > 0;
    }
    [[gnu::always_inline]] void add(const Sample& sample) {
      constexpr size_t kMostQueued = 128;
      append_fresh_sample(sample, queued);
      if (queued.size() == kMostQueued) flush();
    }
    void flush() {
      rows.add(queued);
      queued.clear();
    }
    bool feeds(const model::SampleSource& source) const {
      return source.includes(event) &&
             (!is_for_wall || *is_for_wall == (source.kind == model::ProfileKind::kWall));
    }
  };
  // Several samples in one event.
  struct Batch {
    const uint8_t* event;
    size_t stream;
    Sample sample;
  };

  void add(ChunkSamples& later);
  void note_kind(model::ProfileKind kind);
  reader::Slot slot_in(const reader::EventRecord& event, int field) const;
  model::Activity state_of(const reader::EventRecord& event, int field);
  uint32_t subject_of(const reader::EventRecord& event, int field);
  void add_wait(Stream& stream, const reader::EventRecord& event, Sample sample);
  bool wants(model::ProfileKind kind) const;
  bool takes_rows(model::ProfileKind kind) const;
  void read_put_off_events();
  void weigh_held_samples();
  void spread_batches();
  void drop_inner_waits();
  void drop_repeated_errors(ChunkNames& names);
  void mark_harmless_throws(ChunkNames& names);
  void add_contexts(ChunkNames& names);
  bool has_samples(const model::SampleSource& source) const;
  void name(Sample& row, bool has_subject, ChunkNames& names);
  void take_rows_of(const model::SampleSource& source, ChunkNames& names);

  const reader::Chunk& chunk_;
  Bindings& bindings_;  // Valid only while the part is read.
  const SampleRequest& request_;
  std::span<const model::SampleSource* const> sources_;
  Period range_;
  std::vector<Stream> streams_;
  HeldSamples held_;
  std::vector<Batch> batches_;
  bool wants_leaks_ = false;
  model::ProfileKind first_kind_seen_ = model::kProfileKinds.back();
  // Events of the later kinds, with their tags. They wait until no part has had a sample of an earlier kind.
  std::vector<std::pair<const uint8_t*, size_t>> put_off_;
  bool has_all_parts_ = false;
  std::array<uint64_t, 5> numbers_{};  // The first fields of the current event, which are read in one go.
  int numbers_read_ = 0;
  KeyMap states_;
  WaitPeers peers_;                // Until finish(), a wait's context is the id of its peer here.
  Numbering<std::string> inline_;  // Classes that events name in place. Their slots follow the chunk's.
};

}  // namespace jfr::analysis

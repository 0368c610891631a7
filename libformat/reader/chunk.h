#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "libformat/base/error.h"
#include "libformat/base/limits.h"
#include "libformat/base/threads/once.h"
#include "libformat/base/threads/tasks.h"
#include "libformat/reader/chunk_header.h"
#include "libformat/reader/clock.h"
#include "libformat/reader/constant_pools.h"
#include "libformat/reader/event_record.h"
#include "libformat/reader/jvm.h"
#include "libformat/reader/record.h"
#include "libformat/reader/record_skipper.h"
#include "libformat/reader/types/metadata.h"
#include "libformat/reader/walk_notes.h"

namespace jfr::reader {

class DamageLog;

// Consecutive records of a chunk.
struct RecordRange {
  RecordRange(Bytes records) : bytes(records) {}
  // For a range whose bounds are only guessed to lie between records. A fault in it throws, and is not logged
  // as damage.
  static RecordRange on_trial(Bytes records) {
    RecordRange range(records);
    range.is_on_trial = true;
    return range;
  }

  Bytes bytes;
  bool is_on_trial = false;
};

// A chunk with its own types and constants. The const members may be called from many threads.
// Damage never ends a walk: it goes to the log, and the walk goes on where it can.
class Chunk {
 public:
  // `index` is the chunk's place in the whole input. The log and the pool must outlive the chunk.
  Chunk(RawChunk raw, std::shared_ptr<const Metadata> metadata, size_t index, Run run, DamageLog& damage,
        TaskPool& tasks);

  const ChunkHeader& header() const { return raw_.header; }
  Bytes bytes() const { return raw_.bytes; }
  const Origin& origin() const { return *raw_.origin; }
  size_t index() const { return index_; }
  const Run& run() const { return run_; }
  const Clock& clock() const { return run_.clock; }
  const Jvm& jvm() const { return *run_.jvm; }

  const Metadata& metadata() const { return *metadata_; }
  // The same pointer for consecutive chunks with the same types, so it can key a cache of plans.
  const std::shared_ptr<const Metadata>& shared_metadata() const { return metadata_; }

  // In the order of the chain, which is from the last written to the first.
  const std::vector<Checkpoint>& checkpoints() const;
  size_t checkpoint_bytes() const;
  // Indexed at the first call.
  const ConstantPools& pools() const {
    return pools_.get([this] { return ConstantPools(*this); });
  }

  // For dividing the work on this chunk.
  TaskPool& tasks() const { return tasks_; }

  // Over some of this chunk's bytes.
  Cursor cursor(Bytes part) const { return {part, offset_of(part.data())}; }
  uint64_t offset_of(const uint8_t* at) const {
    return raw_.offset + (reinterpret_cast<uintptr_t>(at) - reinterpret_cast<uintptr_t>(raw_.bytes.data()));
  }
  void report_damage(const FormatError& error, std::string_view loss) const;

  // All the records.
  Bytes body() const { return raw_.bytes.subspan(ChunkHeader::kSize); }

  // Calls `visit(const Record&)` in file order. A FormatError from `visit` loses only that record.
  template <class Visit>
  void for_each_record(RecordRange part, Visit&& visit) const {
    walk(
        part, [](const uint8_t* at, const uint8_t* /*end*/) { return at; }, visit);
  }
  // The same, but it passes over the skipper's types, though a few such records still reach `visit`. More
  // types may be added to the skipper during the walk.
  template <class Visit>
  void for_each_record(RecordRange part, const RecordSkipper& skipper, Visit&& visit) const {
    walk(
        part, [&](const uint8_t* at, const uint8_t* end) { return skipper.skip(at, end); }, visit);
  }
  // For a visitor that takes its record as `Record&`, to handle a row of short events of one type in a tight
  // loop. Calls `take(Bytes payload)` for each such event that directly follows, until it returns false. It
  // must not throw. Extends the record over those that were taken, so that the walk goes on after them, and
  // counts them.
  template <class Take>
  size_t take_alike(Record& record, const RecordRange& part, const Take& take) const;
  RecordSkipper skipper_for(const TypeSet& wanted) const;
  // Has the skipper pass over the events of a type, unless every walk must take note of them.
  void skip(const Type& type, RecordSkipper& skipper) const {
    if (type.id > kCheckpointTypeId && is_ordinary(type.id)) skipper.add(type.id);
  }

  // Calls `visit(const EventRecord&)` for each event of the wanted types that the user's selection accepts.
  template <class Visit>
  void for_each_event(const TypeSet& wanted, RecordRange part, Visit&& visit) const {
    for_each_event_ignoring_selection(wanted, part, [&](const EventRecord& event) {
      if (selects(event)) visit(event);
    });
  }
  template <class Visit>
  void for_each_event(const TypeSet& wanted, Visit&& visit) const {
    for_each_event(wanted, body(), visit);
  }
  template <class Visit>
  void for_each_event_ignoring_selection(const TypeSet& wanted, RecordRange part, Visit&& visit) const {
    for_each_record_of(wanted, part,
                       [&](const Record& record, const Type& type) { visit(event_in(record, type)); });
  }
  // The same, but it calls `visit(Record&, const Type&)`, which may use take_alike().
  template <class Visit>
  void for_each_record_of(const TypeSet& wanted, RecordRange part, Visit&& visit) const {
    if (wanted.empty()) return;
    const Metadata& types = *metadata_;
    for_each_record(part, skipper_for(wanted), [&](Record& record) {
      const Type* type = types.find(record.type_id);
      if (type != nullptr && wanted.contains(*type) && record.type_id > kCheckpointTypeId)
        visit(record, *type);
    });
  }

  // The events of the types that were given to watch(), whatever the selection. Of each earlier walk that met
  // no fault, it reads only from the first such event to the last. Call it only after watch().
  template <class Visit>
  void for_each_watched_event(Visit&& visit) const {
    for (const Bytes stretch : walk_notes_.stretches_in(body()))
      for_each_event_ignoring_selection(*watched_, stretch, visit);
  }

  EventRecord event_in(const Record& record, const Type& type) const {
    return {this, &type, record.begin, cursor({record.payload, record.end})};
  }
  // The event that an earlier walk found at `begin`.
  EventRecord event_at(const uint8_t* begin) const;
  // In file order, whatever the selection. Throws FormatError if a broken record comes before it.
  std::optional<EventRecord> first_event(const Type& type) const;
  bool selects(const EventRecord& event) const { return selector_ == nullptr || selector_->accepts(event); }
  bool has_selector() const { return selector_ != nullptr; }
  // --from and --to. An event may lie outside the time of its chunk's header, so clip durations to this.
  Period selected_range() const { return selector_ != nullptr ? selector_->period() : Period(); }
  // The part of the header's time that lies in that range. If none does, an empty period at the nearer end of
  // the range.
  Period selected_period() const;
  // Whether an event lies at least partly in `range`.
  bool overlaps(const EventRecord& event, const Period& range) const {
    const EventTicks ticks = event.ticks();
    const int64_t start = clock().instant(ticks.start);
    return range.overlaps(start, ticks.duration > 0 ? clock().instant(ticks.end()) : start);
  }

  // Whether a walk has met a jdk.DataLoss or a record of an undeclared type. A walk that started at a wrongly
  // guessed place may set it falsely.
  bool may_lack_events() const { return may_lack_events_.load(std::memory_order_relaxed); }

  // What the user has said is their own code. See OwnCode.
  std::span<const std::string> own_code_globs() const { return own_code_globs_; }

  // Call these before the chunk is shared.
  void watch(std::shared_ptr<const TypeSet> types);
  void set_own_code_globs(std::span<const std::string> globs) { own_code_globs_ = globs; }
  void set_selector(std::unique_ptr<const EventSelector> selector) { selector_ = std::move(selector); }
  ConstantPools& editable_pools() {
    return pools_.get([this] { return ConstantPools(*this); });
  }

 private:
  template <class Skip, class Visit>
  void walk(RecordRange part, const Skip& skip, Visit& visit) const;
  Record record_at(const uint8_t* at, const uint8_t* end) const;
  bool is_ordinary(uint64_t id) const { return id < is_ordinary_id_.size() && is_ordinary_id_[id] != 0; }
  // Extends `watched` to the record if it is a watched event.
  [[gnu::cold]] void note_record(uint64_t id, Bytes record, Bytes& watched) const;
  // Reports a fault at the record `at`, and returns where the walk goes on.
  const uint8_t* recover(const FormatError& error, const uint8_t* at, const uint8_t* end, int& faults) const;
  std::vector<Checkpoint> follow_chain() const;
  std::vector<Checkpoint> search_for_checkpoints() const;

  RawChunk raw_;
  std::shared_ptr<const Metadata> metadata_;
  size_t index_;
  Run run_;
  DamageLog& damage_;
  TaskPool& tasks_;
  std::unique_ptr<const EventSelector> selector_;
  std::span<const std::string> own_code_globs_;
  std::vector<uint8_t> is_ordinary_id_;  // Records with other ids go through note_record().
  std::shared_ptr<const TypeSet> watched_;
  mutable WalkNotes walk_notes_;
  mutable std::atomic<bool> may_lack_events_ = false;
  mutable Once<std::vector<Checkpoint>> checkpoints_;
  mutable Once<ConstantPools> pools_;
};

using ChunkPtr = std::shared_ptr<const Chunk>;

inline bool tells_of_lost_events(const Type& type) { return type.is_jdk_event("DataLoss"); }

// The metadata record that the header names, from its count of strings on. Throws FormatError.
Cursor find_metadata(const RawChunk& raw);

[[gnu::always_inline]] inline Record Chunk::record_at(const uint8_t* at, const uint8_t* end) const {
  // Nearly every record has a size of one byte, or of four where the writer pads, and an id of one or two.
  const auto left = static_cast<size_t>(end - at);
  if (left >= 8) [[likely]] {
    size_t size = *at;
    const uint8_t* id = at + 1;
    if (size >= 0x80) [[unlikely]] {
      const uint64_t word = load_little_endian(at);
      size = (word & 0x80808080) == 0x808080 ? join_varint_bytes(word & 0xFFFFFFFF) : 0;
      id = at + 4;
    }
    const size_t is_long = id[0] >> 7;
    const size_t high = id[1] * is_long;
    const uint8_t* const payload = id + 1 + is_long;
    if (high < 0x80 && size <= left && payload <= at + size) [[likely]] {
      return {(id[0] & 0x7FU) | high << 7, at, payload, at + size};
    }
  }
  return read_record(cursor({at, end}));
}

template <class Take>
[[gnu::always_inline]] inline size_t Chunk::take_alike(Record& record, const RecordRange& part,
                                                       const Take& take) const {
  const ptrdiff_t head = record.payload - record.begin;  // A size of one byte, and an id of one or two.
  if (record.begin[0] > INT8_MAX || head > 3 || !is_ordinary(record.type_id)) return 0;
  const uint8_t* const id = record.begin + 1;
  const uint8_t* const end = part.bytes.data() + part.bytes.size();
  const uint8_t* at = record.end;
  size_t count = 0;
  for (; end - at > INT8_MAX && static_cast<int8_t>(at[0]) >= head && at[1] == id[0] &&
         at[head - 1] == id[head - 2] && take(Bytes(at + head, at + at[0]));
       at += at[0], ++count) {
    __builtin_prefetch(at + kRecordPrefetchDistance);
  }
  record.end = at;
  return count;
}

template <class Skip, class Visit>
void Chunk::walk(RecordRange part, const Skip& skip, Visit& visit) const {
  const uint8_t* at = part.bytes.data();
  const uint8_t* const end = at + part.bytes.size();
  const std::span<const uint8_t> is_ordinary = is_ordinary_id_;
  Bytes watched;
  int faults = 0;
  while (at != end) {
    try {
      while (at != end) {
        at = skip(at, end);
        __builtin_prefetch(at + kRecordPrefetchDistance);
        Record record = record_at(at, end);
        if (record.type_id >= is_ordinary.size() || is_ordinary[record.type_id] == 0) [[unlikely]] {
          note_record(record.type_id, record.bytes(), watched);
        }
        visit(record);
        at = record.end;
      }
    } catch (const FormatError& error) {
      if (part.is_on_trial) throw;
      at = recover(error, at, end, faults);
    }
  }
  if (watched_ != nullptr && faults == 0) walk_notes_.add(part.bytes, watched);
}

}  // namespace jfr::reader

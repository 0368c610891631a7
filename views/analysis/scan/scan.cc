#include "views/analysis/scan/scan.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <deque>

#include "libformat/base/files/file.h"
#include "libformat/base/os/mapping.h"
#include "libformat/model/first_samples.h"
#include "libformat/reader/chunk_parts.h"

namespace jfr::analysis {
namespace {

// The least size of a part, in bytes of events. A chunk that is mostly constants has much work for each
// event, so it is cut finer. The size must not depend on the number of threads, or floating-point sums would
// too.
size_t least_part_of(const reader::Chunk& chunk) {
  constexpr size_t kUsualPart = size_t{3} << 20;
  constexpr size_t kSmallestPart = size_t{128} << 10;
  constexpr size_t kMostFineParts = 32;
  const size_t size = chunk.body().size();
  const size_t event_bytes = size - std::min(size, chunk.checkpoint_bytes());
  const size_t parts = std::clamp<size_t>(size / kUsualPart, 1, kMostFineParts);
  return std::clamp<size_t>(event_bytes / parts, kSmallestPart, kUsualPart);
}

struct WalkedPart {
  PartReaders readers;  // By consumer.
  model::FirstSamples first_samples;
};

class PartWalk final : Bindings, EventCounts {
 public:
  explicit PartWalk(const reader::Chunk& chunk) : chunk_(chunk), range_(chunk.selected_range()) {
    constexpr uint64_t kMostDirectIds = 8192;
    for (const reader::Type& type : chunk.metadata().types()) {
      if (type.id < kMostDirectIds) direct_ids_ = std::max<size_t>(direct_ids_, type.id + 1);
    }
    lanes_.resize(direct_ids_ + chunk.metadata().types().size());
  }

  // Where a reader wants their true weights, each thread's first allocation sample is held back.
  WalkedPart walk(const std::vector<Consumer*>& consumers, reader::RecordRange part) {
    PartReaders readers = begin(consumers);
    if (is_wanted_) walk_records(part);
    for (TimeBatch& batch : batches_) batch.deliver();
    for (const auto& reader : readers) reader->end(*this);
    return {std::move(readers), std::move(first_samples_)};
  }

  // Adds what the selected samples weigh from before the recording to `bytes_before`.
  PartReaders deliver_held(const std::vector<Consumer*>& consumers,
                           std::vector<model::FirstSamples::Held> samples, WideNanos& bytes_before) {
    std::ranges::sort(samples, {}, &model::FirstSamples::Held::event);
    PartReaders readers = begin(consumers);
    for (const model::FirstSamples::Held& held : samples) {
      try {
        const reader::EventRecord event = chunk_.event_at(held.event);
        deliver(lanes_[place_of(*event.type)], event, held.bytes_before);
        if (held.bytes_before > 0 && chunk_.selects(event)) bytes_before += held.bytes_before;
      } catch (const FormatError& error) {
        chunk_.report_damage(error, "an allocation sample is left out");
      }
    }
    for (const auto& reader : readers) reader->end(*this);
    return readers;
  }

 private:
  struct Delivery {
    PartReader* reader;
    size_t tag;
    Reach reach;
    const Delivery* next;
  };
  struct TimeBatch {
    void deliver() {
      for (const Delivery* to = first; to != nullptr; to = to->next)
        to->reader->read_times({events.data(), size}, to->tag);
      size = 0;
    }

    const Delivery* first = nullptr;
    size_t size = 0;
    std::array<TimedEvent, 128> events;
  };
  struct Lane {
    uint64_t records = 0;
    const reader::Type* type = nullptr;  // Set if its events must be looked at.
    const Delivery* first = nullptr;
    TimeBatch* batch = nullptr;
    uint64_t selected = 0;
    bool is_counted = false;
    enum class Role : uint8_t { kPlain, kHeavySamples, kHistory } role = Role::kPlain;
  };

  PartReaders begin(const std::vector<Consumer*>& consumers) {
    PartReaders readers;
    for (const Consumer* consumer : consumers) {
      const size_t first = deliveries_.size();
      readers.push_back(consumer->begin_part(chunk_, *this));
      for (size_t i = first; i < deliveries_.size(); ++i) deliveries_[i].reader = readers.back().get();
    }
    return readers;
  }

  size_t place_of(const reader::Type& type) const {
    return type.id < direct_ids_ ? type.id : direct_ids_ + type.index;
  }

  void bind(const reader::Type& type, size_t tag, Reach reach) override {
    if (type.id <= reader::kCheckpointTypeId) return;
    Lane& lane = lanes_[place_of(type)];
    lane.type = &type;
    lane.first = &deliveries_.emplace_back(Delivery{nullptr, tag, reach, lane.first});
    is_wanted_ = true;
    if (reach != Reach::kWeighed || !model::has_heavy_first_samples(type, chunk_.metadata())) return;
    lane.role = Lane::Role::kHeavySamples;
    for (const reader::Type& other : chunk_.metadata().types()) {
      if (!model::FirstSamples::tells_history(other) || other.id <= reader::kCheckpointTypeId) continue;
      lanes_[place_of(other)].type = &other;
      lanes_[place_of(other)].role = Lane::Role::kHistory;
    }
  }

  void bind_times(const reader::Type& type, size_t tag) override {
    if (type.id <= reader::kCheckpointTypeId) return;
    Lane& lane = lanes_[place_of(type)];
    lane.type = &type;
    if (lane.batch == nullptr) lane.batch = &batches_.emplace_back();
    lane.batch->first =
        &deliveries_.emplace_back(Delivery{nullptr, tag, Reach::kSelected, lane.batch->first});
    is_wanted_ = true;
  }

  void count(const reader::Type& type) override {
    if (chunk_.has_selector() && type.id > reader::kCheckpointTypeId) lanes_[place_of(type)].type = &type;
    lanes_[place_of(type)].is_counted = is_wanted_ = true;
    ++counted_types_;
  }

  void release(const reader::Type& type) override {
    const Lane& lane = lanes_[place_of(type)];
    if (skipper_ && lane.first != nullptr && lane.first->next == nullptr && lane.batch == nullptr &&
        !lane.is_counted)
      chunk_.skip(type, *skipper_);
  }

  uint64_t selected(const reader::Type& type) const override {
    const Lane& lane = lanes_[place_of(type)];
    return lane.type != nullptr ? lane.selected : type.id > reader::kCheckpointTypeId ? lane.records : 0;
  }

  void walk_records(reader::RecordRange part) {
    const auto visit = [this, lanes = lanes_.data(), direct_ids = direct_ids_](const reader::Record& record) {
      Lane* lane = record.type_id < direct_ids ? &lanes[record.type_id] : find_lane(record.type_id);
      if (lane == nullptr) return;
      ++lane->records;
      if (lane->type != nullptr) take(*lane, record.begin, record.payload, record.end);
    };
    // Trying to skip a record is wasted if nearly all types are counted.
    if (2 * counted_types_ > chunk_.metadata().types().size()) return chunk_.for_each_record(part, visit);
    skipper_.emplace();
    for (const reader::Type& type : chunk_.metadata().types()) {
      if (const Lane& lane = lanes_[place_of(type)]; lane.type == nullptr && !lane.is_counted)
        chunk_.skip(type, *skipper_);
    }
    chunk_.for_each_record(part, *skipper_, visit);
  }

  [[gnu::noinline]] Lane* find_lane(uint64_t id) {
    const reader::Type* type = chunk_.metadata().find(id);
    return type == nullptr ? nullptr : &lanes_[place_of(*type)];
  }

  // Takes the record as three pointers, so that the walk can keep them in registers.
  [[gnu::noinline]] void take(Lane& lane, const uint8_t* begin, const uint8_t* payload, const uint8_t* end) {
    reader::EventRecord event{&chunk_, lane.type, begin, chunk_.cursor({payload, end})};
    if (lane.role == Lane::Role::kHistory) [[unlikely]] {
      first_samples_.read_history(event);
    } else if (lane.role == Lane::Role::kHeavySamples) {
      const uint8_t* later = first_samples_.offer(event);
      if (later == nullptr) return;
      if (later != begin) event = chunk_.event_at(later);
    }
    deliver(lane, event, 0);
  }

  [[gnu::always_inline]] void deliver(Lane& lane, const reader::EventRecord& event, int64_t bytes_before) {
    const bool is_selected = chunk_.selects(event);
    for (const Delivery* to = lane.first; to != nullptr; to = to->next) {
      if (!is_selected && !reaches(to->reach, event)) continue;
      if (bytes_before > 0) {
        to->reader->read_first_sample(event, to->tag, bytes_before);
      } else {
        to->reader->read(event, to->tag);
      }
    }
    lane.selected += is_selected ? 1 : 0;
    if (TimeBatch* batch = lane.batch; batch != nullptr && is_selected) {
      const reader::EventTicks ticks = event.ticks();
      batch->events[batch->size++] = {ticks, event.begin};
      if (batch->size == batch->events.size()) batch->deliver();
    }
  }

  bool reaches(Reach reach, const reader::EventRecord& event) const {
    if (reach != Reach::kInRange) return reach == Reach::kAll;
    return chunk_.overlaps(event, range_);
  }

  const reader::Chunk& chunk_;
  Period range_;
  size_t direct_ids_ = 0;  // Smaller ids index the lanes. Other types follow, by their index.
  std::vector<Lane> lanes_;
  std::deque<Delivery> deliveries_;
  std::deque<TimeBatch> batches_;
  bool is_wanted_ = false;
  size_t counted_types_ = 0;
  std::optional<reader::RecordSkipper> skipper_;  // It is large, so only a walk that skips makes it.
  model::FirstSamples first_samples_;
};

// The readers of a chunk: for each consumer, one for each part.
class ChunkReaders {
 public:
  explicit ChunkReaders(const std::vector<Consumer*>& consumers)
      : consumers_(&consumers), by_consumer_(consumers.size()) {}

  void add_part(PartReaders readers) {
    for (size_t i = 0; i < readers.size(); ++i) by_consumer_[i].push_back(std::move(readers[i]));
  }
  void end(const reader::Chunk& chunk) {
    for (size_t i = 0; i < by_consumer_.size(); ++i) (*consumers_)[i]->end_chunk(chunk, by_consumer_[i]);
  }
  void merge() {
    for (size_t i = 0; i < by_consumer_.size(); ++i) {
      for (auto& part : by_consumer_[i]) (*consumers_)[i]->merge(*std::exchange(part, {}));
    }
  }

 private:
  const std::vector<Consumer*>* consumers_;
  std::vector<PartReaders> by_consumer_;
};

struct ScannedChunk {
  ChunkReaders readers;
  RecordedTime time;
  reader::Origin origin;
  size_t jvm;
  size_t run;
  Period period;  // By the header.
  std::vector<uint64_t> threads_without_past;
  // These are first samples unless their threads have a sample in an earlier chunk, which is known only at
  // the merge. `chunk` is kept until then.
  std::vector<model::FirstSamples::Held> doubtful;
  reader::ChunkPtr chunk;
  WideNanos bytes_before_recording = 0;
};

ScannedChunk scan_chunk(const reader::ChunkPtr& chunk, const std::vector<Consumer*>& consumers) {
  ScannedChunk scanned{ChunkReaders(consumers), RecordedTime(*chunk),
                       chunk->origin(),         chunk->jvm().index(),
                       chunk->run().index,      {chunk->header().start_nanos, chunk->header().end_nanos()}};
  model::FirstSamples first_samples;
  const auto walk = [&](reader::RecordRange part) { return PartWalk(*chunk).walk(consumers, part); };
  for (WalkedPart& part : reader::scan_in_parts(*chunk, least_part_of(*chunk), walk)) {
    scanned.readers.add_part(std::move(part.readers));
    first_samples.add(std::move(part.first_samples));
  }
  const bool may_have_earlier_chunk = chunk->run().chunks > 1 || !chunk->run().is_first_of_jvm;
  std::vector<model::FirstSamples::Held> settled;
  for (const model::FirstSamples::Held& held : first_samples.settle(*chunk))
    (held.bytes_before > 0 && may_have_earlier_chunk ? scanned.doubtful : settled).push_back(held);
  scanned.threads_without_past.assign(first_samples.started_threads().begin(),
                                      first_samples.started_threads().end());
  for (const model::FirstSamples::Held& held : settled) {
    if (!held.is_virtual) scanned.threads_without_past.push_back(held.thread);
  }
  if (!settled.empty())
    scanned.readers.add_part(
        PartWalk(*chunk).deliver_held(consumers, std::move(settled), scanned.bytes_before_recording));
  scanned.readers.end(*chunk);
  if (!scanned.doubtful.empty()) {
    scanned.chunk = chunk;
    Mapping::evict(chunk->bytes());  // Several chunks may wait, for the sake of a few events.
  }
  return scanned;
}

void settle_doubts(ScannedChunk& scanned, model::ThreadsWithoutPast& known,
                   const std::vector<Consumer*>& consumers) {
  known.enter_chunk(scanned.run, scanned.period);
  for (model::FirstSamples::Held& held : scanned.doubtful) {
    if (!known.add(held.thread)) held.bytes_before = 0;
  }
  for (const uint64_t thread : scanned.threads_without_past) known.add(thread);
  if (scanned.doubtful.empty()) return;
  ChunkReaders readers(consumers);
  readers.add_part(PartWalk(*scanned.chunk)
                       .deliver_held(consumers, std::move(scanned.doubtful), scanned.bytes_before_recording));
  readers.end(*scanned.chunk);
  readers.merge();
}

}  // namespace

Coverage scan(input::Input& input, const std::vector<Consumer*>& consumers) {
  Coverage coverage;
  std::optional<size_t> last_file;
  std::map<size_t, model::ThreadsWithoutPast> known_threads;  // By JVM.
  input.for_each_chunk([&](const reader::ChunkPtr& chunk) { return scan_chunk(chunk, consumers); },
                       [&](ScannedChunk scanned) {
                         coverage.time.add(scanned.time);
                         if (std::exchange(last_file, scanned.origin.index) != scanned.origin.index)
                           coverage.files.push_back(std::move(scanned.origin.name));
                         scanned.readers.merge();
                         settle_doubts(scanned, known_threads[scanned.jvm], consumers);
                         coverage.bytes_before_recording =
                             saturate_nanos(coverage.bytes_before_recording + scanned.bytes_before_recording);
                       },
                       input::LastMerges::kOnAnyThread);
  return coverage;
}

std::string describe_files(const std::vector<std::string>& files) {
  if (files.empty()) return "the selected time";
  // The member in ARCHIVE(MEMBER) may have folders of its own.
  const std::string_view name = files[0];
  size_t members = name.size();
  for (int depth = 0; members > 0 && (depth > 0 || name[members - 1] == ')');) {
    const char letter = name[--members];
    depth += letter == ')' ? 1 : letter == '(' ? -1 : 0;
  }
  if (members == 0) members = name.size();
  const std::string first = fmt::format("{}{}", file_name_in(name.substr(0, members)), name.substr(members));
  const size_t more = files.size() - 1;
  return more == 0 ? first : fmt::format("{} and {} more file{}", first, more, more == 1 ? "" : "s");
}

}  // namespace jfr::analysis

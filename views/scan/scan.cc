#include "views/scan/scan.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "libformat/reader/chunk_parts.h"

namespace jfr {
namespace {

// A query looks up names for each part, so parts grow with the constants. Their size must not depend on the
// number of threads, or sums of floating-point numbers would.
size_t least_part_of(const Chunk& chunk) { return std::max(size_t{3} << 20, 4 * chunk.checkpoint_bytes()); }

class PartWalk final : Bindings, EventCounts {
 public:
  explicit PartWalk(const Chunk& chunk) : chunk_(chunk), range_(chunk.selected_range()) {
    constexpr uint64_t kMostDirectIds = 8192;
    for (const Type& type : chunk.metadata().types()) {
      if (type.id < kMostDirectIds) direct_ids_ = std::max<size_t>(direct_ids_, type.id + 1);
    }
    lanes_.resize(direct_ids_ + chunk.metadata().types().size());
  }

  PartReaders run(const std::vector<Consumer*>& consumers, RecordRange part) {
    PartReaders readers;
    for (const Consumer* consumer : consumers) {
      const size_t first = deliveries_.size();
      readers.push_back(consumer->begin_part(chunk_, *this));
      for (size_t i = first; i < deliveries_.size(); ++i) deliveries_[i].reader = readers.back().get();
    }
    if (is_wanted_) walk(part);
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
  struct Lane {
    uint64_t records = 0;
    const Type* type = nullptr;  // Set if its events must be looked at.
    const Delivery* first = nullptr;
    uint64_t selected = 0;
  };

  size_t place_of(const Type& type) const {
    return type.id < direct_ids_ ? type.id : direct_ids_ + type.index;
  }

  void bind(const Type& type, size_t tag, Reach reach) override {
    if (type.id <= kCheckpointTypeId) return;
    Lane& lane = lanes_[place_of(type)];
    lane.type = &type;
    lane.first = &deliveries_.emplace_back(Delivery{nullptr, tag, reach, lane.first});
    is_wanted_ = true;
  }

  void count(const Type& type) override {
    if (chunk_.has_selector() && type.id > kCheckpointTypeId) lanes_[place_of(type)].type = &type;
    is_wanted_ = true;
  }

  uint64_t selected(const Type& type) const override {
    const Lane& lane = lanes_[place_of(type)];
    return lane.type != nullptr ? lane.selected : type.id > kCheckpointTypeId ? lane.records : 0;
  }

  void walk(RecordRange part) {
    chunk_.for_each_record(
        part, [this, lanes = lanes_.data(), direct_ids = direct_ids_](const Record& record) {
          Lane* lane = record.type_id < direct_ids ? &lanes[record.type_id] : find_lane(record.type_id);
          if (lane == nullptr) return;
          ++lane->records;
          if (lane->type != nullptr) deliver(*lane, record.begin, record.payload, record.end);
        });
  }

  [[gnu::noinline]] Lane* find_lane(uint64_t id) {
    const Type* type = chunk_.metadata().find(id);
    return type == nullptr ? nullptr : &lanes_[place_of(*type)];
  }

  // The record comes in pieces, so that the walk can keep it in registers.
  [[gnu::noinline]] void deliver(Lane& lane, const uint8_t* begin, const uint8_t* payload,
                                 const uint8_t* end) {
    const EventRecord event{&chunk_, lane.type, begin, chunk_.cursor({payload, end})};
    const bool is_selected = chunk_.selects(event);
    for (const Delivery* to = lane.first; to != nullptr; to = to->next) {
      if (is_selected || reaches(to->reach, event)) to->reader->read(event, to->tag);
    }
    lane.selected += is_selected ? 1 : 0;
  }

  bool reaches(Reach reach, const EventRecord& event) const {
    if (reach != Reach::kInRange) return reach == Reach::kAll;
    return chunk_.overlaps(event, range_);
  }

  const Chunk& chunk_;
  Period range_;
  size_t direct_ids_ = 0;  // Smaller ids index the lanes. Other types follow, by their index.
  std::vector<Lane> lanes_;
  std::deque<Delivery> deliveries_;
  bool is_wanted_ = false;
};

struct ScannedChunk {
  std::vector<PartReaders> by_consumer;
  RecordedTime time;
  Origin origin;
};

ScannedChunk scan_chunk(const Chunk& chunk, const std::vector<Consumer*>& consumers) {
  std::vector<PartReaders> by_part = scan_in_parts(
      chunk, least_part_of(chunk), [&](RecordRange part) { return PartWalk(chunk).run(consumers, part); });
  ScannedChunk scanned{std::vector<PartReaders>(consumers.size()), RecordedTime(chunk), chunk.origin()};
  for (size_t i = 0; i < consumers.size(); ++i) {
    for (PartReaders& readers : by_part) scanned.by_consumer[i].push_back(std::move(readers[i]));
    consumers[i]->end_chunk(chunk, scanned.by_consumer[i]);
  }
  return scanned;
}

}  // namespace

Coverage scan(Input& input, const std::vector<Consumer*>& consumers) {
  Coverage coverage;
  std::optional<size_t> last_file;
  input.for_each_chunk([&](const ChunkPtr& chunk) { return scan_chunk(*chunk, consumers); },
                       [&](ScannedChunk scanned) {
                         coverage.time.add(scanned.time);
                         if (std::exchange(last_file, scanned.origin.index) != scanned.origin.index)
                           coverage.files.push_back(std::move(scanned.origin.name));
                         for (size_t i = 0; i < consumers.size(); ++i) {
                           for (auto& part : scanned.by_consumer[i])
                             consumers[i]->merge(*std::exchange(part, {}));
                         }
                       });
  return coverage;
}

std::string describe_files(const std::vector<std::string>& files) {
  if (files.empty()) return "the selected time";
  const std::string first = files[0].substr(files[0].rfind('/') + 1);
  const size_t more = files.size() - 1;
  return more == 0 ? first : fmt::format("{} and {} more file{}", first, more, more == 1 ? "" : "s");
}

}  // namespace jfr

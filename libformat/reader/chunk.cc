#include "libformat/reader/chunk.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "libformat/reader/damage_log.h"

namespace jfr::reader {
namespace {

// From an offset that the file gave to the end of the chunk. `source` is the file offset that gave it.
Cursor cursor_from_offset(const RawChunk& raw, uint64_t offset, uint64_t source, std::string_view what) {
  if (offset < ChunkHeader::kSize || offset >= raw.bytes.size()) {
    throw FormatError(source, fmt::format("{} points outside the chunk", what));
  }
  return {raw.bytes.subspan(offset), raw.offset + offset};
}

}  // namespace

Cursor find_metadata(const RawChunk& raw) {
  Cursor cursor =
      cursor_from_offset(raw, raw.header.metadata_offset, raw.offset, "the header's metadata offset");
  const Record record = read_record(cursor);
  if (record.type_id != kMetadataTypeId)
    cursor.fail("the header's metadata offset leads to another kind of record");
  cursor = cursor.slice(record.size());
  cursor.skip_varints(5);  // Size, type id, start, duration and metadata id.
  return cursor;
}

Chunk::Chunk(RawChunk raw, std::shared_ptr<const Metadata> metadata, size_t index, Run run, DamageLog& damage,
             TaskPool& tasks)
    : raw_(std::move(raw)),
      metadata_(std::move(metadata)),
      index_(index),
      run_(std::move(run)),
      damage_(damage),
      tasks_(tasks),
      is_ordinary_id_(kCheckpointTypeId + 1, 1) {
  constexpr uint64_t kMostIds = uint64_t{1} << 18;
  for (const Type& type : metadata_->types()) {
    if (!type.is_event || type.id >= kMostIds || tells_of_lost_events(type)) continue;
    if (type.id >= is_ordinary_id_.size()) is_ordinary_id_.resize(type.id + 1);
    is_ordinary_id_[type.id] = 1;
  }
}

void Chunk::watch(std::shared_ptr<const TypeSet> types) {
  watched_ = std::move(types);
  for (const Type& type : metadata_->types()) {
    if (watched_->contains(type) && is_ordinary(type.id)) is_ordinary_id_[type.id] = 0;
  }
}

RecordSkipper Chunk::skipper_for(const TypeSet& wanted) const {
  RecordSkipper skipper;
  for (const Type& type : metadata_->types()) {
    if (!wanted.contains(type)) skip(type, skipper);
  }
  return skipper;
}

void Chunk::note_record(uint64_t id, Bytes record, Bytes& watched) const {
  const Type* type = metadata_->find(id);
  if (type == nullptr || !type->is_event || tells_of_lost_events(*type)) {
    if (!may_lack_events()) may_lack_events_.store(true, std::memory_order_relaxed);
  }
  if (type != nullptr && watched_ != nullptr && watched_->contains(*type))
    watched = {watched.empty() ? record.data() : watched.data(), record.data() + record.size()};
}

void Chunk::report_damage(const FormatError& error, std::string_view loss) const {
  damage_.add(*raw_.origin, error, loss);
}

const std::vector<Checkpoint>& Chunk::checkpoints() const {
  return checkpoints_.get([this] {
    try {
      return follow_chain();
    } catch (const FormatError& error) {
      report_damage(error, "the chunk was searched for its constants, and some may be missing");
      return search_for_checkpoints();
    }
  });
}

std::vector<Checkpoint> Chunk::follow_chain() const {
  std::vector<Checkpoint> chain;
  if (header().checkpoint_offset == 0) {
    if (search_for_checkpoints().empty()) return chain;
    throw FormatError(raw_.offset, "the header names none of the chunk's checkpoints");
  }
  // Checkpoints do not overlap, so a chain with more bytes than the chunk has a loop.
  size_t bytes_left = bytes().size();
  uint64_t source = raw_.offset;
  for (uint64_t offset = header().checkpoint_offset;;) {
    const Cursor at = cursor_from_offset(raw_, offset, source, "the chain of checkpoints");
    const Checkpoint& checkpoint = chain.emplace_back(read_checkpoint(at));
    // Floyd's cycle detection finds a loop much sooner: the latest checkpoint comes to equal the middle one.
    const bool has_recurred =
        chain.size() > 1 && chain[(chain.size() - 1) / 2].record.begin == checkpoint.record.begin;
    if (has_recurred || checkpoint.record.size() > bytes_left)
      at.fail("the chain of checkpoints goes round in a loop");
    if (checkpoint.delta == 0) return chain;
    bytes_left -= checkpoint.record.size();
    offset += static_cast<uint64_t>(checkpoint.delta);
    source = at.offset();
  }
}

std::vector<Checkpoint> Chunk::search_for_checkpoints() const {
  std::vector<Checkpoint> found;
  try {
    for (Cursor rest = cursor(body()); rest.remaining() > 0;) {
      const Record record = read_record(rest);
      if (record.type_id == kCheckpointTypeId) found.push_back(read_checkpoint(rest));
      rest.take(record.size());
    }
  } catch (const FormatError&) {
    // The checkpoints after the broken record may still be reached from the header.
    std::vector<Checkpoint> later;
    try {
      const uint8_t* searched = found.empty() ? bytes().data() : found.back().record.end;
      for (uint64_t offset = header().checkpoint_offset;;) {
        const Checkpoint next = read_checkpoint(cursor_from_offset(raw_, offset, 0, ""));
        if (next.record.begin < searched || (!later.empty() && next.record.end > later.back().record.begin))
          break;
        later.push_back(next);
        offset += static_cast<uint64_t>(next.delta);
      }
    } catch (const FormatError&) {
      // The break in the chain was reported already.
    }
    found.insert(found.end(), later.rbegin(), later.rend());
  }
  std::reverse(found.begin(), found.end());
  return found;
}

size_t Chunk::checkpoint_bytes() const {
  size_t size = 0;
  for (const Checkpoint& checkpoint : checkpoints()) size += checkpoint.record.size();
  return size;
}

Period Chunk::selected_period() const {
  const Period range = selected_range();
  const auto clamp = [&](int64_t nanos) { return std::max(range.start, std::min(nanos, range.end)); };
  return {clamp(header().start_nanos), clamp(std::max(header().start_nanos, header().end_nanos()))};
}

std::optional<EventRecord> Chunk::first_event(const Type& type) const {
  const uint8_t* const end = bytes().data() + bytes().size();
  for (const uint8_t* at = body().data(); at != end;) {
    const Record record = record_at(at, end);
    if (record.type_id == type.id) return event_in(record, type);
    at = record.end;
  }
  return std::nullopt;
}

EventRecord Chunk::event_at(const uint8_t* begin) const {
  const Record record = record_at(begin, bytes().data() + bytes().size());
  const Type* type = metadata_->find(record.type_id);
  if (type == nullptr) throw FormatError(offset_of(begin), "the file changed while it was being read");
  return event_in(record, *type);
}

const uint8_t* Chunk::recover(const FormatError& error, const uint8_t* at, const uint8_t* end,
                              int& faults) const {
  if (++faults == limits::kFaultsPerChunk) {
    report_damage(FormatError(offset_of(at), "too many records are unreadable"),
                  fmt::format("the events in the next {} bytes are lost", end - at));
    return end;
  }
  try {
    const Record record = read_record(cursor({at, end}));
    const Type* type = metadata_->find(record.type_id);
    report_damage(error, fmt::format("one {} event is lost", type != nullptr ? type->name : "unknown"));
    return record.end;
  } catch (const FormatError&) {
    // Without a size, the next known start of a record is a checkpoint.
    const uint8_t* resume = end;
    for (const Checkpoint& checkpoint : checkpoints()) {
      if (checkpoint.record.begin > at) resume = std::min(resume, checkpoint.record.begin);
    }
    report_damage(error, fmt::format("the events in the next {} bytes are lost", resume - at));
    return resume;
  }
}

}  // namespace jfr::reader

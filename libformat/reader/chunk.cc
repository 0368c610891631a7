#include "libformat/reader/chunk.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "libformat/reader/damage_log.h"

namespace jfr {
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

Chunk::Chunk(RawChunk raw, std::shared_ptr<const Metadata> metadata, size_t index, const Run& run,
             DamageLog& damage, TaskPool& tasks)
    : raw_(std::move(raw)),
      metadata_(std::move(metadata)),
      index_(index),
      run_(run),
      damage_(damage),
      tasks_(tasks) {}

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
  // Checkpoints do not overlap, so a chain with more bytes than the chunk has gone round.
  size_t bytes_left = bytes().size();
  uint64_t source = raw_.offset;
  for (uint64_t offset = header().checkpoint_offset;;) {
    const Cursor at = cursor_from_offset(raw_, offset, source, "the chain of checkpoints");
    const Checkpoint& checkpoint = chain.emplace_back(read_checkpoint(at));
    // A loop brings back the one halfway along, well before it has used up the bytes.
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
    // What the start of the chain reaches may lie beyond a broken record.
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
  const Period selected = selector_ != nullptr ? selector_->period() : Period();
  const int64_t start = std::max(header().start_nanos, selected.start);
  return {start, std::max(start, std::min(header().end_nanos(), selected.end))};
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

}  // namespace jfr

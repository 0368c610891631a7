// A copied chunk is laid out as: header, events, one checkpoint, metadata.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "libformat/reader/chunk.h"
#include "libformat/writer/rewrite/reachability.h"
#include "libformat/writer/rewrite/splice.h"

namespace jfr::writer {

inline Bytes bytes_of_encoded(std::string_view encoded) {
  return {reinterpret_cast<const uint8_t*>(encoded.data()), encoded.size()};
}

// The least size of a part, for scan_in_parts(). Each part fills tables of its own, some as large as the
// chunk's pools, so a chunk is cut into few parts.
inline size_t least_rewritten_part(const reader::Chunk& chunk) {
  constexpr size_t kMostParts = 32;
  return std::max(size_t{3} << 20, chunk.bytes().size() / kMostParts);
}

// Encoded values by type index and key.
using AddedConstants = std::map<uint32_t, std::map<uint64_t, std::string>>;

// Changes events and constants on their way into the copy of one chunk.
class ValueEditor {
 public:
  virtual ~ValueEditor() = default;

  // The new encoding of the value at the start of `value`, valid until the next call. Nothing if it stays.
  virtual std::optional<Bytes> edit(const reader::Type& type, Bytes value) = 0;
  // Events of these types need not be shown to edit().
  virtual const reader::TypeSet& clean_types() const = 0;
  // The new constants that edited values refer to. They refer to no other constants.
  virtual const AddedConstants& added_constants() const = 0;
};

// The records of a copied chunk, which still point into the original.
struct CopiedChunk {
  reader::ChunkPtr source;
  Splice events;
  Splice checkpoint;
};

// Builds a chunk from some events of another. The copy holds only the events' fields and the constants that
// they refer to, directly or indirectly. Bytes after an event's last field are dropped. Of several constants
// with the same key, only the one that readers use is kept.
class ChunkCopier {
 public:
  // `editor` may be null.
  ChunkCopier(reader::ChunkPtr chunk, ValueEditor* editor);

  // These throw FormatError, and add nothing, if the event cannot be read.
  [[gnu::always_inline]] void keep(const reader::Record& record, const reader::Type& type) {
    const Bytes payload(record.payload, record.end);
    if (editor_ != nullptr && !clean_types_->contains(type) && add_if_edited(type, payload)) return;
    const size_t size = reachability_.visit(type, payload);
    if (size != payload.size()) [[unlikely]] {
      return add_record(type, payload.first(size));
    }
    copy_.events.borrow(record.bytes());
  }
  // After keep(), also keeps those that Chunk::take_alike() gives, if they need no editing. Returns their
  // number.
  [[gnu::always_inline]] size_t keep_alike(reader::Record& record, const reader::Type& type,
                                           const reader::RecordRange& part) {
    if (editor_ != nullptr && !clean_types_->contains(type)) return 0;
    const uint8_t* const first = record.end;
    const size_t count = reachability_.visit_alike(type, record, part);
    if (count > 0) copy_.events.borrow({first, record.end});
    return count;
  }
  void add_event(const reader::Type& type, std::string_view payload);
  // Takes over the events of a copier for a later part of the same chunk.
  void append(const ChunkCopier& later);

  CopiedChunk finish();
  // Complete after finish().
  const Reachability& reachability() const { return reachability_; }

 private:
  bool add_if_edited(const reader::Type& type, Bytes payload);
  void add_record(const reader::Type& type, Bytes payload);
  void visit_constants();
  // Returns the number of entries.
  size_t add_pool_entries(const reader::Type& type, Splice& entries) const;

  CopiedChunk copy_;
  ValueEditor* editor_;
  const reader::TypeSet* clean_types_;  // The editor's.
  Reachability reachability_;
  std::map<reader::Slot, std::string> edited_constants_;
};

// Writes copied chunks one after another, each as a finished chunk.
class ChunkSequence {
 public:
  explicit ChunkSequence(Output& out) : out_(out) {}

  // `types` is the metadata record from its count of strings on.
  void write(const CopiedChunk& copy, Bytes types);

 private:
  uint64_t choose_metadata_id(uint64_t source_id, Bytes types);

  Output& out_;
  std::vector<uint8_t> last_types_;
  uint64_t last_source_id_ = 0;
  std::optional<uint64_t> last_id_;
};

}  // namespace jfr::writer

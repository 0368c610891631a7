#pragma once

#include <cstdint>
#include <vector>

#include "libformat/reader/chunk.h"

namespace jfr::writer {

// Finds the constants that some values of a chunk lead to, directly or through other constants.
class Reachability {
 public:
  explicit Reachability(const reader::Chunk& chunk);

  // Marks the constants named by the value at the start of `bytes`, and returns the size of that value.
  // Throws FormatError if it does not fit.
  size_t visit(const reader::Type& type, Bytes bytes);
  // After visiting an event, also those that Chunk::take_alike() gives. Returns their number.
  size_t visit_alike(const reader::Type& type, reader::Record& record, const reader::RecordRange& part);

  // Takes over the marks of another for the same chunk, before the first next_unvisited().
  void add(const Reachability& other);

  // A marked constant that was not returned before, for the caller to visit. kNoSlot once there is none.
  reader::Slot next_unvisited();

  bool is_reached(reader::Slot slot) const { return reached_[slot] != 0; }

 private:
  // Keys that were marked lately, still encoded. Most keys repeat, and a hit here saves decoding and a
  // lookup.
  struct RecentKeys {
    const reader::Type* type = nullptr;
    std::vector<uint64_t> cells;
    int shift = 0;
  };
  // One step of the walk over a value: skip `varints` numbers, then do `op`.
  struct Step {
    enum class Op : uint8_t { kNothing, kBytes, kKey, kString, kStruct, kKeyArray, kFrames, kArray };
    Op op;
    uint32_t varints = 0;
    uint32_t bytes = 0;
    const reader::Type* type = nullptr;
    RecentKeys* keys = nullptr;
  };
  struct Plan {
    std::vector<Step> steps;
    bool is_made = false;
  };

  const std::vector<Step>& steps_of(const reader::Type& type) {
    return plans_[type.index].is_made ? plans_[type.index].steps : make_plan(type);
  }
  const std::vector<Step>& make_plan(const reader::Type& type);
  Step step_for(const reader::Field& field);
  RecentKeys& recent_keys(const reader::Type& type);

  size_t visit_any(const reader::Type& type, Bytes bytes);
  bool walk_block(std::span<const Step> steps, Bytes value);
  void walk(const reader::Type& type, Cursor& cursor, int depth);
  Cursor after_composite(const Step& step, Cursor cursor, int depth);
  Cursor after_frames(const reader::Type& frame, Cursor cursor);
  void take_key(RecentKeys& keys, Cursor& cursor);
  void mark_encoded(RecentKeys& keys, uint64_t encoded);
  void mark(const reader::Type& type, uint64_t key);
  void require_inside_value(const Cursor& cursor) const;

  const reader::Chunk& chunk_;
  const reader::ConstantPools& pools_;
  std::vector<Plan> plans_;         // By type index.
  std::vector<RecentKeys> recent_;  // By type index.
  std::vector<uint8_t> reached_;    // By slot.
  const uint8_t* value_end_ = nullptr;
  // Constants are visited in the order of their bytes, which avoids cache misses. Only those that are marked
  // after the sweep has passed them wait in a list.
  reader::Slot sweep_ = 0;
  std::vector<reader::Slot> behind_sweep_;
};

}  // namespace jfr::writer

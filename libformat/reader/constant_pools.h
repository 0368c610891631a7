#pragma once

#include <deque>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "libformat/base/cursor.h"
#include "libformat/base/key_map.h"
#include "libformat/base/threads/once.h"
#include "libformat/reader/record.h"
#include "libformat/reader/types/metadata.h"

namespace jfr::reader {

class Chunk;

// Numbers the constants of a chunk densely, across all its pools, so that a cache can be a vector.
using Slot = uint32_t;
inline constexpr Slot kNoSlot = KeyMap::kAbsent;

struct Constant {
  uint64_t key;
  const uint8_t* data;  // The value, still encoded.
  uint32_t size;
  uint32_t type_index;

  Bytes bytes() const { return {data, size}; }
};

// Where each constant of a chunk lies. Making it takes one pass over the checkpoints, on several threads, and
// decodes nothing. A pool's table of keys is built at its first lookup. The const members may be called from
// many threads.
class ConstantPools {
 public:
  // What cannot be indexed, or is over a limit, is reported to the chunk as damage.
  explicit ConstantPools(const Chunk& chunk);

  // kNoSlot if the key has no entry, which is how null is written. Of entries with the same key, it
  // returns the one that the JDK would.
  [[gnu::always_inline]] Slot find(const Type& type, uint64_t key) const {
    Pool* pool = pools_[type.index].get();
    return pool == nullptr ? kNoSlot : pool->keys.get([&] { return map_keys(type); }).find(key);
  }

  const Constant& operator[](Slot slot) const { return constants_[slot]; }
  size_t size() const { return constants_.size(); }

  size_t count(const Type& type) const;
  // Every entry of a type, including the duplicates that find() never returns.
  template <class Visit>
  void for_each(const Type& type, Visit&& visit) const {
    if (pools_[type.index] == nullptr) return;
    for (const Stretch& stretch : pools_[type.index]->stretches) {
      for (Slot slot = stretch.begin; slot != stretch.end; ++slot) visit(slot);
    }
  }

  // Gives a constant another encoded value, for every reader of the chunk.
  void replace(Slot slot, std::string value);
  // As it was recorded, even if it has been replaced.
  Bytes original(Slot slot) const;

 private:
  struct Stretch {
    Slot begin;
    Slot end;
  };
  // HotSpot numbers stack traces and threads in sequence, which a vector can index. Other keys are hashed,
  // such as those of the few stack traces that live on from earlier chunks.
  struct Keys {
    uint64_t least = UINT64_MAX;
    std::vector<Slot> by_place;
    KeyMap by_hash;

    Slot find(uint64_t key) const {
      return key - least < by_place.size() ? by_place[key - least] : by_hash.find(key);
    }
    // Does nothing if the key has a slot.
    void insert(uint64_t key, Slot slot) {
      if (key - least >= by_place.size()) {
        by_hash.insert(key, slot);
      } else if (by_place[key - least] == kNoSlot) {
        by_place[key - least] = slot;
      }
    }
  };
  struct Pool {
    std::vector<Stretch> stretches;
    Once<Keys> keys;
  };

  struct Batch;

  void add(Batch batch, const Chunk& chunk, int& faults);
  void forget(const std::vector<bool>& is_lost);
  Keys map_keys(const Type& type) const;

  std::vector<Constant> constants_;           // In the order of the chain.
  std::vector<std::unique_ptr<Pool>> pools_;  // By type index.
  struct Replacement {
    std::string value;
    Bytes original;
  };
  std::deque<Replacement> replacements_;
  KeyMap replaced_;  // Places in replacements_, by slot.
};

}  // namespace jfr::reader

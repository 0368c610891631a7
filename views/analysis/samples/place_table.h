#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "libformat/base/key_map.h"

namespace jfr::analysis {

// What is known of each line of each method, by FrameReader::place_key(). Every frame of every stack is
// looked up here. So, unlike a KeyMap, it holds the values itself, hashes with one multiplication, and stays
// sparse enough that few keys are displaced.
template <class Place>
class PlaceTable {
 public:
  // A default Place if the key is unknown.
  Place find(uint64_t key) const { return cells_[position_of(key)].place; }

  // The key must not be 0.
  void set(uint64_t key, Place place) {
    Cell& cell = cells_[position_of(key)];
    cell.place = place;
    if (std::exchange(cell.key, key) == key || 4 * ++size_ <= cells_.size()) return;
    const std::vector<Cell> old = std::exchange(cells_, std::vector<Cell>(2 * cells_.size()));
    --shift_;
    for (const Cell& moved : old) {
      if (moved.key != 0) cells_[position_of(moved.key)] = moved;
    }
  }

 private:
  static constexpr int kFirstBits = 8;

  struct Cell {
    uint64_t key = 0;
    Place place;
  };

  size_t position_of(uint64_t key) const {
    size_t at = key * factor_ >> shift_;
    while (cells_[at].key != key && cells_[at].key != 0) at = (at + 1) & (cells_.size() - 1);
    return at;
  }

  std::vector<Cell> cells_ = std::vector<Cell>(size_t{1} << kFirstBits);
  size_t size_ = 0;
  uint64_t shift_ = 64 - kFirstBits;
  uint64_t factor_ = mix_hash(hash_seed()) | 1;
};

}  // namespace jfr::analysis

#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string_view>
#include <vector>

namespace jfr {

// Differs from run to run, so that no file can be made to collide in a hash table.
uint64_t hash_seed();

// Mixes well in both the high and the low bits.
inline uint64_t mix_hash(uint64_t value) {
  __extension__ using Wide = unsigned __int128;
  const Wide product = static_cast<Wide>(value) * 0x9E3779B97F4A7C15;
  return static_cast<uint64_t>(product >> 64) ^ static_cast<uint64_t>(product);
}

// Continues `hash`, which must come from hash_seed().
uint64_t hash_text(uint64_t hash, std::string_view text);

// An open-addressing table from any 64-bit key to an index. It cannot be iterated, since its order is random.
class KeyMap {
 public:
  static constexpr uint32_t kAbsent = UINT32_MAX;

  explicit KeyMap(size_t expected_size = 0) : cells_(std::bit_ceil(std::max<size_t>(2 * expected_size, 4))) {}

  uint32_t find(uint64_t key) const { return cells_[position_of(key)].index; }

  // Returns the key's index, which is `index` if the key was new.
  uint32_t insert(uint64_t key, uint32_t index) {
    Cell& cell = cells_[position_of(key)];
    if (cell.index != kAbsent) return cell.index;
    cell = {key, index};
    if (2 * ++size_ > cells_.size()) grow();
    return index;
  }

  void prefetch(uint64_t key) const { __builtin_prefetch(&cells_[home_of(key)]); }
  size_t size() const { return size_; }

 private:
  struct Cell {
    uint64_t key = 0;
    uint32_t index = kAbsent;
  };

  size_t home_of(uint64_t key) const { return mix_hash(mix_hash(key ^ seed_)) & (cells_.size() - 1); }
  size_t position_of(uint64_t key) const {
    const size_t mask = cells_.size() - 1;
    size_t at = home_of(key);
    while (cells_[at].index != kAbsent && cells_[at].key != key) at = (at + 1) & mask;
    return at;
  }
  void grow();

  std::vector<Cell> cells_;
  size_t size_ = 0;
  uint64_t seed_ = hash_seed();
};

}  // namespace jfr

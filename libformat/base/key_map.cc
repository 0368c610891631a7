#include "libformat/base/key_map.h"

#include <chrono>
#include <cstring>
#include <utility>

namespace jfr {

uint64_t hash_seed() {
  static const uint64_t seed =
      mix_hash(static_cast<uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count()));
  return seed;
}

uint64_t hash_text(uint64_t hash, std::string_view text) {
  for (; text.size() >= sizeof hash; text.remove_prefix(sizeof hash)) {
    uint64_t word = 0;
    std::memcpy(&word, text.data(), sizeof word);
    hash = mix_hash(hash ^ word);
  }
  uint64_t tail = text.size();
  for (const char c : text) tail = tail << 8 | static_cast<uint8_t>(c);
  return mix_hash(hash ^ tail);
}

void KeyMap::grow() {
  const std::vector<Cell> old = std::exchange(cells_, std::vector<Cell>(2 * cells_.size()));
  for (const Cell& cell : old) {
    if (cell.index != kAbsent) cells_[position_of(cell.key)] = cell;
  }
}

}  // namespace jfr

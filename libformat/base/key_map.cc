#include "libformat/base/key_map.h"

#include <chrono>
#include <utility>

namespace jfr {

uint64_t hash_seed() {
  static const uint64_t seed =
      mix_hash(static_cast<uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count()));
  return seed;
}

void KeyMap::grow() {
  const std::vector<Cell> old = std::exchange(cells_, std::vector<Cell>(2 * cells_.size()));
  for (const Cell& cell : old) {
    if (cell.index != kAbsent) cells_[position_of(cell.key)] = cell;
  }
}

}  // namespace jfr

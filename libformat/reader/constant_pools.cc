#include "libformat/reader/constant_pools.h"

#include <fmt/core.h>

#include "libformat/base/limits.h"
#include "libformat/reader/chunk.h"
#include "libformat/types/skip.h"

namespace jfr {

ConstantPools::ConstantPools(const Chunk& chunk) : pools_(chunk.metadata().types().size()) {
  // Room that stays untouched costs nothing, while growing would copy.
  constexpr size_t kUsualConstantSize = 48;
  size_t pool_bytes = 0;
  for (const Checkpoint& checkpoint : chunk.checkpoints()) pool_bytes += checkpoint.record.size();
  constants_.reserve(pool_bytes / kUsualConstantSize);

  int faults = 0;
  for (const Checkpoint& checkpoint : chunk.checkpoints()) {
    try {
      index_checkpoint(chunk.cursor({checkpoint.pools, checkpoint.record.end}), chunk.metadata());
    } catch (const FormatError& error) {
      const bool giving_up = ++faults == limits::kFaultsPerChunk;
      chunk.report_damage(error, giving_up
                                     ? "the chunk's remaining constants are lost and show as N/A"
                                     : "the rest of that checkpoint's constants are lost and show as N/A");
      if (giving_up) break;
    }
  }
}

void ConstantPools::index_checkpoint(Cursor cursor, const Metadata& metadata) {
  for (size_t pools_left = cursor.count(); pools_left > 0; --pools_left) {
    const Cursor pool_start = cursor;
    const uint64_t type_id = cursor.varint();
    const Type* type = metadata.find(type_id);
    size_t entries_left = cursor.count();
    if (entries_left == 0) continue;
    if (type == nullptr) pool_start.fail(fmt::format("a constant pool has the undeclared type {}", type_id));

    std::unique_ptr<Pool>& pool = pools_[type->index];
    if (pool == nullptr) pool = std::make_unique<Pool>();
    const auto first = static_cast<Slot>(constants_.size());
    Stretch& stretch = pool->stretches.emplace_back(Stretch{first, first});
    for (; entries_left > 0; --entries_left, ++stretch.end) {
      const uint64_t key = cursor.varint();
      const uint8_t* value = cursor.position();
      skip_value(*type, cursor);
      constants_.push_back({key, value, static_cast<uint32_t>(cursor.position() - value), type->index});
    }
  }
  if (cursor.remaining() != 0) {
    cursor.fail(
        fmt::format("a checkpoint's constants end {} bytes before the checkpoint does", cursor.remaining()));
  }
}

KeyMap ConstantPools::map_keys(const Pool& pool) const {
  size_t entries = 0;
  for (const Stretch& stretch : pool.stretches) entries += stretch.end - stretch.begin;
  KeyMap keys(entries);
  // The entry that the chain reaches last wins, so go backwards.
  for (auto stretch = pool.stretches.rbegin(); stretch != pool.stretches.rend(); ++stretch) {
    for (Slot slot = stretch->end; slot-- != stretch->begin;) keys.insert(constants_[slot].key, slot);
  }
  return keys;
}

void ConstantPools::replace(Slot slot, std::string value) {
  const std::string& kept = replacements_.emplace_back(std::move(value));
  constants_[slot].data = reinterpret_cast<const uint8_t*>(kept.data());
  constants_[slot].size = static_cast<uint32_t>(kept.size());
}

}  // namespace jfr

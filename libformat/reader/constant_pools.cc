#include "libformat/reader/constant_pools.h"

#include <fmt/core.h>

#include <algorithm>

#include "libformat/base/limits.h"
#include "libformat/reader/chunk.h"
#include "libformat/reader/constant_limits.h"
#include "libformat/reader/types/skip.h"

namespace jfr::reader {
namespace {

// For reserving room. Reserving too much is cheap, as untouched pages take no memory; growing would copy.
constexpr size_t kUsualConstantSize = 48;

}  // namespace

// The constants of consecutive checkpoints, with slots that count from 0.
struct ConstantPools::Batch {
  struct TypedStretch {
    uint32_t type_index;
    Stretch slots;
  };
  struct Fault {
    FormatError error;
    size_t stretches_before;
  };

  Batch(const Chunk& chunk, std::span<const Checkpoint> checkpoints, size_t bytes) {
    constants.reserve(bytes / kUsualConstantSize);
    for (const Checkpoint& checkpoint : checkpoints) {
      try {
        index(chunk.cursor({checkpoint.pools, checkpoint.record.end}), chunk.metadata());
      } catch (const FormatError& error) {
        faults.push_back({error, stretches.size()});
        if (faults.size() == limits::kFaultsPerChunk) break;
      }
    }
  }

  void index(Cursor cursor, const Metadata& metadata) {
    for (size_t pools_left = cursor.count(); pools_left > 0; --pools_left) {
      const Cursor pool_start = cursor;
      const uint64_t type_id = cursor.varint();
      const Type* type = metadata.find(type_id);
      size_t entries_left = cursor.count();
      if (entries_left == 0) continue;
      if (type == nullptr)
        pool_start.fail(fmt::format("a constant pool has the undeclared type {}", type_id));

      const auto first = static_cast<Slot>(constants.size());
      Stretch& stretch = stretches.emplace_back(TypedStretch{type->index, {first, first}}).slots;
      for (; entries_left > 0; --entries_left, ++stretch.end) {
        const uint64_t key = cursor.varint();
        const uint8_t* value = cursor.position();
        skip_value(*type, cursor);
        constants.push_back({key, value, static_cast<uint32_t>(cursor.position() - value), type->index});
      }
    }
    if (cursor.remaining() != 0) {
      cursor.fail(fmt::format("a checkpoint's constants end {} bytes before the checkpoint does",
                              cursor.remaining()));
    }
  }

  std::vector<Constant> constants;
  std::vector<TypedStretch> stretches;
  std::vector<Fault> faults;
};

ConstantPools::ConstantPools(const Chunk& chunk) : pools_(chunk.metadata().types().size()) {
  constexpr size_t kBatchBytes = size_t{1} << 20;
  OrderedTasks<Batch> batches(chunk.tasks());
  int faults = 0;
  for (std::span<const Checkpoint> rest = chunk.checkpoints();
       !(rest.empty() && batches.empty()) && faults < limits::kFaultsPerChunk;) {
    if (rest.empty() || batches.full()) {
      add(batches.pop(), chunk, faults);
      continue;
    }
    size_t count = 0;
    size_t bytes = 0;
    while (count < rest.size() && bytes < kBatchBytes) bytes += rest[count++].record.size();
    batches.push(
        [&chunk, checkpoints = rest.first(count), bytes] { return Batch(chunk, checkpoints, bytes); });
    rest = rest.subspan(count);
  }
  const std::vector<bool> is_lost = find_constants_over_limits(chunk, *this);
  if (!is_lost.empty()) forget(is_lost);
}

void ConstantPools::forget(const std::vector<bool>& is_lost) {
  for (std::unique_ptr<Pool>& pool : pools_) {
    if (pool == nullptr) continue;
    auto kept = std::make_unique<Pool>();
    for (const Stretch& stretch : pool->stretches) {
      for (Slot slot = stretch.begin; slot != stretch.end; ++slot) {
        if (!is_lost[slot]) kept->stretches.push_back({slot, slot + 1});
      }
    }
    pool = kept->stretches.empty() ? nullptr : std::move(kept);
  }
}

void ConstantPools::add(Batch batch, const Chunk& chunk, int& faults) {
  for (const Batch::Fault& fault : batch.faults) {
    if (++faults < limits::kFaultsPerChunk) {
      chunk.report_damage(fault.error, "the rest of that checkpoint's constants are lost and show as N/A");
      continue;
    }
    chunk.report_damage(fault.error, "the chunk's remaining constants are lost and show as N/A");
    batch.stretches.resize(fault.stretches_before);
    batch.constants.resize(batch.stretches.empty() ? 0 : batch.stretches.back().slots.end);
    break;
  }
  const auto first = static_cast<Slot>(constants_.size());
  for (const auto& [type_index, slots] : batch.stretches) {
    std::unique_ptr<Pool>& pool = pools_[type_index];
    if (pool == nullptr) pool = std::make_unique<Pool>();
    pool->stretches.push_back({first + slots.begin, first + slots.end});
  }
  if (first == 0) {
    constants_ = std::move(batch.constants);
    constants_.reserve(chunk.checkpoint_bytes() / kUsualConstantSize);
  } else {
    constants_.insert(constants_.end(), batch.constants.begin(), batch.constants.end());
  }
}

size_t ConstantPools::count(const Type& type) const {
  if (pools_[type.index] == nullptr) return 0;
  size_t entries = 0;
  for (const Stretch& stretch : pools_[type.index]->stretches) entries += stretch.end - stretch.begin;
  return entries;
}

ConstantPools::Keys ConstantPools::map_keys(const Type& type) const {
  constexpr size_t kMostPlacesPerKey = 8;  // No more memory than a hash table takes.
  uint64_t greatest = 0;
  for_each(type, [&](Slot slot) { greatest = std::max(greatest, constants_[slot].key); });
  const uint64_t least_near = greatest - std::min<uint64_t>(greatest, kMostPlacesPerKey * count(type));
  Keys keys;
  size_t near = 0;
  for_each(type, [&](Slot slot) {
    if (constants_[slot].key < least_near) return;
    keys.least = std::min(keys.least, constants_[slot].key);
    ++near;
  });
  if (2 * near > count(type)) keys.by_place.assign(greatest - keys.least + 1, kNoSlot);
  keys.by_hash = KeyMap(count(type) - (keys.by_place.empty() ? 0 : near));
  // The entry that the chain reaches last wins.
  const std::vector<Stretch>& stretches = pools_[type.index]->stretches;
  for (auto stretch = stretches.rbegin(); stretch != stretches.rend(); ++stretch) {
    for (Slot slot = stretch->end; slot-- != stretch->begin;) keys.insert(constants_[slot].key, slot);
  }
  return keys;
}

Bytes ConstantPools::original(Slot slot) const {
  const uint32_t place = replaced_.find(slot);
  return place == KeyMap::kAbsent ? constants_[slot].bytes() : replacements_[place].original;
}

void ConstantPools::replace(Slot slot, std::string value) {
  replaced_.insert(slot, static_cast<uint32_t>(replacements_.size()));
  const std::string& kept =
      replacements_.emplace_back(Replacement{std::move(value), constants_[slot].bytes()}).value;
  constants_[slot].data = reinterpret_cast<const uint8_t*>(kept.data());
  constants_[slot].size = static_cast<uint32_t>(kept.size());
}

}  // namespace jfr::reader

#include "views/print/constant_text_cache.h"

#include <algorithm>
#include <cstring>
#include <new>

namespace jfr {

ConstantTextCache::ConstantTextCache(const Chunk& chunk)
    : chunk_(chunk), most_blocks_(std::max<size_t>(chunk.bytes().size() / kBlockSize, 32)) {}

void ConstantTextCache::add(Slot slot, int form, std::string_view text, bool is_stack_trace) {
  const size_t size = sizeof(Entry) + (text.size() + alignof(Entry) - 1) / alignof(Entry) * alignof(Entry);
  const size_t allowed_blocks = is_stack_trace ? most_blocks_ / 2 : most_blocks_;
  if (size > kBlockSize / 2 || block_count_.load(std::memory_order_relaxed) >= allowed_blocks) return;
  std::atomic<const Entry*>& head = heads()[slot];
  const Entry* unused = nullptr;
  if (is_stack_trace && head.compare_exchange_strong(unused, &kUsedOnce)) return;

  const std::lock_guard lock(mutex_);
  if (block_used_ + size > kBlockSize) {
    blocks_.push_back(std::make_unique_for_overwrite<std::byte[]>(kBlockSize));
    block_count_ = blocks_.size();
    block_used_ = 0;
  }
  std::byte* const place = blocks_.back().get() + block_used_;
  block_used_ += size;
  const Entry* entry = new (place) Entry{head.load(), form, static_cast<uint32_t>(text.size())};
  if (!text.empty()) std::memcpy(place + sizeof(Entry), text.data(), text.size());
  head.store(entry, std::memory_order_release);
}

}  // namespace jfr

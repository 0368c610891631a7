#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include "libformat/base/threads/once.h"
#include "libformat/reader/chunk.h"

namespace jfr {

// The text of a chunk's constants, so that a thread or a stack trace is formatted once and then copied.
// Lookups take no lock. It holds about as many bytes as the chunk, and then stops growing.
class ConstantTextCache {
 public:
  explicit ConstantTextCache(const Chunk& chunk);

  // `form` tells apart the texts of one constant, such as those at different indentations.
  std::optional<std::string_view> find(Slot slot, int form) {
    for (const Entry* entry = heads()[slot].load(std::memory_order_acquire); entry != nullptr;
         entry = entry->next) {
      if (entry->form == form) return std::string_view(reinterpret_cast<const char*>(entry + 1), entry->size);
    }
    return std::nullopt;
  }

  // The text if there is one, and else the constant.
  void prefetch(Slot slot) {
    const Entry* entry = heads()[slot].load(std::memory_order_relaxed);
    const char* at = entry != nullptr && entry != &kUsedOnce
                         ? reinterpret_cast<const char*>(entry)
                         : reinterpret_cast<const char*>(chunk_.pools()[slot].data);
    __builtin_prefetch(at);
    __builtin_prefetch(at + kCacheLine);
  }

  // Stack traces are many and made of cached methods, so they are kept only from their second use on, and
  // cannot take all the room.
  void add(Slot slot, int form, std::string_view text, bool is_stack_trace);

 private:
  struct Entry {  // Followed by its text.
    const Entry* next;
    int form;
    uint32_t size;
  };
  static constexpr Entry kUsedOnce{nullptr, -1, 0};
  static constexpr size_t kCacheLine = 64;
  static constexpr size_t kBlockSize = size_t{256} << 10;

  std::vector<std::atomic<const Entry*>>& heads() {
    return heads_.get([this] { return std::vector<std::atomic<const Entry*>>(chunk_.pools().size()); });
  }

  const Chunk& chunk_;
  Once<std::vector<std::atomic<const Entry*>>> heads_;
  const size_t most_blocks_;
  std::atomic<size_t> block_count_ = 0;
  std::mutex mutex_;
  std::vector<std::unique_ptr<std::byte[]>> blocks_;
  size_t block_used_ = kBlockSize;
};

}  // namespace jfr

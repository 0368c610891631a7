#pragma once

#include <vector>

#include "views/print/print_entry.h"

namespace jfr {

// The queue that orders the text format. Simultaneous events come out as the mechanics of a textbook binary
// heap leave them, and the output is to match the JDK's, so these steps cannot be those of std::pop_heap or
// of a sort.
class EntryHeap {
 public:
  // The JDK holds back this many entries and no more, so in a larger file a late event can be out of order.
  static constexpr size_t kWindow = 1'000'000;

  size_t size() const { return entries_.size() - kRoot; }
  void reserve(size_t size) { entries_.reserve(size + kRoot); }

  void push(const PrintEntry& entry) {
    size_t hole = entries_.size();
    entries_.push_back(entry);
    for (; hole > kRoot && entries_[hole / 2].order > entry.order; hole /= 2)
      entries_[hole] = entries_[hole / 2];
    entries_[hole] = entry;
  }

  PrintEntry pop() {
    PrintEntry* const heap = entries_.data();
    const PrintEntry least = heap[kRoot];
    const size_t last = entries_.size() - 1;
    const PrintEntry moved = heap[last];
    // The moved entry stays at `last` meanwhile. If it is chosen as a right child, the loop ends, as it is
    // not less than itself.
    size_t hole = kRoot;
    for (size_t child = 2; child < last; child = 2 * hole) {
      if (8 * hole + 7 <= last) {
        __builtin_prefetch(heap + 8 * hole);
        __builtin_prefetch(heap + 8 * hole + 7);
      }
      child += static_cast<size_t>(heap[child + 1].order < heap[child].order);
      if (heap[child].order >= moved.order) break;
      heap[hole] = heap[child];
      hole = child;
    }
    heap[hole] = moved;
    entries_.pop_back();
    return least;
  }

 private:
  static constexpr size_t kRoot = 1;  // So that the children of i are 2i and 2i + 1.
  std::vector<PrintEntry> entries_ = std::vector<PrintEntry>(kRoot);
};

}  // namespace jfr

#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <utility>
#include <vector>

#include "views/convert/print/print_entry.h"

namespace jfr::convert {

// The queue that orders events in the text format. In the JDK's output, simultaneous events come in the order
// that a textbook binary heap gives them. To match that order this must take the same steps, so neither
// std::pop_heap nor a sort will do.
//
// A full heap is far larger than the CPU's near caches, and a textbook heap waits for memory at each level to
// learn which child is less. This one notes the answer in a byte for each parent. A removal finds its path
// from those bytes alone, so the entries on it are fetched side by side. It does not wait for them
// either: it leaves the hole in one of the many small subtrees at the bottom, which is mended a few removals
// later, or as soon as anything reaches into that subtree.
class EntryHeap {
 public:
  // The JDK holds back this many entries and no more, so in a larger file a late event can be out of order.
  static constexpr size_t kWindow = 1'000'000;

  size_t size() const { return size_; }
  void reserve(size_t size) {
    siblings_.reserve(size / 2 + 1);
    right_is_less_.reserve(size / 2 + 1);
  }

  void push(const PrintEntry& entry) {
    mend_above(size_ + 1);
    size_t hole = ++size_;
    if (hole / 2 == siblings_.size()) {
      siblings_.push_back({{kVacant, kVacant}});
      right_is_less_.emplace_back();
    }
    for (; hole > kRoot && at(hole / 2).order > entry.order; hole /= 2) put(hole, at(hole / 2));
    put(hole, entry);
  }

  PrintEntry pop() {
    mend_above(size_);
    const PrintEntry least = at(kRoot);
    const PrintEntry moved = at(size_);
    put(size_, kVacant);
    const size_t parents = --size_ / 2;
    const size_t subtree = sink(kRoot, moved, std::min(parents, kFirstSubtree - 1));
    size_t hole = subtree;
    if (subtree >= kFirstSubtree) {
      mend_above(subtree);
      hole = sink(subtree, moved, std::min(parents, subtree));
    }
    if (hole == subtree) {
      put(hole, moved);
      return least;
    }
    Deferred& oldest = deferred_[deferrals_++ % deferred_.size()];
    mend(oldest);
    oldest = {subtree, hole, moved};
    for (; hole <= parents; hole = lesser_child(hole)) __builtin_prefetch(&siblings_[hole]);
    return least;
  }

 private:
  // Aligned, so that the two share a cache line.
  struct alignas(2 * sizeof(PrintEntry)) Siblings {
    PrintEntry entries[2];
  };
  struct Flag {  // As std::vector<bool> packs bits, which is slower here.
    bool holds;
  };

  // The rest of a removal. The subtree's root is in place, and a child of it is the hole.
  struct Deferred {
    size_t subtree = 0;  // 0 if there is nothing to do.
    size_t hole = 0;
    PrintEntry moved{};
  };

  static constexpr size_t kFirstSubtree = 4096;  // The levels above stay in the CPU's near caches.
  static constexpr size_t kRoot = 1;             // So that the children of i are 2i and 2i + 1.
  // Stands for a missing right child, which is never less than the left one.
  static constexpr PrintEntry kVacant{.order = INT64_MAX};

  const PrintEntry& at(size_t place) const { return siblings_[place / 2].entries[place % 2]; }
  [[gnu::always_inline]] void put(size_t place, const PrintEntry& entry) {
    Siblings& pair = siblings_[place / 2];
    pair.entries[place % 2] = entry;
    right_is_less_[place / 2].holds = pair.entries[1].order < pair.entries[0].order;
  }
  size_t lesser_child(size_t parent) const {
    return 2 * parent + static_cast<size_t>(right_is_less_[parent].holds);
  }
  // Moves the hole down past the entries that are less than `moved`, but not from below `last_parent`.
  [[gnu::always_inline]] size_t sink(size_t hole, const PrintEntry& moved, size_t last_parent) {
    for (size_t child = 0; hole <= last_parent && at(child = lesser_child(hole)).order < moved.order;
         hole = child)
      put(hole, at(child));
    return hole;
  }
  void mend(Deferred& deferred) {
    if (std::exchange(deferred.subtree, 0) == 0) return;
    const PrintEntry moved = deferred.moved;
    put(sink(deferred.hole, moved, size_ / 2), moved);
  }
  [[gnu::always_inline]] void mend_above(size_t place) {
    if (place < kFirstSubtree) return;
    const size_t subtree = place >> (std::bit_width(place) - std::bit_width(kFirstSubtree));
    for (Deferred& deferred : deferred_) {
      if (deferred.subtree == subtree) [[unlikely]] {
        mend(deferred);
      }
    }
  }

  std::array<Deferred, 4> deferred_;
  size_t deferrals_ = 0;
  size_t size_ = 0;
  // Both by the place of the parent.
  std::vector<Siblings> siblings_;
  std::vector<Flag> right_is_less_;
};

}  // namespace jfr::convert

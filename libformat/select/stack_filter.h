#pragma once

#include <atomic>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "libformat/reader/chunk.h"
#include "libformat/reader/datum.h"

namespace jfr {

// Drops frames from the top of each stack trace for as long as they match, like @StackFilter in the JVM.
class StackFilter {
 public:
  // Each item is a glob for `pkg.Class` or for `pkg.Class::method`.
  StackFilter(const std::vector<std::string>& items, bool starts_at_own_code);

  bool empty() const { return patterns_.empty() && !starts_at_own_code_; }
  bool drops(const Datum& method) const;
  // The items that have dropped no frame so far.
  std::vector<std::string> unused_items() const;

  // Replaces the chunk's stack trace constants, so that every reader of the chunk sees the shorter ones.
  void apply(Chunk& chunk) const;

 private:
  struct Pattern {
    std::string item;
    std::string class_name;
    std::string method_name;
    mutable std::atomic<bool> is_used = false;
  };

  std::deque<Pattern> patterns_;
  bool starts_at_own_code_;
};

}  // namespace jfr

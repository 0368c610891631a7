// The JVM writes a snapshot, such as a class histogram, as a burst of events whose times may differ a little.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace jfr {

// When one group had events, as far as that tells where the last snapshot began.
struct Appearances {
  std::optional<int64_t> latest;
  std::optional<int64_t> before;  // The latest that is more than a millisecond earlier.

  void add(int64_t nanos);
  void add(const Appearances& other);
};

// A group belongs to the last batch if its latest appearance is no earlier than this. Going back from the
// last event, the batch ends at a pause of a quarter of a second, or sooner at a clear pause that some group
// appears on both sides of, since a snapshot names each group once.
int64_t start_of_last_batch(const std::vector<Appearances>& groups);

}  // namespace jfr

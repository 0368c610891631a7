#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "libformat/reader/chunk.h"

namespace jfr {

struct TimedValue {
  int64_t nanos;  // Since 1970.
  double value;
};

// What the JVM notes about itself as it runs.
struct Timeline {
  std::vector<TimedValue> jvm_load;  // As a share of all CPUs.
  std::vector<TimedValue> machine_load;
  std::vector<TimedValue> heap_after_gc;  // In bytes.
  std::vector<TimedValue> pauses;         // In nanoseconds.
  std::vector<TimedValue> throwables;     // Made since the JVM started.
  std::string jvm;                        // Its name and version.
  bool has_wall_samples = false;

  static Timeline read(const Chunk& chunk);
  void append(const Timeline& later);
  void sort_by_time();
};

}  // namespace jfr

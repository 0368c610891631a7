// A chunk's header has the time of the machine's clock, which can be set back. A JVM's ticks cannot.
#pragma once

#include <map>
#include <tuple>

#include "libformat/reader/chunk_header.h"
#include "libformat/reader/damage_log.h"

namespace jfr {

// Keeps the time of each JVM from running backward, for every command alike, so that a time which one shows
// selects the same events in another. A step forward stays, since it looks just like a suspended machine.
class ClockSteps {
 public:
  // Corrects the start and duration in the header, with a warning, if they contradict the ticks of this chunk
  // or of the JVM's earlier ones. The chunk must be from the JVM's own recorder.
  void undo(RawChunk& chunk, size_t jvm, DamageLog& damage);

 private:
  using JvmFrequencyAndTicks = std::tuple<size_t, int64_t, int64_t>;
  struct Start {
    int64_t recorded_nanos;
    int64_t nanos;
  };

  int64_t start_of(const ChunkHeader& header, size_t jvm) const;

  std::map<JvmFrequencyAndTicks, Start> starts_;
};

}  // namespace jfr

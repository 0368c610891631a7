#include "libformat/reader/clock.h"

namespace jfr {

bool RunTracker::continues_run(const ChunkHeader& header) const {
  const auto near_start = [&](int64_t nanos) {
    const WideNanos gap = WideNanos{header.start_nanos} - nanos;
    return gap >= -kNanosPerSecond && gap <= kNanosPerSecond;
  };
  return header.ticks_per_second == previous_.ticks_per_second && near_start(previous_.end_nanos()) &&
         near_start(run_.clock.instant(header.start_ticks));
}

const Run& RunTracker::place(const ChunkHeader& header, int32_t zone_seconds) {
  if (!started_) {
    run_ = {0, Clock(header), zone_seconds, header.start_nanos};
  } else if (!continues_run(header)) {
    run_ = {run_.index + 1, Clock(header), zone_seconds, run_.input_start_nanos};
  }
  started_ = true;
  previous_ = header;
  return run_;
}

}  // namespace jfr

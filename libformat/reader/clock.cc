#include "libformat/reader/clock.h"

#include <array>
#include <ctime>

namespace jfr {

std::string utc_text(int64_t nanos) {
  const std::time_t seconds = nanos / kNanosPerSecond;
  std::tm utc{};
  ::gmtime_r(&seconds, &utc);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", &utc)};
}

bool RunTracker::continues_run(const ChunkHeader& header) const {
  const auto near_start = [&](int64_t nanos) {
    const WideNanos gap = WideNanos{header.start_nanos} - nanos;
    return gap >= -kNanosPerSecond && gap <= kNanosPerSecond;
  };
  return header.ticks_per_second == previous_.ticks_per_second && near_start(previous_.end_nanos()) &&
         near_start(run_.clock.instant(header.start_ticks));
}

const Run& RunTracker::place(const ChunkHeader& header, int32_t zone_seconds,
                             std::shared_ptr<const Jvm> jvm) {
  if (!started_) {
    run_ = {0, Clock(header), zone_seconds, header.start_nanos};
  } else if (jvm != run_.jvm || !continues_run(header)) {
    run_ = {run_.index + 1, Clock(header), zone_seconds, run_.input_start_nanos};
  }
  run_.jvm = std::move(jvm);
  ++run_.chunks;
  started_ = true;
  previous_ = header;
  return run_;
}

}  // namespace jfr

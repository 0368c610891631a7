#include "libformat/reader/clock.h"

#include <fmt/core.h>

#include <chrono>

namespace jfr::reader {

std::string utc_text(int64_t nanos) {
  using namespace std::chrono;
  const sys_seconds time{seconds(nanos / kNanosPerSecond)};
  const year_month_day date(floor<days>(time));
  const hh_mm_ss clock(time - floor<days>(time));
  return fmt::format("{}-{:02}-{:02}T{:02}:{:02}:{:02}Z", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     clock.hours().count(), clock.minutes().count(), clock.seconds().count());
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
  if (run_.chunks == 0) run_.is_first_of_jvm = jvms_.insert(jvm.get()).second;
  run_.jvm = std::move(jvm);
  ++run_.chunks;
  started_ = true;
  previous_ = header;
  return run_;
}

}  // namespace jfr::reader

// Times such as 14:30:05 and -5m, which mean something only once the whole recording is known.
#pragma once

#include "libformat/input/input.h"
#include "libformat/select/time_bound.h"

namespace jfr {

// Makes a pass of its own, over the chunks' headers and whatever the selection.
TimeBound::Extent measure_extent(Input& input);

// If the time could be in two zones, a note says which was taken for `subject`.
int64_t resolve_aloud(std::string_view subject, const TimeBound& time, const TimeBound::Extent& extent,
                      bool prefers_recording_zone, Diagnostics& diagnostics);
void resolve_aloud(ClockTimes& times, const TimeBound::Extent& extent, bool prefers_recording_zone,
                   Diagnostics& diagnostics);

}  // namespace jfr

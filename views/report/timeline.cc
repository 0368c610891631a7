#include "views/report/timeline.h"

#include <algorithm>

#include "libformat/reader/datum.h"
#include "views/profile/sample_sources.h"

namespace jfr {
namespace {

constexpr std::vector<TimedValue> Timeline::*kTimelineSeries[] = {
    &Timeline::jvm_load, &Timeline::machine_load, &Timeline::heap_after_gc, &Timeline::pauses,
    &Timeline::throwables};

// "OpenJDK 64-Bit Server VM (25.0.2+10) for linux-amd64 JRE ..., built by ..." up to the parenthesis.
std::string short_jvm_version(const std::string& version) {
  const size_t end = version.find(')');
  return version.substr(0, end == std::string::npos ? end : end + 1);
}

using TimelineReader = void (*)(Timeline& timeline, int64_t nanos, const Datum& fields);

TimelineReader timeline_reader_for(const Type& type) {
  if (type.is_jdk_event("CPULoad")) {
    return [](Timeline& timeline, int64_t nanos, const Datum& fields) {
      timeline.jvm_load.push_back({nanos, fields["jvmUser"].floating() + fields["jvmSystem"].floating()});
      timeline.machine_load.push_back({nanos, fields["machineTotal"].floating()});
    };
  }
  if (type.is_jdk_event("GCHeapSummary")) {
    return [](Timeline& timeline, int64_t nanos, const Datum& fields) {
      if (fields["when"].string() != "After GC") return;
      timeline.heap_after_gc.push_back({nanos, static_cast<double>(fields["heapUsed"].integer())});
    };
  }
  if (type.is_jdk_event("GCPhasePause")) {
    return [](Timeline& timeline, int64_t nanos, const Datum& fields) {
      timeline.pauses.push_back(
          {nanos, static_cast<double>(std::max<WideNanos>(fields["duration"].timespan(), 0))});
    };
  }
  if (type.is_jdk_event("ExceptionStatistics")) {
    return [](Timeline& timeline, int64_t nanos, const Datum& fields) {
      timeline.throwables.push_back({nanos, static_cast<double>(fields["throwables"].integer())});
    };
  }
  if (type.is_jdk_event("JVMInformation")) {
    return [](Timeline& timeline, int64_t, const Datum& fields) {
      timeline.jvm = short_jvm_version(fields["jvmVersion"].string().value_or(""));
    };
  }
  for (const SampleSource& source : sample_sources(ProfileKind::kWall)) {
    if (source.caveat.empty() && source.find(type) != nullptr) {
      return [](Timeline& timeline, int64_t, const Datum&) { timeline.has_wall_samples = true; };
    }
  }
  return nullptr;
}

}  // namespace

Timeline Timeline::read(const Chunk& chunk) {
  std::vector<TimelineReader> readers(chunk.metadata().types().size());
  const TypeSet wanted = TypeSet::events(chunk.metadata(), [&](const Type& type) {
    readers[type.index] = timeline_reader_for(type);
    return readers[type.index] != nullptr;
  });
  // These describe the whole JVM, so of the selection only its time applies to them.
  const Period period = chunk.selected_period();
  Timeline timeline;
  chunk.for_each_event_ignoring_selection(wanted, chunk.body(), [&](const EventRecord& event) {
    const int64_t nanos = chunk.clock().instant(event.ticks().start);
    const bool is_selected = !chunk.has_selector() || (nanos >= period.start && nanos < period.end);
    if (is_selected || event.type->is_jdk_event("JVMInformation")) {
      readers[event.type->index](timeline, nanos, event.fields());
    }
  });
  return timeline;
}

void Timeline::append(const Timeline& later) {
  for (const auto series : kTimelineSeries) {
    (this->*series).insert((this->*series).end(), (later.*series).begin(), (later.*series).end());
  }
  if (jvm.empty()) jvm = later.jvm;
  has_wall_samples |= later.has_wall_samples;
}

void Timeline::sort_by_time() {
  for (const auto series : kTimelineSeries) {
    std::stable_sort((this->*series).begin(), (this->*series).end(),
                     [](const TimedValue& a, const TimedValue& b) { return a.nanos < b.nanos; });
  }
}

}  // namespace jfr

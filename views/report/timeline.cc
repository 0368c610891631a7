#include "views/report/timeline.h"

#include <algorithm>
#include <bit>
#include <optional>

#include "libformat/model/own_code.h"
#include "libformat/reader/datum.h"

namespace jfr {
namespace {

using GaugeReading = std::optional<int64_t>;

// In millionths.
GaugeReading load_of(double share) { return truncate_to_long(1e6 * std::min(share, 1.0)); }

GaugeReading heap_when(const Datum& event, std::string_view when) {
  return event["when"].string() == when ? GaugeReading(event["heapUsed"].integer()) : std::nullopt;
}

struct Gauge {
  std::string_view kind;
  std::string_view event;
  GaugeReading (*read)(const Datum& event);  // Null for the event's duration.
  int64_t resolution = kNanosPerMilli;
};

constexpr Gauge kGauges[] = {
    {"jvm-load", "CPULoad",
     [](const Datum& event) { return load_of(event["jvmUser"].floating() + event["jvmSystem"].floating()); }},
    {"machine-load", "CPULoad", [](const Datum& event) { return load_of(event["machineTotal"].floating()); }},
    {"heap-before", "GCHeapSummary", [](const Datum& event) { return heap_when(event, "Before GC"); }},
    {"heap-after", "GCHeapSummary", [](const Datum& event) { return heap_when(event, "After GC"); }},
    {"throwables", "ExceptionStatistics",
     [](const Datum& event) { return GaugeReading(event["throwables"].integer()); }},
    {"pauses", "GCPhasePause", nullptr},
};
constexpr Gauge kOwnEvents{"event", "", nullptr, 10 * kNanosPerMilli};
constexpr size_t kRowsOfASeries = 40'000;

// Four for each power of two.
uint32_t class_of_duration(int64_t nanos) {
  const auto bits = static_cast<uint64_t>(nanos);
  const auto shift = static_cast<uint32_t>(std::bit_width(bits >> 3));
  return 4 * shift + static_cast<uint32_t>(bits >> shift);
}

class TimelinePart : public PartReader {
 public:
  struct Stream {
    const Gauge* gauge;
    std::string type;
    SampleRows rows;
  };

  explicit TimelinePart(const Chunk& chunk)
      : jvm(chunk.jvm().index()), time(chunk), zone_seconds(chunk.run().zone_seconds) {}

  void bind(const Gauge& gauge, const Type& type, Bindings& bindings) {
    const bool is_own = &gauge == &kOwnEvents;
    bindings.bind(type, streams.size(), is_own ? Reach::kSelected : Reach::kInRange);
    streams.push_back(
        {&gauge, std::string(is_own ? type.name : ""), SampleRows(gauge.resolution, kRowsOfASeries)});
  }

  void read(const EventRecord& event, size_t tag) override {
    Stream& stream = streams[tag];
    const Gauge& gauge = *stream.gauge;
    const Clock& clock = event.chunk->clock();
    const EventTicks ticks = event.ticks();
    const GaugeReading reading =
        gauge.read != nullptr ? gauge.read(event.fields()) : clock.span(ticks.duration);
    if (!reading) return;
    const int64_t value = std::max<int64_t>(*reading, 0);
    // As a wait, a long pause keeps its exact time.
    stream.rows.add(
        {.time = clock.instant(ticks.start),
         .weight = Weight::of_sample(value),
         .stack = gauge.read != nullptr ? 0 : class_of_duration(value),
         .thread = static_cast<uint32_t>(jvm),
         .activity = gauge.read != nullptr || &gauge == &kOwnEvents ? Activity::kRunning : Activity::kSleep});
  }

  size_t jvm;
  RecordedTime time;
  int32_t zone_seconds;
  std::vector<Stream> streams;
};

}  // namespace

std::unique_ptr<PartReader> PageTimeline::begin_part(const Chunk& chunk, Bindings& bindings) const {
  auto part = std::make_unique<TimelinePart>(chunk);
  for (const Type& type : chunk.metadata().types()) {
    if (is_application_event(type)) part->bind(kOwnEvents, type, bindings);
    for (const Gauge& gauge : kGauges) {
      if (type.is_jdk_event(gauge.event)) part->bind(gauge, type, bindings);
    }
  }
  return part;
}

void PageTimeline::merge(PartReader& part) {
  const auto& read = static_cast<TimelinePart&>(part);
  jvms_.try_emplace(read.jvm, OfJvm{.zone_seconds = read.zone_seconds}).first->second.time.add(read.time);
  for (const auto& [gauge, type, rows] : read.streams) {
    if (rows.rows().empty()) continue;
    SampleRows& all =
        series_.try_emplace({gauge->kind, type}, gauge->resolution, kRowsOfASeries).first->second;
    all.coarsen_to(rows.resolution());
    for (const Sample& row : rows.rows()) all.add(row);
  }
}

}  // namespace jfr

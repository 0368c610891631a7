#include "views/report/evidence.h"

#include "libformat/model/recorded_settings.h"

namespace jfr {
namespace {

Settings chunk_settings(const Chunk& chunk) {
  RecordedSettings settings;
  chunk.for_each_event_ignoring_selection(TypeSet::events(chunk.metadata(), RecordedSettings::is_setting),
                                          chunk.body(),
                                          [&](const EventRecord& event) { settings.read(event); });
  return settings.values();
}

// Only the events of these sources matter. Their kinds are those of the profiles with the same unit.
constexpr SampleEvent kThrowEvents[] = {{"jdk.JavaExceptionThrow", "", "", "thrownClass"}};
constexpr SampleEvent kDatadogThrowEvents[] = {{"datadog.ExceptionSample", "", "", "type"}};
constexpr SampleEvent kErrorEvents[] = {{"jdk.JavaErrorThrow", "", "", "thrownClass"}};
constexpr SampleSource kThrowSources[] = {
    {ProfileKind::kCpu, kThrowEvents},
    {ProfileKind::kCpu, kDatadogThrowEvents},
    {ProfileKind::kCpu, kErrorEvents, "Only errors were recorded."},
};

constexpr SampleEvent kSignalEvents[] = {{"jdk.JavaMonitorWait", "duration", "", "monitorClass"},
                                         {"jdk.ThreadPark", "duration", "", "parkedClass"}};
constexpr SampleEvent kSleepEvents[] = {{"jdk.ThreadSleep", "duration"}};
constexpr SampleEvent kSocketReadEvents[] = {{"jdk.SocketRead", "duration"}};
constexpr SampleEvent kSocketWriteEvents[] = {{"jdk.SocketWrite", "duration"}};
constexpr SampleEvent kFileReadEvents[] = {{"jdk.FileRead", "duration"}};
constexpr SampleEvent kFileWriteEvents[] = {{"jdk.FileWrite", "duration"}, {"jdk.FileForce", "duration"}};

constexpr WaitKind kLockWaits{"blocked on", "jfr flamegraph --profile lock --output lock.html", true};
constexpr std::pair<WaitKind, SampleSource> kOtherWaits[] = {
    {{"waiting on", "jfr print --events ThreadPark,JavaMonitorWait --app"},
     {ProfileKind::kLock, kSignalEvents}},
    {{"asleep", "jfr print --events ThreadSleep --app"}, {ProfileKind::kLock, kSleepEvents}},
    {{"reading a socket", "jfr view socket-reads-by-host"}, {ProfileKind::kLock, kSocketReadEvents}},
    {{"writing to a socket", "jfr view socket-writes-by-host"}, {ProfileKind::kLock, kSocketWriteEvents}},
    {{"reading a file", "jfr view file-reads-by-path"}, {ProfileKind::kLock, kFileReadEvents}},
    {{"writing a file", "jfr view file-writes-by-path"}, {ProfileKind::kLock, kFileWriteEvents}},
};

struct ChunkEvidence {
  std::vector<SampleCollector::Part> samples;
  OldObjects old_objects;
  Timeline timeline;
  Settings settings;
};

}  // namespace

Evidence gather_evidence(Input& input, bool whole_stacks) {
  const StackDetail whole{.lines = true, .classes = true, .truncation = true};
  StackDetail inner = whole;
  if (!whole_stacks) inner.extent = StackExtent::kToOwnCode;

  Evidence evidence;
  evidence.waits.push_back({&kLockWaits});
  for (const auto& [kind, source] : kOtherWaits) evidence.waits.push_back({&kind});
  std::vector<std::pair<SampleCollector, SampleSet*>> collectors;
  const auto collect = [&](std::span<const SampleSource> sources, const StackDetail& detail,
                           SampleSet& target) {
    collectors.emplace_back(SampleCollector(sources, detail), &target);
  };
  collect(sample_sources(ProfileKind::kCpu), inner, evidence.cpu);
  collect(sample_sources(ProfileKind::kAlloc), inner, evidence.allocations);
  collect(kThrowSources, whole, evidence.exceptions);
  collect(sample_sources(ProfileKind::kLock), whole, evidence.waits[0].samples);
  for (size_t i = 1; i < evidence.waits.size(); ++i) {
    collect({&kOtherWaits[i - 1].second, 1}, whole, evidence.waits[i].samples);
  }

  input.for_each_chunk(
      [&](const ChunkPtr& chunk) {
        ChunkEvidence part{{}, OldObjects::read(*chunk), Timeline::read(*chunk), chunk_settings(*chunk)};
        for (const auto& [collector, target] : collectors) part.samples.push_back(collector.scan(*chunk));
        return part;
      },
      [&](ChunkEvidence part) {
        for (size_t i = 0; i < collectors.size(); ++i) collectors[i].first.merge(std::move(part.samples[i]));
        evidence.old_objects.append(std::move(part.old_objects));
        evidence.timeline.append(part.timeline);
        for (auto& [name, value] : part.settings) evidence.settings[name] = std::move(value);
      });
  for (auto& [collector, target] : collectors) *target = collector.finish(input.diagnostics());
  evidence.timeline.sort_by_time();
  return evidence;
}

}  // namespace jfr

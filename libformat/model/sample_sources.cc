#include "libformat/model/sample_sources.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "libformat/base/text/strings.h"
#include "libformat/reader/datum.h"

namespace jfr::model {
namespace {

using enum Activity;

constexpr SampleEvent kSampleEvents[] = {
    {"jdk.CPUTimeSample", kRunning, "samplingPeriod"},
    {"jdk.ExecutionSample", kRunning},
    {"jdk.NativeMethodSample", kInNative},
    {"datadog.ExecutionSample", kOnCpu, "weight"},
    {"datadog.MethodSample", kRunning, "weight"},
    {"jrockit.jvm.vm.prof.execution_sample", kRunning},
    // An idle thread's consecutive samples are written as one event.
    {"profiler.WallClockSample", kRunning, "samples"},
    {"profiler.WallClockSleeping", kAsleep},
    {"jdk.ObjectAllocationSample", kAllocating, "weight", "", "objectClass"},
    // The object that starts a new TLAB stands for the whole TLAB.
    {"jdk.ObjectAllocationInNewTLAB", kAllocating, "tlabSize", "", "objectClass"},
    {"jdk.ObjectAllocationOutsideTLAB", kAllocating, "allocationSize", "", "objectClass"},
    // Datadog's weight is the number of objects that the sample stands for.
    {"datadog.ObjectSample", kAllocating, "size", "weight", "objectClass"},
    // Only Datadog's profiler writes the field `weight`.
    {"profiler.Malloc", kAllocating, "size", "weight"},
    {"datadog.NativeMemoryAllocation", kAllocating, "size", "weight"},
    {"profiler.LiveObject", kAllocating, "allocationSize", "", "objectClass"},
    {"datadog.HeapLiveObject", kAllocating, "size", "weight", "objectClass"},
    {"profiler.Free", kFreeing},
    {"jdk.JavaExceptionThrow", kThrowing, "", "", "thrownClass"},
    {"jdk.JavaErrorThrow", kThrowing, "", "", "thrownClass"},
    {"datadog.ExceptionSample", kThrowing, "", "", "type", true},
    {"jdk.JavaMonitorEnter", kMonitor, "duration", "", "monitorClass"},
    {"profiler.NativeLock", kLock, "duration"},
    {"jdk.ThreadPark", kSignal, "duration", "", "parkedClass"},
    {"jdk.JavaMonitorWait", kSignal, "duration", "", "monitorClass"},
    {"jdk.ThreadSleep", kSleep, "duration"},
    {"jdk.SocketRead", kSocketRead, "duration"},
    {"jdk.SocketWrite", kSocketWrite, "duration"},
    {"jdk.FileRead", kFileRead, "duration"},
    {"jdk.FileWrite", kFileWrite, "duration"},
    {"jdk.FileForce", kFileWrite, "duration"},
};

// A misspelt name does not compile.
template <class... Names>
constexpr std::array<const SampleEvent*, sizeof...(Names)> events_named(Names... names) {
  const auto find = [](std::string_view name) {
    const SampleEvent* event = kSampleEvents;
    while (event->name != name) ++event;
    return event;
  };
  return {find(names)...};
}

constexpr auto kCpuTimeSamples = events_named("jdk.CPUTimeSample");
constexpr auto kExecutionSamples = events_named("jdk.ExecutionSample");
constexpr auto kDatadogCpuSamples = events_named("datadog.ExecutionSample");
constexpr auto kDatadogWallSamples = events_named("datadog.MethodSample");
constexpr auto kJRockitSamples = events_named("jrockit.jvm.vm.prof.execution_sample");
constexpr auto kWallClockSamples = events_named("profiler.WallClockSample");
constexpr auto kThreadSamples =
    events_named("jdk.ExecutionSample", "jdk.NativeMethodSample", "profiler.WallClockSleeping");
constexpr auto kAllocationSamples = events_named("jdk.ObjectAllocationSample");
constexpr auto kTlabEvents = events_named("jdk.ObjectAllocationInNewTLAB", "jdk.ObjectAllocationOutsideTLAB");
constexpr auto kDatadogObjectSamples = events_named("datadog.ObjectSample");
constexpr auto kMallocs = events_named("profiler.Malloc");
constexpr auto kDatadogMallocs = events_named("datadog.NativeMemoryAllocation");
constexpr auto kLiveObjects = events_named("profiler.LiveObject");
constexpr auto kDatadogLiveObjects = events_named("datadog.HeapLiveObject");
constexpr auto kMallocsAndFrees = events_named("profiler.Free", "profiler.Malloc");
constexpr auto kThrows = events_named("jdk.JavaExceptionThrow", "jdk.JavaErrorThrow");
constexpr auto kDatadogThrows = events_named("datadog.ExceptionSample");
constexpr auto kErrorThrows = events_named("jdk.JavaErrorThrow");
constexpr auto kLockEvents = events_named("jdk.JavaMonitorEnter", "jdk.ThreadPark", "profiler.NativeLock");
constexpr auto kWaitEvents = events_named(
    "jdk.JavaMonitorEnter", "jdk.ThreadPark", "jdk.JavaMonitorWait", "jdk.ThreadSleep", "jdk.SocketRead",
    "jdk.SocketWrite", "jdk.FileRead", "jdk.FileWrite", "jdk.FileForce", "profiler.NativeLock");

using Filter = SampleSource::Filter;

// async-profiler writes both its CPU and its wall-clock samples as jdk.ExecutionSample. From version 3 on,
// the CPU samples have the state STATE_DEFAULT.
constexpr SampleSource kSampleSources[] = {
    {ProfileKind::kCpu, kCpuTimeSamples},
    {ProfileKind::kCpu, kExecutionSamples, Filter::kOnCpu},
    {ProfileKind::kCpu, kDatadogCpuSamples},
    {ProfileKind::kCpu, kExecutionSamples, Filter::kAwake},
    {ProfileKind::kCpu, kWallClockSamples, Filter::kAwake},
    {ProfileKind::kCpu, kDatadogWallSamples, Filter::kAwake},
    {ProfileKind::kCpu, kJRockitSamples, Filter::kAwake},
    {ProfileKind::kWall, kWallClockSamples},
    {ProfileKind::kWall, kDatadogWallSamples},
    {ProfileKind::kWall, kJRockitSamples},
    {ProfileKind::kWall, kThreadSamples, Filter::kByWallClock,
     "threads that sleep, park or block are missing, unless async-profiler recorded this in wall mode"},
    {ProfileKind::kAlloc, kAllocationSamples},
    {ProfileKind::kAlloc, kTlabEvents},
    {ProfileKind::kAlloc, kDatadogObjectSamples},
    {ProfileKind::kLock, kLockEvents, Filter::kContention},
    {ProfileKind::kNative, kMallocs},
    {ProfileKind::kNative, kDatadogMallocs},
    {ProfileKind::kWait, kWaitEvents},
    {ProfileKind::kExceptions, kThrows, Filter::kAll, "", true},
    {ProfileKind::kExceptions, kDatadogThrows},
    {ProfileKind::kExceptions, kErrorThrows, Filter::kAll, "only errors were recorded"},
    {ProfileKind::kNativeLeak, kMallocsAndFrees, Filter::kAll, "", true},
    {ProfileKind::kLive, kLiveObjects},
    {ProfileKind::kLive, kDatadogLiveObjects},
    {ProfileKind::kEvents, kExecutionSamples, Filter::kOnCpu},
    {ProfileKind::kEvents, kExecutionSamples, Filter::kAwake},
};

// By ProfileKind.
constexpr ProfileDescription kProfileDescriptions[] = {
    {"cpu", "CPU", WeightUnit::kSamples,
     "record with the settings from `jfr configure jdk.ExecutionSample#enabled=true`"},
    {"wall", "Wall clock", WeightUnit::kSamples, "record with async-profiler's -e wall"},
    {"alloc", "Allocation", WeightUnit::kBytes, "record with settings=profile"},
    {"lock", "Lock contention", WeightUnit::kNanoseconds,
     "record with settings=profile, or async-profiler's --lock"},
    {"native", "Native memory", WeightUnit::kBytes, "record with async-profiler's --nativemem"},
    {"wait", "Waits", WeightUnit::kNanoseconds, "record with settings=profile, or async-profiler's --lock"},
    {"exceptions", "Exceptions", WeightUnit::kExceptions,
     "record with the settings from `jfr configure jdk.JavaExceptionThrow#enabled=true`"},
    {"native-leak", "Native memory not freed", WeightUnit::kBytes,
     "record with async-profiler's --nativemem, without --nofree"},
    {"live", "Live objects", WeightUnit::kBytes, "record with async-profiler's --live"},
    {"events", "Counted events", WeightUnit::kSamples,
     "record with async-profiler's -e and a method or a counter, such as page-faults"},
};

// async-profiler gives its own options as settings of this event.
constexpr std::string_view kProfilerOptions = "jdk.ActiveRecording";

int64_t positive_setting(const RecordedSettings& settings, std::string_view event, std::string_view name) {
  return std::max<int64_t>(parse_integer(settings.value(event, name)).value_or(0), 0);
}

// Whether async-profiler's interval for this event is a time. For any other it is a count.
bool is_profiler_clock(std::string_view event) {
  return event.empty() || event == "wall" || event == "cpu" || event == "itimer" || event == "ctimer" ||
         event == "cpu-clock" || event == "task-clock";
}

reader::Datum field_of_sample(const reader::EventRecord& event, int index) {
  Cursor cursor = event.seek(index);
  return reader::Datum::read(*event.chunk, event.type->field(index), cursor);
}

int find_named_field(const reader::Type& type, std::string_view name) {
  return name.empty() ? reader::kNoField : type.find_field(name);
}

}  // namespace

std::string_view activity_text(Activity activity) {
  constexpr std::string_view kTexts[] = {"running",
                                         "running",
                                         "asleep",
                                         "in native code",
                                         "allocating",
                                         "freeing",
                                         "throwing",
                                         "blocked on",
                                         "blocked on",
                                         "blocked on",
                                         "borrowing from a pool",
                                         "waiting on",
                                         "asleep",
                                         "reading a socket",
                                         "writing to a socket",
                                         "reading a file",
                                         "writing a file"};
  static_assert(std::size(kTexts) == static_cast<size_t>(kFileWrite) + 1);
  return kTexts[static_cast<size_t>(activity)];
}

const ProfileDescription& describe(ProfileKind kind) {
  return kProfileDescriptions[static_cast<size_t>(kind)];
}

std::string advise_on_missing(ProfileKind kind, const RecordedSettings& settings) {
  const bool is_of_waits = describe(kind).unit == WeightUnit::kNanoseconds;
  bool was_on = false;
  std::string thresholds;
  for (const SampleSource& source : sample_sources(kind)) {
    // These sources have no setting, or none that shows whether they were being recorded.
    if (!source.caveat.empty() || kind >= ProfileKind::kNativeLeak) continue;
    for (const SampleEvent* event : source.events.first(is_of_waits ? source.events.size() : 1)) {
      was_on |= settings.was_on(event->name);
      if (settings.was_on(event->name) && settings.threshold_nanos(event->name) > 0 && thresholds.empty())
        thresholds = fmt::format(
            "waits under {} are not recorded: `jfr configure {}#threshold=0ms` and the like make settings "
            "that record them",
            settings.value(event->name, "threshold"), event->name);
    }
  }
  return !was_on                              ? std::string(describe(kind).how_to_record)
         : is_of_waits && !thresholds.empty() ? thresholds
                                              : "record for longer, or under load";
}

std::optional<ProfileKind> find_profile_kind(std::string_view name) {
  for (const ProfileKind kind : kProfileKinds) {
    if (describe(kind).name == name) return kind;
  }
  return std::nullopt;
}

const SampleEvent* find_sample_event(const reader::Type& type) {
  constexpr std::string_view kJdk9Prefix = "com.oracle.";
  if (!type.is_event) return nullptr;
  const std::string_view name = type.name.substr(type.name.starts_with(kJdk9Prefix) ? kJdk9Prefix.size() : 0);
  for (const SampleEvent& event : kSampleEvents) {
    if (event.name == name) return &event;
  }
  return nullptr;
}

bool is_profiler_event(const reader::Type& type) {
  return type.is_event && (type.name.starts_with("profiler.") || type.name.starts_with("datadog."));
}

std::string counted_event(const RecordedSettings& settings) {
  const std::string_view event = settings.value(kProfilerOptions, "event");
  const bool is_cpu_time = is_profiler_clock(event) || event == "cycles" || event == "cpu-cycles";
  // Old versions of async-profiler also put "alloc" and the like here. Those modes write other event types.
  if (is_cpu_time || event == "alloc" || event == "lock" || event == "nativemem") return "";
  return (settings.value(kProfilerOptions, "engine") == "instrument" ? "calls of " : "") + std::string(event);
}

const SampleSource* SampleSource::under(const RecordedSettings& settings) const {
  if (events.front() != kExecutionSamples[0]) return this;
  if (counted_event(settings).empty()) return kind == ProfileKind::kEvents ? nullptr : this;
  const bool has_wall = !settings.value("jdk.ExecutionSample", "wall").empty();
  if (kind == ProfileKind::kWall) return has_wall ? this : nullptr;
  return &sample_sources(ProfileKind::kEvents)[filter == Filter::kOnCpu ? 0 : 1];
}

bool SampleSource::includes(const SampleEvent* event) const {
  return std::find(events.begin(), events.end(), event) != events.end();
}

bool SampleSource::accepts(Activity activity) const {
  switch (filter) {
    case Filter::kOnCpu:
      return activity == kOnCpu;
    case Filter::kAwake:
      return activity != kAsleep;
    case Filter::kByWallClock:
      return activity != kOnCpu;
    case Filter::kContention:
      return is_contention(activity);
    case Filter::kAll:
      break;
  }
  return true;
}

std::string_view SampleSource::condition() const {
  return filter == Filter::kOnCpu   ? "state = 'STATE_DEFAULT'"
         : filter == Filter::kAwake ? "NOT isAsleep"
                                    : "";
}

Activity activity_of_state(std::string_view state) {
  if (state == "STATE_DEFAULT") return kOnCpu;
  return state.empty() || state.ends_with("RUNNABLE") ? kRunning : kAsleep;
}

bool SampleSource::is_by_wall_clock(const RecordedSettings& settings) const {
  if (kind != ProfileKind::kCpu || filter != Filter::kAwake) return false;
  return events.front() != kExecutionSamples[0] || settings.value(kProfilerOptions, "event") == "wall" ||
         !settings.value("jdk.ExecutionSample", "wall").empty();
}

int64_t SampleSource::period_nanos(const RecordedSettings& settings) const {
  if (kind > ProfileKind::kWall || weighs_time()) return 0;
  const std::string_view name = events.front()->name;
  if (name.starts_with("datadog.")) return positive_setting(settings, name, "interval");
  if (settings.value(kProfilerOptions, "version").empty())
    return settings::parse_setting_timespan(settings.value(name, "period")).value_or(0);
  // An interval of 0 stands for async-profiler's default.
  const bool is_wall = kind == ProfileKind::kWall || is_by_wall_clock(settings);
  if (const int64_t wall = positive_setting(settings, "jdk.ExecutionSample", "wall"); is_wall && wall > 0)
    return wall;
  if (!is_profiler_clock(settings.value(kProfilerOptions, "event"))) return 0;
  const int64_t interval = positive_setting(settings, "jdk.ExecutionSample", "interval");
  return interval > 0 ? interval : (is_wall ? 50 : 10) * kNanosPerMilli;
}

std::string SampleSource::event_names() const {
  std::string names;
  for (const SampleEvent* event : events) {
    if (!names.empty()) names += event == events.back() ? " and " : ", ";
    names += event->name;
  }
  return names;
}

std::span<const SampleSource> sample_sources(ProfileKind kind) {
  const auto is_of_kind = [&](const SampleSource& source) { return source.kind == kind; };
  const SampleSource* first = std::find_if(std::begin(kSampleSources), std::end(kSampleSources), is_of_kind);
  return {first, std::find_if_not(first, std::end(kSampleSources), is_of_kind)};
}

bool SampleSource::is_usual() const {
  return kind == ProfileKind::kCpu ? events.front() == kExecutionSamples[0]
                                   : this == sample_sources(kind).data();
}

std::vector<const SampleSource*> choose_sources(ProfileKind kind, std::string_view event_type, bool or_all) {
  const auto is_named = [&](const SampleEvent* event) {
    return event->name == event_type || simple_name(event->name) == event_type;
  };
  std::vector<const SampleSource*> all;
  std::vector<const SampleSource*> named;
  for (const SampleSource& source : sample_sources(kind)) {
    all.push_back(&source);
    if (std::any_of(source.events.begin(), source.events.end(), is_named)) named.push_back(&source);
  }
  return event_type.empty() || (named.empty() && or_all) ? all : named;
}

std::string describe_unknown_samples(std::string_view event_type, std::span<const ProfileKind> kinds) {
  std::string names;
  for (const SampleEvent& event : kSampleEvents) {
    const auto has_it = [&](ProfileKind kind) { return !choose_sources(kind, event.name, false).empty(); };
    if (kinds.empty() || std::any_of(kinds.begin(), kinds.end(), has_it))
      (names += names.empty() ? "" : ", ") += event.name;
  }
  return fmt::format("--samples takes one of {}, not '{}'", names, event_type);
}

SampleFields::SampleFields(const reader::Type& type, const SampleEvent& event)
    : weight(find_named_field(type, event.weight_field)),
      factor(find_named_field(type, event.factor_field)),
      subject(find_named_field(type, event.class_field)),
      thread(type.sampled_thread_field != reader::kNoField ? type.sampled_thread_field : type.thread_field),
      state(event.activity == kRunning ? type.find_field("state") : reader::kNoField),
      owner(type.find_field("previousOwner")) {
  if (weight == reader::kNoField) return;
  const reader::Field& field = type.field(weight);
  has_long_weight = field.type->kind == reader::Kind::kLong && !field.is_pooled && !field.is_array;
  has_plain_weight =
      has_long_weight && factor == reader::kNoField && field.content.timespan == reader::TimeUnit::kNone;
}

int64_t SampleFields::weight_of(const reader::EventRecord& event) const {
  if (weight == reader::kNoField) return 1;
  const reader::Field& field = event.type->field(weight);
  WideNanos wide = 0;
  if (has_long_weight) [[likely]] {
    const auto raw = static_cast<int64_t>(event.varint(weight));
    const reader::TimeUnit unit = field.content.timespan;
    wide = unit == reader::TimeUnit::kNone ? raw : event.chunk->clock().timespan(raw, unit);
  } else {
    wide = field_of_sample(event, weight).integer();
  }
  const auto whole = static_cast<int64_t>(std::clamp<WideNanos>(wide, 0, INT64_MAX));
  if (factor == reader::kNoField) return whole;
  const double product = static_cast<double>(whole) * field_of_sample(event, factor).floating();
  return std::max<int64_t>(truncate_to_long(std::round(product)), 0);
}

}  // namespace jfr::model

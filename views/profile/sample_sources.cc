#include "views/profile/sample_sources.h"

namespace jfr {
namespace {

constexpr SampleEvent kExecutionSamples[] = {{"jdk.ExecutionSample"}};
constexpr SampleEvent kCpuTimeSamples[] = {{"jdk.CPUTimeSample"}};
constexpr SampleEvent kDatadogCpuSamples[] = {{"datadog.ExecutionSample", "weight"}};
constexpr SampleSource kCpuSources[] = {
    {ProfileKind::kCpu, kExecutionSamples},
    {ProfileKind::kCpu, kCpuTimeSamples},
    {ProfileKind::kCpu, kDatadogCpuSamples},
};

// An idle thread's consecutive samples are written as one event.
constexpr SampleEvent kWallClockSamples[] = {{"profiler.WallClockSample", "samples"}};
constexpr SampleEvent kDatadogWallSamples[] = {{"datadog.MethodSample", "weight"}};
// Early versions of async-profiler write wall-clock samples as execution samples.
constexpr SampleEvent kThreadSamples[] = {
    {"jdk.ExecutionSample"}, {"jdk.NativeMethodSample"}, {"profiler.WallClockSleeping"}};
constexpr SampleSource kWallSources[] = {
    {ProfileKind::kWall, kWallClockSamples},
    {ProfileKind::kWall, kDatadogWallSamples},
    {ProfileKind::kWall, kThreadSamples,
     "threads that sleep, park or block are missing, unless async-profiler recorded this in wall mode"},
};

constexpr SampleEvent kAllocationSamples[] = {{"jdk.ObjectAllocationSample", "weight", "", "objectClass"}};
// The object that begins a buffer stands for all of the buffer.
constexpr SampleEvent kTlabEvents[] = {
    {"jdk.ObjectAllocationInNewTLAB", "tlabSize", "", "objectClass"},
    {"jdk.ObjectAllocationOutsideTLAB", "allocationSize", "", "objectClass"}};
// Datadog's weight is the number of objects that the sample stands for.
constexpr SampleEvent kDatadogObjectSamples[] = {{"datadog.ObjectSample", "size", "weight", "objectClass"}};
constexpr SampleSource kAllocSources[] = {
    {ProfileKind::kAlloc, kAllocationSamples},
    {ProfileKind::kAlloc, kTlabEvents},
    {ProfileKind::kAlloc, kDatadogObjectSamples},
};

constexpr SampleEvent kContentionEvents[] = {{"jdk.JavaMonitorEnter", "duration", "", "monitorClass"},
                                             {"jdk.ThreadPark", "duration", "", "parkedClass", true}};
constexpr SampleSource kLockSources[] = {{ProfileKind::kLock, kContentionEvents}};

constexpr SampleEvent kMallocEvents[] = {{"profiler.Malloc", "size"}};
constexpr SampleSource kNativeSources[] = {{ProfileKind::kNative, kMallocEvents}};

struct ProfileRow {
  ProfileDescription description;
  std::span<const SampleSource> sources;
};

// By ProfileKind.
constexpr ProfileRow kProfileRows[] = {
    {{"cpu", "CPU", WeightUnit::kSamples, "record with jdk.ExecutionSample#enabled=true"}, kCpuSources},
    {{"wall", "Wall clock", WeightUnit::kSamples, "record with async-profiler's -e wall"}, kWallSources},
    {{"alloc", "Allocation", WeightUnit::kBytes, "record with settings=profile"}, kAllocSources},
    {{"lock", "Lock contention", WeightUnit::kNanoseconds,
      "record with a lower jdk.JavaMonitorEnter#threshold and jdk.ThreadPark#threshold"},
     kLockSources},
    {{"native", "Native memory", WeightUnit::kBytes, "record with async-profiler's --nativemem"},
     kNativeSources},
};

}  // namespace

const ProfileDescription& describe(ProfileKind kind) {
  return kProfileRows[static_cast<size_t>(kind)].description;
}

std::optional<ProfileKind> find_profile_kind(std::string_view name) {
  for (const ProfileKind kind : kProfileKinds) {
    if (describe(kind).name == name) return kind;
  }
  return std::nullopt;
}

bool SampleEvent::matches(const Type& type) const {
  constexpr std::string_view kJdkPrefix = "jdk.";
  if (!type.is_event) return false;
  return name.starts_with(kJdkPrefix) ? type.is_jdk_event(name.substr(kJdkPrefix.size())) : type.name == name;
}

const SampleEvent* SampleSource::find(const Type& type) const {
  for (const SampleEvent& event : events) {
    if (event.matches(type)) return &event;
  }
  return nullptr;
}

std::string SampleSource::event_names() const {
  std::string names;
  for (const SampleEvent& event : events) {
    if (!names.empty()) names += &event == &events.back() ? " and " : ", ";
    names += event.name;
  }
  return names;
}

std::span<const SampleSource> sample_sources(ProfileKind kind) {
  return kProfileRows[static_cast<size_t>(kind)].sources;
}

bool is_lock_class(std::string_view class_name) {
  return (class_name.starts_with("java.util.concurrent.locks.") &&
          !class_name.ends_with("$ConditionObject")) ||
         class_name.starts_with("java.util.concurrent.Semaphore$");
}

}  // namespace jfr

// The samples of a pass: rows of time, thread, stack and weight over one table of stacks.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "libformat/model/rest.h"
#include "libformat/model/sample_times.h"
#include "views/analysis/samples/sample_rows.h"
#include "views/analysis/scan/scan.h"

namespace jfr::analysis {

// Virtual threads without a name count as one for each JVM.
struct SampledThread {
  std::string name;
  size_t jvm = 0;
  int64_t id = 0;  // In Java, or else in the operating system.
  bool is_virtual = false;

  // Ids come first: they rise with time, which keeps lookups among many threads in the CPU's cache.
  bool operator<(const SampledThread& other) const {
    return std::tie(jvm, id, name, is_virtual) < std::tie(other.jvm, other.id, other.name, other.is_virtual);
  }
};

// Numbers distinct values in order of appearance.
template <class Value>
class Numbering {
 public:
  uint32_t add(Value value) {
    const auto [entry, is_new] = ids_.try_emplace(std::move(value), static_cast<uint32_t>(values_.size()));
    if (is_new) values_.push_back(&entry->first);
    return entry->second;
  }
  // kNoId if it was never added.
  uint32_t find(const Value& value) const {
    const auto entry = ids_.find(value);
    return entry == ids_.end() ? kNoId : entry->second;
  }
  // Returns the id here of each of the other's values.
  std::vector<uint32_t> add_all(Numbering other) {
    std::vector<uint32_t> ids(other.size());
    const bool is_first = size() == 0;
    for (uint32_t id = 0; id < ids.size(); ++id) ids[id] = is_first ? id : add(other[id]);
    if (is_first) *this = std::move(other);
    return ids;
  }
  const Value& operator[](uint32_t id) const { return *values_[id]; }
  uint32_t size() const { return static_cast<uint32_t>(values_.size()); }

  Numbering() = default;
  Numbering(Numbering&&) noexcept = default;
  Numbering& operator=(Numbering&&) noexcept = default;

 private:
  std::map<Value, uint32_t> ids_;
  std::vector<const Value*> values_;
};

// What is known of a wait beyond its stack, which a filter may have trimmed.
struct WaitContext {
  model::WaitShape shape;
  model::Counterpart counterpart = model::Counterpart::kUnknown;  // As far as one chunk shows it.
  std::string peer;                                               // "host:port" or a path, or empty.

  auto operator<=>(const WaitContext&) const = default;
};

// What the ids in a Sample stand for. Its stack and its thread are never kNoId.
struct SampleTables {
  StackTable stacks;
  Numbering<SampledThread> threads;
  Numbering<std::string> classes;
  Numbering<WaitContext> contexts;
  std::vector<FrameId> charged_frames;  // By stack, once note_charged_frames() has run.
};

// Of a row that has a context.
model::RestFinder::Wait wait_in(const SampleTables& tables, const Sample& row);

struct Profile {
  model::ProfileKind kind = model::ProfileKind::kCpu;
  const model::SampleSource* source = nullptr;  // Null if there are no samples. Where JVMs differ, the best.
  model::WeightUnit unit = model::WeightUnit::kSamples;
  int64_t period_nanos = 0;  // What a weight of one sample stands for, or 0 if that is unknown.
  int64_t resolution = SampleRows::kTimeless;

  std::vector<Sample> rows;
  std::vector<Sample> idle_rows;  // Of kWait and kExceptions. They are no part of the profile.
  Weight weight;                  // Of `rows`.
  bool is_lower_bound = false;    // Some row is throttled.
  bool is_by_wall_clock = false;  // Of kCpu: its samples are the running threads among those of a wall clock.
  bool is_estimated = false;      // Some row's Weight::nanos is not just its samples times their period.
  // What a reader must know: the source if it is not the usual one, and what was left out.
  std::vector<std::string> notes;

  const model::ProfileDescription& description() const { return model::describe(kind); }
  // Sets the idle ones apart, and weighs the others.
  void set_rows(std::vector<Sample> all);
};

// Of CPU or wall-clock time: makes the time that the samples stand for their total. Returns false if their
// period had to be assumed.
bool weigh_in_nanoseconds(Profile& profile);

struct Samples : SampleTables {
  std::array<Profile, model::kProfileKinds.size()> profiles;  // Those that were not asked for are empty.
  Coverage coverage;
  model::RecordedSettings settings;            // Of all JVMs.
  std::map<size_t, model::CpuUse> cpu_by_jvm;  // Of those whose CPU profile is from the JDK's sampler.

  std::map<size_t, model::RestFinder> rests;  // By JVM.
  std::map<size_t, std::array<const model::SampleSource*, model::kProfileKinds.size()>> sources_by_jvm;

  const Profile& operator[](model::ProfileKind kind) const { return profiles[static_cast<size_t>(kind)]; }
  // Null if that JVM has no such samples.
  const model::SampleSource* source_in(size_t jvm, model::ProfileKind kind) const {
    return sources_by_jvm.at(jvm)[static_cast<size_t>(kind)];
  }
  model::CpuUse cpu_use() const;  // Of all those JVMs.
  // The first that has samples, or null.
  const Profile* first_profile() const;
};

// The row with the time that its samples stand for as its total.
Sample in_nanoseconds(Sample row);

// The rows without their times, added up by stack and by what else is kept. A thread is kept by its name, as
// the first thread that has it.
struct SumBy {
  bool thread = false;
  bool subject = false;
  bool activity = false;  // And whether it was throttled.
};
std::vector<Sample> sum_rows(const SampleTables& tables, std::span<const Sample> rows, SumBy by,
                             const std::function<bool(const Sample&)>& is_wanted = nullptr);

}  // namespace jfr::analysis

// The one table that says what a sample is, for the JDK, async-profiler and Datadog's profiler.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "libformat/types/type.h"

namespace jfr {

// In the order in which a command looks for samples when the user names no profile.
enum class ProfileKind : uint8_t { kCpu, kWall, kAlloc, kLock, kNative };
inline constexpr std::array kProfileKinds{ProfileKind::kCpu, ProfileKind::kWall, ProfileKind::kAlloc,
                                          ProfileKind::kLock, ProfileKind::kNative};

enum class WeightUnit : uint8_t { kSamples, kBytes, kNanoseconds };

struct ProfileDescription {
  std::string_view name;   // As in --profile.
  std::string_view title;  // "Allocation".
  WeightUnit unit;
  std::string_view how_to_record;
};

const ProfileDescription& describe(ProfileKind kind);
std::optional<ProfileKind> find_profile_kind(std::string_view name);

// An event type whose events are samples. A sample weighs `weight_field` times `factor_field`, rounded to the
// nearest whole number. A field that is not named counts as 1, and a time span counts in nanoseconds.
struct SampleEvent {
  std::string_view name;  // "jdk.X" also stands for JDK 9's "com.oracle.jdk.X".
  std::string_view weight_field;
  std::string_view factor_field;
  std::string_view class_field;  // What was allocated or waited for.
  bool only_locks = false;       // Only events whose class passes is_lock_class() are samples.

  bool matches(const Type& type) const;
};

// Event types that complement each other, so that their samples add up.
struct SampleSource {
  ProfileKind kind;
  std::span<const SampleEvent> events;
  std::string_view caveat;  // What a reader must know about these samples, if anything.

  // Null unless `type` is one of the events.
  const SampleEvent* find(const Type& type) const;
  // "jdk.A and jdk.B".
  std::string event_names() const;
};

// The best first. They measure the same thing in different ways and a recording may hold several, so a
// profile is made of one alone: the first that has a sample anywhere in the input.
std::span<const SampleSource> sample_sources(ProfileKind kind);

// Whether a thread that parks on this class, named with dots, contends for a lock. One that parks on a
// condition or a queue is merely idle.
bool is_lock_class(std::string_view class_name);

}  // namespace jfr

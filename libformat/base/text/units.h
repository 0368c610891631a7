// Quantities as people type them: a number, perhaps with a fraction, optional spaces, then a unit.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace jfr {

inline constexpr int64_t kNanosPerMicro = 1'000;
inline constexpr int64_t kNanosPerMilli = 1'000'000;
inline constexpr int64_t kNanosPerSecond = 1'000'000'000;
inline constexpr int64_t kNanosPerMinute = 60 * kNanosPerSecond;
inline constexpr int64_t kNanosPerHour = 60 * kNanosPerMinute;
inline constexpr int64_t kNanosPerDay = 24 * kNanosPerHour;

// The length of one of `ns us ms s m h d`.
std::optional<int64_t> nanos_per_unit(std::string_view unit);

// `20ms`, `1.5 s` or `1m30s` in nanoseconds. Nothing if malformed, negative or beyond 64 bits.
std::optional<int64_t> parse_duration(std::string_view text);

// `512`, `64k`, `1.5MB` or `2 GiB` in bytes. As in the JVM, every prefix is a power of 1024, in either case.
std::optional<int64_t> parse_size(std::string_view text);

}  // namespace jfr

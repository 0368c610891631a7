// How a JDK states its version, and how its JVMs name their repositories.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace jfr {

// From the line JAVA_VERSION="17.0.2" in the text of a JDK's file `release`. Empty if there is none.
std::string java_version_in_release(std::string_view release);

// A repository is named yyyy_MM_dd_HH_mm_ss_PID, with the id that the JVM sees for itself.
std::optional<int64_t> pid_in_repository_name(std::string_view path);

}  // namespace jfr

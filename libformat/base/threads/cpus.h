#pragma once

#include <cstddef>
#include <filesystem>

namespace jfr {

// The CPUs that this process may use, by its affinity mask and its control group's quota.
size_t available_cpus();

// The least quota of this process's control group and those above it, rounded up, or SIZE_MAX if none has
// one. `root` holds proc and sys.
size_t cpus_by_quota(const std::filesystem::path& root);

}  // namespace jfr

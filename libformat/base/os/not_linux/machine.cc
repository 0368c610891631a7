#include <thread>

#include "libformat/base/os/files.h"
#include "libformat/base/os/system.h"

namespace jfr::os {

UniqueFd create_unnamed_file(const std::string&, Permissions) { return UniqueFd(); }
bool name_file(int, const std::string&) { return false; }
void widen_pipe(int) {}
void expect_to_append(int, size_t) {}
void keep_freed_memory() {}
void release_freed_memory() {}
size_t schedulable_cpus() { return std::thread::hardware_concurrency(); }
void move_to_other_cpu(const Thread&) {}

}  // namespace jfr::os

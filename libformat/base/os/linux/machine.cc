#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <thread>

#include "libformat/base/os/files.h"
#include "libformat/base/os/system.h"

namespace jfr::os {

UniqueFd create_unnamed_file(const std::string& folder, Permissions permissions) {
  if (!status_of("/proc/self/fd")) return UniqueFd();  // name_file() will need that folder.
  return UniqueFd(::open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, permissions));
}

bool name_file(int fd, const std::string& path) {
  const std::string open_file = "/proc/self/fd/" + std::to_string(fd);
  return ::linkat(AT_FDCWD, open_file.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

void widen_pipe(int fd) { ::fcntl(fd, F_SETPIPE_SZ, 1 << 20); }

// ext4 reserves the blocks of a write one by one, which is a quarter of its time. Elsewhere this may do harm:
// Btrfs would not compress the blocks, and tmpfs would clear them first.
void expect_to_append(int fd, size_t size) {
  constexpr int kExt4 = 0xEF53;
  struct statfs system {};
  if (::fstatfs(fd, &system) == 0 && system.f_type == kExt4)
    ::fallocate(fd, FALLOC_FL_KEEP_SIZE, ::lseek(fd, 0, SEEK_END), static_cast<off_t>(size));
}

void keep_freed_memory() {
#ifdef __GLIBC__
  ::mallopt(M_MMAP_THRESHOLD, 4 << 20);
  ::mallopt(M_TRIM_THRESHOLD, 48 << 20);
  ::mallopt(M_TOP_PAD, 1 << 20);
#endif
}

void release_freed_memory() {
#ifdef __GLIBC__
  ::malloc_trim(0);
#endif
}

size_t schedulable_cpus() {
  cpu_set_t allowed;
  if (::sched_getaffinity(0, sizeof allowed, &allowed) != 0) return std::thread::hardware_concurrency();
  return static_cast<size_t>(CPU_COUNT(&allowed));
}

void move_to_other_cpu(const Thread& thread) {
  cpu_set_t allowed;
  // A seccomp filter, such as systemd's, may kill the process for calling sched_setaffinity.
  if (::prctl(PR_GET_SECCOMP) > 0 || ::sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  cpu_set_t others = allowed;
  CPU_CLR(::sched_getcpu(), &others);
  ::pthread_setaffinity_np(thread.handle(), sizeof others, &others);
  ::pthread_setaffinity_np(thread.handle(), sizeof allowed, &allowed);
}

}  // namespace jfr::os

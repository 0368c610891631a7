// The calls that only Linux has. Elsewhere they compile, and require_attach_support() throws.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "libformat/base/files/file.h"
#include "libformat/live/jvm/process.h"

namespace jfr {

void require_attach_support();

struct Credentials {
  uid_t user = 0;
  gid_t group = 0;
  std::vector<gid_t> other_groups;
};

// While it lives, this thread of a program run by root has no more rights than `credentials`. Without root,
// it does nothing.
class ActingAs {
 public:
  explicit ActingAs(const Credentials& credentials);
  ActingAs(const ActingAs&) = delete;
  ActingAs& operator=(const ActingAs&) = delete;
  ~ActingAs() { restore(); }

 private:
  void restore();

  bool has_switched_ = false;
  Credentials own_;
};

// A handle on an entry of a folder, for fstat() and the *at() calls. It opens no device and waits for no
// pipe, and unless `follows_link` it stands for a link itself.
UniqueFd open_handle(int folder, const std::string& name, bool follows_link = false);
// A path that leads to the very file behind a handle.
std::string path_of_handle(const UniqueFd& handle);

// A UNIX stream socket that does not block.
UniqueFd new_local_socket();
// The process that listens at the other end, or 0 if it is unknown.
int64_t peer_process_id(const UniqueFd& socket);

// Becomes readable when an entry is created in the folder, and never blocks. Empty if that cannot be had.
UniqueFd watch_for_new_entries(const UniqueFd& folder);
// The names of those created since the last call, even if they are gone by now. `watch` may be -1.
std::vector<std::string> take_new_entries(int watch);

// Since it was forked.
std::chrono::nanoseconds age_of(const Process& process);

// Cannot hit a later process with the same id, on Linux 5.1 and later.
void send_signal(const Process& process, int signal);

}  // namespace jfr

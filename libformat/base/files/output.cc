#include "libformat/base/files/output.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>

#include "libformat/base/error.h"

namespace jfr {

void FdOutput::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(fd_, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<size_t>(written));
    } else if (errno == EPIPE) {
      throw ClosedPipe();
    } else if (errno == EAGAIN) {  // The parent process may have left the descriptor non-blocking.
      pollfd writable{.fd = fd_, .events = POLLOUT, .revents = 0};
      ::poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      throw_system_error("write to", name_);
    }
  }
}

}  // namespace jfr

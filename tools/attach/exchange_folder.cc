#include "tools/attach/exchange_folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <random>

#include "libformat/base/error.h"
#include "libformat/base/files/output.h"

namespace jfr {

ExchangeFolder::ExchangeFolder(const JvmFiles& files)
    : files_(files), name_("jfr-exchange-" + random_tag()), parent_(files.find("/tmp")) {
  const ActingAs acting(files_.user());
  if (parent_ && ::mkdirat(parent_.get(), name_.c_str(), 0700) == 0)
    folder_ = open_handle(parent_.get(), name_);
  if (!folder_) throw_system_error("create a folder in", "the JVM's /tmp");
}

ExchangeFolder::~ExchangeFolder() {
  // After an interrupt, the JVM may yet create its file.
  constexpr int kAttempts = 3;
  try {
    const ActingAs acting(files_.user());
    for (int attempt = 0; attempt < kAttempts; ++attempt) {
      for (const std::string& name : files_.list(folder_)) ::unlinkat(folder_.get(), name.c_str(), 0);
      if (::unlinkat(parent_.get(), name_.c_str(), AT_REMOVEDIR) == 0) break;
    }
  } catch (const Error&) {
    // Removing it with our own rights would not be safe.
  }
}

void ExchangeFolder::write(const std::string& name, std::string_view content) const {
  const ActingAs acting(files_.user());
  const UniqueFd file(::openat(folder_.get(), name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file) throw_system_error("create", "the JVM's " + path_of(name));
  FdOutput(file.get(), "the JVM's " + path_of(name)).write(content);
}

std::string random_tag() { return fmt::format("{:08x}", std::random_device()()); }

}  // namespace jfr

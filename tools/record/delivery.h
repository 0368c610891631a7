#pragma once

#include <optional>
#include <string>

#include "libformat/base/atomic_file.h"
#include "tools/cli/console.h"

namespace jfr {

// Where a recording from a JVM goes: a file, compressed if its name says so, or "-" for standard output.
// Make it before troubling the JVM, so that a path that cannot be written fails first.
class Delivery {
 public:
  Delivery(std::string path, Console& console);

  // `source` names the JVM.
  void deliver(UniqueFd file, const std::string& source);

 private:
  std::string path_;
  Console& console_;
  std::optional<AtomicFile> file_;
};

// "wrote app.jfr (1.5 MB)"
std::string describe_written_file(const std::string& path, uint64_t size);

}  // namespace jfr

#pragma once

#include "tests/support/process.h"

namespace jfr {
inline namespace test {

// A new child, and our ends of its standard streams. An end is closed where the stream is a file.
struct Spawned {
  pid_t pid;
  UniqueFd in;
  UniqueFd out;
  UniqueFd err;
};

// The child leads a process group of its own, and dies with this process.
Spawned spawn(std::vector<std::string> command, const RunOptions& options);

}  // namespace test
}  // namespace jfr

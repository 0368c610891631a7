#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libformat/input/input.h"

namespace jfr {

// The part of a recording that the user asked for, in the words of the command line.
struct Selection {
  std::optional<std::string> from;
  std::optional<std::string> to;
  std::vector<std::string> threads;       // Globs.
  std::vector<std::string> contexts;      // FIELD=VALUE, all of which must hold.
  std::vector<std::string> stack_filter;  // pkg.Class or pkg.Class::method, with globs.
  bool app = false;                       // Adds the JDK's own classes to the stack filter.
};

}  // namespace jfr

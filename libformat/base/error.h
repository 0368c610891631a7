#pragma once

#include <string_view>

#include "jfr/error.h"

namespace jfr {

// Throws Error("could not <action> <subject>: <what errno says>").
[[noreturn]] void throw_system_error(std::string_view action, std::string_view subject);

}  // namespace jfr

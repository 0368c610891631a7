// Telling by its content whether a file that is in the way can be made again. One that cannot be read is
// none of these.
#pragma once

#include <string>
#include <string_view>

namespace jfr {

// Whether it starts as this program's results in that format do. `format` is as in --format, or "jfc".
bool looks_like_a_result(const std::string& path, std::string_view format);

bool holds_a_recording(const std::string& path);

}  // namespace jfr

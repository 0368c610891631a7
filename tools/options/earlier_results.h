// Telling by its content whether a file that is in the way can be made again. One that cannot be read is
// none of these.
#pragma once

#include <string>

namespace jfr {

// Whether it starts as this program's pages, reports, tables and profiles do, or is a .jfc file.
bool looks_like_a_result(const std::string& path);

bool holds_a_recording(const std::string& path);

}  // namespace jfr

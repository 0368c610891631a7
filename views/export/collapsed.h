#pragma once

#include "libformat/base/files/output.h"
#include "views/profile/profile.h"

namespace jfr {

// A line "root;...;leaf weight" for each stack. A semicolon or control character in a name becomes "_".
void write_collapsed(const Profile& profile, Output& out);

}  // namespace jfr

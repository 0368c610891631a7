#pragma once

#include <string>

#include "libformat/os/files.h"

namespace jfr::os {

// Waits until no other process holds this lock on the folder. It is held until the descriptor is closed or
// the process ends, and keeps nobody from using the folder.
UniqueFd lock_folder(const std::string& path);

}  // namespace jfr::os

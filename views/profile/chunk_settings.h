#pragma once

#include "libformat/reader/chunk.h"
#include "libformat/settings/setting_value.h"

namespace jfr {

// The settings that the chunk records, whatever the selection. Where one changed, its last value.
Settings chunk_settings(const Chunk& chunk);

}  // namespace jfr

// A small file can use one long constant endlessly. The limits on that are enforced here, before any command
// sees the constants, so that no command needs its own.
#pragma once

#include <vector>

#include "libformat/reader/chunk.h"

namespace jfr {

// By slot, or empty if there are none. They are reported to the chunk as damage. With constants of usual
// sizes, this only looks at the sizes.
std::vector<bool> find_constants_over_limits(const Chunk& chunk, const ConstantPools& pools);

}  // namespace jfr

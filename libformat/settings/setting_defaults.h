#pragma once

#include "libformat/settings/setting_value.h"
#include "libformat/types/metadata.h"

namespace jfr {

// Adds what each setting of these types is when nothing sets it.
void read_setting_defaults(const Metadata& metadata, Settings& defaults);

}  // namespace jfr

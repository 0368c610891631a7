#pragma once

#include "libformat/settings/setting_value.h"

namespace jfr {

class Chunk;
class Input;

struct RecordedSettings {
  // From the jdk.ActiveSetting events, so empty without them. Where a setting changed, its last value.
  Settings values;
  // What each setting is when nothing sets it, from the metadata.
  Settings defaults;
};

RecordedSettings read_recorded_settings(Input& input);

// The values that one chunk records, whatever the selection, for use in another pass.
Settings chunk_settings(const Chunk& chunk);

}  // namespace jfr

#pragma once

#include <string>

#include "libformat/scrub/scrub.h"

namespace jfr {

// Where the copy is and what it lacks, in the JDK's format.
std::string describe_removals(const ScrubReport& report, const std::string& path);

// A row for each place and reason, under `heading`.
std::string describe_secrets(const RedactionTally& tally, std::string_view heading);

}  // namespace jfr

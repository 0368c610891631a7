// "Nothing wrong" is a claim. These are the reasons why one recording may not support it.
#pragma once

#include <vector>

#include "views/diagnosis/evidence/examined_jvm.h"
#include "views/diagnosis/finding.h"

namespace jfr {

// The pools that kept taking up work and then left no trace until the end, if no thread dump says why.
std::vector<std::pair<const BookedPool*, Period>> silent_pools(const ExaminedJvm& jvm);

std::vector<BlindSpot> find_blind_spots(const ExaminedJvm& jvm);

}  // namespace jfr

#pragma once

#include <vector>

#include "views/diagnosis/finding.h"

namespace jfr {

// Joins warnings that explain each other into stories, and puts the worst story first: by severity, then one
// that most of the JVMs do not have, then by harm. A cause is as severe as its worst symptom.
void rank_findings(std::vector<Finding>& findings, size_t jvm_count);

}  // namespace jfr

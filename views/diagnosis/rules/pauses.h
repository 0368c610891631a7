// Findings on time in which all threads stood still.
#pragma once

#include "views/diagnosis/rules/rule.h"

namespace jfr {

// A service feels each pause. A batch job minds only their share of all its time.
Loss weigh_stops(const ExaminedJvm& jvm, const Series& pauses);

// The pauses in the loss's period.
Tally pauses_of(const Loss& loss, const Series& pauses);

// Adds a finding whose evidence counts the pauses, calling each a `noun`.
Finding& add_stops(const ExaminedJvm& jvm, Verdict& verdict, const Loss& loss, const Series& pauses,
                   std::string_view noun, std::string title);

}  // namespace jfr

#pragma once

#include <optional>
#include <string>

#include "views/profile/sample_collector.h"

namespace jfr {

// One profile of two recordings. A side without samples is a result too: the contention may be gone.
struct Comparison {
  ProfileKind kind;
  SampleSet before;
  SampleSet after;
};

// Without a `kind`, takes the first that has samples. Warns if the sides were not sampled alike.
Comparison read_comparison(Input& before, Input& after, std::optional<ProfileKind> kind,
                           const StackDetail& detail);

// Throws Error if neither side has samples.
void require_samples(const Comparison& comparison);

// "Before: a.jfr (500 samples in 10 s). After: b.jfr (900 samples in 20 s)."
std::string describe_comparison(const Comparison& comparison);

}  // namespace jfr

#pragma once

#include <string>

#include "views/profile/sample_sources.h"
#include "views/value/scalar.h"

namespace jfr {

// "samples", "bytes" or "nanoseconds".
std::string_view unit_name(WeightUnit unit);

// "1 row" or "1,234 rows".
std::string count_text(int64_t count, std::string_view noun);

// "1,234 samples", "1.5 MB" or "20.0 ms".
std::string weight_text(int64_t weight, WeightUnit unit);

Scalar weight_scalar(int64_t weight, WeightUnit unit);

}  // namespace jfr

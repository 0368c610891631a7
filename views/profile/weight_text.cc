#include "views/profile/weight_text.h"

#include "views/value/cell_text.h"

namespace jfr {

std::string_view unit_name(WeightUnit unit) {
  return unit == WeightUnit::kSamples ? "samples" : unit == WeightUnit::kBytes ? "bytes" : "nanoseconds";
}

std::string count_text(int64_t count, std::string_view noun) {
  return cell_text(Scalar::integer(count)) + ' ' + std::string(noun) + (count == 1 ? "" : "s");
}

std::string weight_text(int64_t weight, WeightUnit unit) {
  return unit == WeightUnit::kSamples ? count_text(weight, "sample") : cell_text(weight_scalar(weight, unit));
}

Scalar weight_scalar(int64_t weight, WeightUnit unit) {
  return unit == WeightUnit::kSamples ? Scalar::integer(weight)
         : unit == WeightUnit::kBytes ? Scalar::bytes(weight)
                                      : Scalar::duration(weight);
}

}  // namespace jfr

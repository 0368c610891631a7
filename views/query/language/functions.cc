#include "views/query/language/functions.h"

#include <algorithm>

#include "libformat/base/text/strings.h"

namespace jfr {
namespace {

constexpr QueryFunction aggregating(std::string_view name, Aggregate aggregate, Aggregate family,
                                    std::string_view heading_prefix) {
  return {name, Op::kAggregate, 1, 1, aggregate, family, heading_prefix};
}

constexpr QueryFunction kQueryFunctions[] = {
    aggregating("COUNT", Aggregate::kCount, Aggregate::kCount, ""),
    aggregating("SUM", Aggregate::kSum, Aggregate::kSum, "Total "),
    aggregating("AVG", Aggregate::kAverage, Aggregate::kSum, "Avg. "),
    aggregating("MIN", Aggregate::kMin, Aggregate::kMin, "Min. "),
    aggregating("MAX", Aggregate::kMax, Aggregate::kMax, "Max. "),
    aggregating("MEDIAN", Aggregate::kMedian, Aggregate::kMedian, "Median "),
    aggregating("P90", Aggregate::kP90, Aggregate::kMedian, "P90 "),
    aggregating("P95", Aggregate::kP95, Aggregate::kMedian, "P95 "),
    aggregating("P99", Aggregate::kP99, Aggregate::kMedian, "P99 "),
    aggregating("P999", Aggregate::kP999, Aggregate::kMedian, "P99.9 "),
    aggregating("STDEV", Aggregate::kStdev, Aggregate::kStdev, "Std. Dev. "),
    aggregating("FIRST", Aggregate::kFirst, Aggregate::kFirst, ""),
    aggregating("LAST", Aggregate::kLast, Aggregate::kLast, ""),
    aggregating("LAST_BATCH", Aggregate::kLastBatch, Aggregate::kLastBatch, ""),
    aggregating("DIFF", Aggregate::kDiff, Aggregate::kDiff, "Change in "),
    aggregating("UNIQUE", Aggregate::kUnique, Aggregate::kSet, "Unique "),
    aggregating("SET", Aggregate::kSet, Aggregate::kSet, ""),
    aggregating("LIST", Aggregate::kList, Aggregate::kList, ""),
    aggregating("LAST_KNOWN", Aggregate::kLastKnown, Aggregate::kLastKnown, ""),
    // The long names are those of the JDK's --verbose.
    aggregating("AVERAGE", Aggregate::kAverage, Aggregate::kSum, ""),
    aggregating("MINIMUM", Aggregate::kMin, Aggregate::kMin, ""),
    aggregating("MAXIMUM", Aggregate::kMax, Aggregate::kMax, ""),
    aggregating("DIFFERENCE", Aggregate::kDiff, Aggregate::kDiff, ""),
    {"SHARE", Op::kShare, 1, 2},
    {"BUCKET", Op::kBucket, 2, 2},
    {"ROUND", Op::kRound, 1, 1},
    {"COALESCE", Op::kCoalesce, 2, limits::kQueryTerms},
    {"GREATEST", Op::kGreatest, 2, limits::kQueryTerms},
    {"LEAST", Op::kLeast, 2, limits::kQueryTerms},
};

}  // namespace

std::span<const QueryFunction> query_functions() { return kQueryFunctions; }

const QueryFunction* find_query_function(std::string_view name) {
  for (const QueryFunction& function : kQueryFunctions) {
    if (equals_ignoring_case(function.name, name)) return &function;
  }
  return nullptr;
}

const QueryFunction& function_of(Aggregate aggregate) {
  return *std::find_if(std::begin(kQueryFunctions), std::end(kQueryFunctions),
                       [&](const QueryFunction& function) { return function.aggregate == aggregate; });
}

}  // namespace jfr

#pragma once

#include <span>
#include <string_view>

#include "views/query/language/query.h"

namespace jfr {

struct QueryFunction {
  std::string_view name;
  Op op;
  size_t least_arguments = 1;
  size_t most_arguments = 1;
  Aggregate aggregate = Aggregate::kCount;
  Aggregate family = Aggregate::kCount;  // The aggregate whose state this one is read from.
  std::string_view heading_prefix;
};

std::span<const QueryFunction> query_functions();
// By name, in any case. Null if there is none.
const QueryFunction* find_query_function(std::string_view name);
const QueryFunction& function_of(Aggregate aggregate);

}  // namespace jfr

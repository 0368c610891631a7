#pragma once

#include "views/query/language/query.h"

namespace jfr {

// Throws QueryError for an analysed query that would run, but whose result would not mean what it seems to.
void refuse_traps(const Query& query);

}  // namespace jfr

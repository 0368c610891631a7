#pragma once

#include "libformat/input/input.h"
#include "views/catalogue/catalogue.h"
#include "views/table/table.h"

namespace jfr {

// Runs the view on both inputs without its LIMIT, and compares the results as compare_tables() does.
Table compare_view(const View& view, Input& before, Input& after, size_t limit);

}  // namespace jfr

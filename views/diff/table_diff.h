#pragma once

#include "views/table/table.h"

namespace jfr {

// Joins two results of one view by their keys. Each number of a group gives a row with its value before and
// after, and the groups that changed most come first. Only the first `limit` groups are kept.
// Throws Error unless the rows have keys, or there is only one.
Table compare_tables(const Table& before, const Table& after, std::string_view view, size_t limit);

}  // namespace jfr

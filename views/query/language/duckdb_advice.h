// Joins, subqueries and windows are left to DuckDB, and the errors about them say how to get there.
#pragma once

#include <string>
#include <string_view>

namespace jfr {

inline constexpr std::string_view kCommaIsNoJoin =
    "no event has the fields of both types: a comma after FROM is a union, not a join";

// The commands that export the recording and run this query on the export, with its commas as joins.
std::string advice_to_use_duckdb(std::string_view query);

// For a query that does not parse: throws QueryError with that advice if it has a join, a subquery or a
// window.
void refuse_what_duckdb_does(std::string_view query);

}  // namespace jfr

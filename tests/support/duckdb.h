// DuckDB, as an independent reader of Parquet and a second opinion on SQL.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "tests/support/process.h"

namespace jfr {
inline namespace test {

bool has_duckdb();

#define JFR_REQUIRE_DUCKDB() \
  if (!::jfr::has_duckdb()) GTEST_SKIP() << "needs duckdb on PATH; ./dev installs it if micromamba is there"

// Runs statements in a folder, up to the first error. Unless `flags` choose a format, such as -csv, a row is
// "a|b|NULL" and there is no header.
Outcome run_duckdb(const std::string& sql, const std::string& directory,
                   const std::vector<std::string>& flags = {});

// What they printed. Fails the test if any of them fails.
std::string duckdb_output(const std::string& sql, const std::string& directory,
                          const std::vector<std::string>& flags = {});

}  // namespace test
}  // namespace jfr

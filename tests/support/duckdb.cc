#include "tests/support/duckdb.h"

namespace jfr {
inline namespace test {

bool has_duckdb() {
  static const bool is_found = run_program({"sh", "-c", "command -v duckdb"}).status == 0;
  return is_found;
}

Outcome run_duckdb(const std::string& sql, const std::string& directory,
                   const std::vector<std::string>& flags) {
  std::vector<std::string> command{"duckdb", "-batch", "-bail", "-nullvalue", "NULL"};
  if (flags.empty()) command.insert(command.end(), {"-list", "-noheader"});
  command.insert(command.end(), flags.begin(), flags.end());
  // Left to itself, it downloads the extensions that it misses.
  return run_program(command, {.input = "SET autoinstall_known_extensions = false;\n" + sql + '\n',
                               .env = {"HOME=" + directory},
                               .directory = directory});
}

std::string duckdb_output(const std::string& sql, const std::string& directory,
                          const std::vector<std::string>& flags) {
  const Outcome outcome = run_duckdb(sql, directory, flags);
  EXPECT_EQ(outcome.status, 0) << sql << '\n' << outcome.err;
  return outcome.out;
}

}  // namespace test
}  // namespace jfr

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace jfr {

struct DuckDbCommand {
  std::string command;             // For a shell, in the folder that holds the export `tables`.
  std::vector<std::string> notes;  // What has to be adapted by hand, or means something else there.
};

// Goes by the words alone, since the query may not parse and no recording has been read.
DuckDbCommand translate_for_duckdb(std::string_view query, bool commas_join);

}  // namespace jfr

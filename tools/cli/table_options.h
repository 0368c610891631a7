#pragma once

#include <optional>
#include <string>

#include "tools/cli/command_line.h"
#include "views/table/table.h"

namespace jfr {

// --format, --width, --truncate and --cell-height, defined once. Construct it before CommandLine::parse().
class TableOptions {
 public:
  explicit TableOptions(CommandLine& line);
  TableOptions(const TableOptions&) = delete;
  TableOptions& operator=(const TableOptions&) = delete;

  TableFormat format() const;

 private:
  std::string syntax_ = "table";
  std::string truncation_;
  std::optional<int64_t> width_;
  std::optional<int64_t> cell_height_;
};

}  // namespace jfr

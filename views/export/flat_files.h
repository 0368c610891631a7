#pragma once

#include <cstdint>
#include <string>

#include "libformat/input/input.h"
#include "libformat/select/type_filter.h"
#include "views/export/flat_rows.h"

namespace jfr {

struct FlatExport {
  std::string folder;  // Made if it does not exist.
  FlatSyntax syntax = FlatSyntax::kCsv;
  size_t stack_depth = SIZE_MAX;
};

struct FlatExportCounts {
  int64_t files = 0;
  int64_t rows = 0;
};

// Writes a file for each type that has selected events. No file appears until all are written. The input must
// expect a second pass, since the first finds the columns.
FlatExportCounts export_flat_files(Input& input, TypeFilters& filters, const FlatExport& request);

}  // namespace jfr

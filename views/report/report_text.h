#pragma once

#include <cstdint>
#include <string>

#include "views/diagnosis/wording.h"
#include "views/report/report.h"

namespace jfr {

struct ReportScreen {
  size_t columns = 120;
  size_t rows = SIZE_MAX;  // To fit them, the report drops its blank lines and then its lesser parts.
  bool has_colour = false;
  bool shows_all = false;  // Then it drops nothing.
};

// `operands` end each command that it suggests. No control character of a recording gets into the text.
std::string report_as_text(const Report& report, const CommandOperands& operands, const ReportScreen& screen);

}  // namespace jfr

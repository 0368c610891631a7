#pragma once

#include "libformat/base/files/output.h"
#include "views/report/report.h"

namespace jfr {

// `operands` end each command that it suggests.
void write_report_page(const Report& report, const std::string& operands, TaskPool& tasks, Output& out);

}  // namespace jfr

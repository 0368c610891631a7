#pragma once

#include "libformat/base/files/output.h"
#include "libformat/redact/page_redactor.h"
#include "views/report/report.h"

namespace jfr {

// `operands` end each command that it suggests.
void write_report_page(const Report& report, const std::string& operands, const PageRedactor& redactor,
                       TaskPool& tasks, Output& out);

}  // namespace jfr

#pragma once

#include "libformat/select/selection.h"
#include "views/diagnosis/wording.h"
#include "views/html/page.h"
#include "views/report/report.h"
#include "views/report/timeline.h"

namespace jfr {

// What makes the commands on a page read the samples that it shows.
struct PageCommands {
  CommandOperands operands;
  Selection selection;      // For its stack filters, which the operands lack.
  std::string sample_type;  // As --samples takes it, or empty.
};

// Asks for what a page needs. The timeline must outlive the pass.
ReportRequest request_for_page(ReportRequest request, PageTimeline& timeline);

// It takes the report's samples.
void write_report_page(Report& report, const PageTimeline& timeline, const Input& input,
                       const PageCommands& commands, const PageTarget& target);

}  // namespace jfr

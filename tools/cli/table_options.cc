#include "tools/cli/table_options.h"

namespace jfr {

TableOptions::TableOptions(CommandLine& line) {
  constexpr int64_t kMostColumns = 1'000'000;
  line.choice(
      "--format", {"table", "json", "csv", "markdown"}, syntax_,
      "How to write the result. JSON and CSV hold whole, raw values: nanoseconds, bytes, fractions and "
      "ISO times.");
  line.integer("--width", width_, 0, kMostColumns,
               "The width of a table. By default it follows the content, up to 120.");
  line.choice("--truncate", {"beginning", "end"}, truncation_,
              "Which end to cut from text that does not fit its cell.");
  line.integer("--cell-height", cell_height_, 0, INT32_MAX,
               "The most lines in a cell. A stack trace shows one frame on each.");
}

TableFormat TableOptions::format() const {
  using Syntax = TableFormat::Syntax;
  TableFormat format{.width = static_cast<size_t>(width_.value_or(0)),
                     .cell_height = static_cast<size_t>(cell_height_.value_or(0))};
  format.syntax = syntax_ == "json"       ? Syntax::kJson
                  : syntax_ == "csv"      ? Syntax::kCsv
                  : syntax_ == "markdown" ? Syntax::kMarkdown
                                          : Syntax::kTable;
  if (!truncation_.empty())
    format.truncation = truncation_ == "end" ? Truncation::kEnd : Truncation::kBeginning;
  return format;
}

}  // namespace jfr

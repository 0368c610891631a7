#include "views/table/table.h"

#include <cassert>

#include "views/table/writers.h"

namespace jfr {

Column& Table::add_column(std::string heading, ScalarKind kind) {
  return columns.emplace_back(Column{.heading = std::move(heading),
                                     .aligns_right = is_quantity(kind) || kind == ScalarKind::kBoolean,
                                     .is_flexible = is_symbol(kind)});
}

void Table::add_row(std::initializer_list<Scalar> row) {
  assert(row.size() == columns.size());
  auto column = columns.begin();
  for (const Scalar cell : row) (column++)->values.push_back(cell);
}

size_t write_table(const Table& table, const TableFormat& format, Output& out) {
  LineWriter lines(out);
  size_t width = 0;
  switch (format.syntax) {
    case TableFormat::Syntax::kTable:
      width = table.is_form ? write_form(table, format, lines) : write_grid(table, format, lines);
      break;
    case TableFormat::Syntax::kJson:
      write_json(table, lines);
      break;
    case TableFormat::Syntax::kCsv:
      write_csv(table, lines);
      break;
    case TableFormat::Syntax::kMarkdown:
      write_markdown(table, lines);
      break;
  }
  lines.flush();
  return width;
}

}  // namespace jfr

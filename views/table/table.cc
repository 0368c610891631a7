#include "views/table/table.h"

#include <cassert>

#include "views/table/table_formats.h"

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
  const size_t width = writer_of(format.syntax).write(table, format, lines);
  lines.flush();
  return width;
}

}  // namespace jfr

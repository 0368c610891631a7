#pragma once

#include <optional>

#include "views/query/execution/query_reader.h"
#include "views/table/table.h"

namespace jfr {

// One query's result over the chunks that were merged so far.
class QueryTotals {
 public:
  QueryTotals(const Query& query, bool measures_hidden_rows);
  QueryTotals(const QueryTotals&) = delete;
  QueryTotals& operator=(const QueryTotals&) = delete;

  // The parts that follow were scanned with a plan of this shape.
  void expect(const QueryShape& shape);
  void merge(ScanResult::OfQuery& part, size_t run);

  const QueryShape& shape() const { return shape_; }
  uint64_t event_count() const { return event_count_; }

  // Once only. It may add to the shape's FitRecord.
  Table finish();

 private:
  // Computes each group's row.
  void turn_groups_into_rows();

  const Query& query_;
  QueryShape shape_;
  std::vector<size_t> column_places_;
  uint64_t event_count_ = 0;
  SymbolTable symbols_;
  SymbolImporter importer_{symbols_};
  std::optional<Groups> groups_;
  Rows rows_;
};

}  // namespace jfr

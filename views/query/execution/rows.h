#pragma once

#include <span>
#include <vector>

#include "views/query/binding/plan.h"
#include "views/query/execution/event_order.h"
#include "views/query/execution/symbol_importer.h"

namespace jfr {

// The rows of a result on their way through ORDER BY and LIMIT. With a limit, only about that many are held.
class Rows {
 public:
  struct Cells {
    CellStyle style;
    std::vector<Scalar> values;  // May lack nulls at its end.
    size_t hidden_width = 0;
  };

  // `key_count` may exceed the query's sort keys: the others ascend, and settle ties.
  Rows(const Query& query, size_t key_count, bool measures_hidden_rows);

  // Adds those that are new.
  void declare_columns(std::span<const QueryShape::RowColumn> columns);

  // False if it is certain to fall beyond the limit, and so was left out.
  bool add_row(EventOrder order, std::span<const Scalar> keys);
  // In the row that was added last.
  void set(size_t column, Scalar value) {
    std::vector<Scalar>& values = columns_[column].values;
    values.resize(order_.size());
    values.back() = value;
  }

  // Column i of `part` is `places[i]` here.
  void merge(const Rows& part, std::span<const size_t> places, SymbolImporter& importer);
  void drop_rows_beyond_limit();

  // Sorted and limited.
  std::vector<Cells> finish();
  // After finish(): what add_row() was given for each row.
  std::span<const EventOrder> orders() const { return order_; }

 private:
  // The best rows, in order if `sorts`, followed by the others.
  std::vector<size_t> rank_rows(size_t best, bool sorts) const;
  void keep_best(bool sorts);
  bool descends(size_t key) const;
  bool is_hopeless(EventOrder order, std::span<const Scalar> keys) const;

  const Query* query_;
  bool measures_hidden_rows_;
  size_t limit_;
  std::vector<EventOrder> order_;
  std::vector<std::vector<Scalar>> keys_;
  std::vector<Cells> columns_;
  // A row that was dropped, so that any after it can be.
  std::optional<EventOrder> dropped_order_;
  Scalar dropped_key_;
  bool first_key_descends_ = false;
};

}  // namespace jfr

#pragma once

#include <string>

#include "views/query/binding/fit_record.h"
#include "views/query/binding/formula.h"

namespace jfr {

// What is known of an expression's values before any is seen.
struct ScalarType {
  ScalarKind kind = ScalarKind::kNull;  // kNull if it never has a value.
  Unit unit = Unit::kNone;
  bool is_flexible = false;
  bool aligns_left = false;  // Although its kind goes right.
  std::string label;         // Empty unless it is a field, or an aggregate of one.

  // With the type that another event type or another chunk gives it. The first one decides.
  void merge(const ScalarType& other);
};

struct TypedFormula {
  Formula formula;
  ScalarType type;
};

// Checks an expression's types and folds its constants. What does not fit becomes null, and goes to the
// record.
class FormulaBinder {
 public:
  FormulaBinder(const Query& query, FitRecord& fit_record) : query_(query), fit_record_(fit_record) {}
  virtual ~FormulaBinder() = default;

  TypedFormula bind(const Expr& expr);
  Formula bind_condition(const Expr& expr);
  // Requires a type that `is_allowed`, which `wanted` puts in words.
  TypedFormula bind_as(const Expr& expr, bool (*is_allowed)(ScalarKind), std::string_view wanted);

 protected:
  // For kField and kInput.
  virtual TypedFormula bind_name(const Expr& expr) = 0;

  const Query& query() const { return query_; }
  FitRecord& fit_record() { return fit_record_; }

 private:
  // These give nothing if the operands do not fit.
  std::optional<ScalarType> check_comparison(const Expr& expr, std::vector<TypedFormula>& operands);
  std::optional<ScalarType> check_calculation(const Expr& expr, const std::vector<TypedFormula>& operands);
  std::string describe(const Expr& expr, const ScalarType& type) const;

  const Query& query_;
  FitRecord& fit_record_;
};

}  // namespace jfr

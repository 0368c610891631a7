#include "views/query/binding/formula_binder.h"

#include <fmt/core.h>

#include <algorithm>

#include "libformat/select/time_bound.h"
#include "views/query/language/lexer.h"

namespace jfr {
namespace {

std::string_view kind_in_words(ScalarKind kind) {
  if (kind == ScalarKind::kBoolean) return "true or false";
  if (kind == ScalarKind::kDuration) return "a duration";
  if (kind == ScalarKind::kTimestamp) return "a time";
  return is_number(kind) ? "a number" : "text";
}

std::string_view advice_on_comparing(ScalarKind a, ScalarKind b) {
  const auto either = [&](ScalarKind kind) { return a == kind || b == kind; };
  if (either(ScalarKind::kTimestamp)) return "; write a time as '2025-01-31T12:00:00Z'";
  if (!is_number(a) && !is_number(b)) return "";
  if (either(ScalarKind::kDuration)) return "; a duration needs a unit, as in 20ms";
  return either(ScalarKind::kBoolean) ? "" : "; text goes in single quotes";
}

// A constant as the kind that it is compared with, where that is plainly meant: '20 ms', 'true', a bare 0.
void convert_constant(TypedFormula& operand, ScalarKind wanted) {
  if (!operand.formula.is_constant() || is_symbol(wanted)) return;
  Scalar value = operand.formula.constant;
  if (value.kind() == ScalarKind::kText) {
    const std::string_view text = value.symbol().text;
    if (wanted == ScalarKind::kTimestamp) {
      const std::optional<TimeBound> bound = text.starts_with('+') ? std::nullopt : TimeBound::parse(text);
      if (bound && !bound->needs_whole_extent()) value = Scalar::timestamp(bound->resolve({}, false).nanos);
    } else if (text == "true" || text == "false") {
      value = Scalar::boolean(text == "true");
    } else {
      value = parse_quantity(text).value_or(value);
    }
  }
  if (wanted == ScalarKind::kDuration && is_number(value.kind()) && value.number() == 0)
    value = Scalar::duration(0);
  if (are_comparable(value.kind(), wanted)) operand = {{.constant = value}, {value.kind(), value.unit()}};
}

Scalar example_of(const ScalarType& type) {
  if (is_symbol(type.kind)) return {};
  return type.kind == ScalarKind::kFloating ? Scalar::floating(1, type.unit)
                                            : Scalar::whole(type.kind, 1, type.unit);
}

bool is_boolean_kind(ScalarKind kind) { return kind == ScalarKind::kBoolean; }

Formula fold_constants(Formula formula) {
  const auto& operands = formula.operands;
  if (formula.op == Op::kAnd || formula.op == Op::kOr) {
    for (const Formula& operand : operands) {
      if (operand.is_constant() && operand.constant.is_identical_to(Scalar::boolean(formula.op == Op::kOr)))
        return operand;
    }
  }
  if (!std::all_of(operands.begin(), operands.end(),
                   [](const Formula& operand) { return operand.is_constant(); }))
    return formula;
  auto no_inputs = [](size_t) { return Scalar(); };
  return {.constant = formula.evaluate(no_inputs)};
}

}  // namespace

void ScalarType::merge(const ScalarType& other) {
  if (kind == ScalarKind::kNull) {
    *this = other;
  } else if (other.kind != ScalarKind::kNull && other.kind != kind) {
    aligns_left = true;
  }
}

std::string FormulaBinder::describe(const Expr& expr, const ScalarType& type) const {
  return fmt::format("{} is {}", expr.place.in(query_.text), kind_in_words(type.kind));
}

TypedFormula FormulaBinder::bind_as(const Expr& expr, bool (*is_allowed)(ScalarKind),
                                    std::string_view wanted) {
  TypedFormula bound = bind(expr);
  if (bound.type.kind == ScalarKind::kNull) return bound;
  if (is_allowed(bound.type.kind)) {
    fit_record_.fits(expr.place, FitRecord::Check::kItsPlace);
    return bound;
  }
  fit_record_.misfits(expr.place,
                      fmt::format("{} is needed here, but {}", wanted, describe(expr, bound.type)),
                      FitRecord::Check::kItsPlace);
  return {};
}

Formula FormulaBinder::bind_condition(const Expr& expr) {
  return bind_as(expr, is_boolean_kind, "a condition").formula;
}

std::optional<ScalarType> FormulaBinder::check_comparison(const Expr& expr,
                                                          std::vector<TypedFormula>& operands) {
  TypedFormula& subject = operands.front();
  for (size_t i = 1; i < operands.size(); ++i) {
    TypedFormula& other = operands[i];
    if (subject.type.kind == ScalarKind::kNull || other.type.kind == ScalarKind::kNull) {
      if (operands.size() == 2) return std::nullopt;
      continue;
    }
    convert_constant(other, subject.type.kind);
    convert_constant(subject, other.type.kind);
    if (!are_comparable(subject.type.kind, other.type.kind)) {
      fit_record_.misfits(expr.place,
                          fmt::format("{}, but {}{}", describe(expr.operands.front(), subject.type),
                                      describe(expr.operands[i], other.type),
                                      advice_on_comparing(subject.type.kind, other.type.kind)));
      return std::nullopt;
    }
  }
  if (subject.type.kind != ScalarKind::kNull) fit_record_.fits(expr.place);
  return ScalarType{ScalarKind::kBoolean};
}

std::optional<ScalarType> FormulaBinder::check_calculation(const Expr& expr,
                                                           const std::vector<TypedFormula>& operands) {
  const ScalarType& a = operands.front().type;
  const ScalarType& b = operands.back().type;
  if (a.kind == ScalarKind::kNull || b.kind == ScalarKind::kNull) return std::nullopt;
  // Trying the operation keeps its rules in one place.
  const Scalar example = expr.op == Op::kRound ? round_to_integer(example_of(a))
                                               : calculate(expr.op, example_of(a), example_of(b));
  if (example.is_null()) {
    fit_record_.misfits(expr.place,
                        fmt::format("this cannot be computed, since {} and {}",
                                    describe(expr.operands.front(), a), describe(expr.operands.back(), b)));
    return std::nullopt;
  }
  const Formula& size = operands.back().formula;
  if (expr.op == Op::kBucket && size.is_constant() && size.constant.number() <= 0) {
    fit_record_.misfits(expr.place, "a bucket's size must be more than 0");
    return std::nullopt;
  }
  fit_record_.fits(expr.place);
  return ScalarType{.kind = example.kind(),
                    .unit = example.unit(),
                    .is_flexible = a.is_flexible,
                    .label = expr.op == Op::kBucket ? a.label : ""};
}

TypedFormula FormulaBinder::bind(const Expr& expr) {
  if (expr.op == Op::kField || expr.op == Op::kInput) return bind_name(expr);
  if (expr.op == Op::kLiteral)
    return {{.constant = expr.literal},
            {expr.literal.kind(), expr.literal.unit(), is_symbol(expr.literal.kind())}};
  if (expr.op == Op::kStar) return {{.constant = Scalar::integer(1)}, {ScalarKind::kInteger}};

  std::vector<TypedFormula> operands;
  for (const Expr& operand : expr.operands) {
    operands.push_back(expr.op <= Op::kNot     ? bind_as(operand, is_boolean_kind, "a condition")
                       : expr.op == Op::kLike  ? bind_as(operand, is_symbol, "text")
                       : expr.op == Op::kRound ? bind_as(operand, is_number, "a number")
                                               : bind(operand));
  }
  std::optional<ScalarType> type = ScalarType{ScalarKind::kBoolean};
  if (expr.op >= Op::kCoalesce) {
    type = ScalarType();
    for (const TypedFormula& operand : operands) type->merge(operand.type);
  } else if (expr.op >= Op::kAdd) {
    type = check_calculation(expr, operands);
  } else if (expr.op >= Op::kIn) {
    type = check_comparison(expr, operands);
  }
  if (!type) return {};
  Formula formula{.op = expr.op};
  for (TypedFormula& operand : operands) formula.operands.push_back(std::move(operand.formula));
  return {fold_constants(std::move(formula)), std::move(*type)};
}

}  // namespace jfr

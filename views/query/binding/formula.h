#pragma once

#include <vector>

#include "views/query/binding/operations.h"

namespace jfr {

// An expression that is ready to evaluate: its names are numbered inputs, and what is constant is computed.
struct Formula {
  Op op = Op::kLiteral;
  size_t input = 0;
  Scalar constant;
  std::vector<Formula> operands;

  bool is_constant() const { return op == Op::kLiteral; }

  // `inputs(number)` gives a Scalar. Conditions have three values, as in SQL.
  template <class Inputs>
  [[gnu::always_inline]] Scalar evaluate(Inputs& inputs) const {
    return op == Op::kInput ? inputs(input) : op == Op::kLiteral ? constant : compute(inputs);
  }

 private:
  template <class Inputs>
  [[gnu::noinline]] Scalar compute(Inputs& inputs) const;

  // True if any `test(operand)` is `deciding`, as for OR. With `deciding` false it is AND.
  template <class Test>
  Scalar decide(size_t first, bool deciding, const Test& test) const {
    Scalar result = Scalar::boolean(!deciding);
    for (size_t i = first; i < operands.size(); ++i) {
      const Scalar value = test(operands[i]);
      if (value.is_null()) {
        result = value;
      } else if (value.is_true() == deciding) {
        return value;
      }
    }
    return result;
  }
};

template <class Inputs>
Scalar Formula::compute(Inputs& inputs) const {
  if (op == Op::kAnd || op == Op::kOr)
    return decide(0, op == Op::kOr, [&](const Formula& operand) { return operand.evaluate(inputs); });
  Scalar first = operands.front().evaluate(inputs);
  switch (op) {
    case Op::kNot:
      return first.is_null() ? first : Scalar::boolean(!first.is_true());
    case Op::kIsNull:
      return Scalar::boolean(is_missing(first));
    case Op::kRound:
      return round_to_integer(first);
    case Op::kIn:
      return decide(1, true, [&](const Formula& operand) {
        return test_relation(Op::kEqual, first, operand.evaluate(inputs));
      });
    case Op::kCoalesce:
      for (size_t i = 1; i < operands.size() && is_missing(first); ++i) first = operands[i].evaluate(inputs);
      return first;
    case Op::kGreatest:
    case Op::kLeast:
      for (size_t i = 1; i < operands.size(); ++i) {
        const Scalar next = operands[i].evaluate(inputs);
        if (is_missing(first) ||
            test_relation(op == Op::kLeast ? Op::kLess : Op::kGreater, next, first).is_true())
          first = next;
      }
      return first;
    default:
      break;
  }
  const Scalar second = operands.back().evaluate(inputs);
  if (op != Op::kLike)
    return op >= Op::kAdd ? calculate(op, first, second) : test_relation(op, first, second);
  if (is_missing(first) || !is_symbol(first.kind()) || !is_symbol(second.kind())) return {};
  return Scalar::boolean(matches_like(second.symbol().text, first.symbol().text));
}

}  // namespace jfr

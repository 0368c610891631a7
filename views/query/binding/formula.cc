#include "views/query/binding/formula.h"

#include <algorithm>

namespace jfr {

Scalar FunctionCaller::call(const Formula& formula, std::span<const Scalar> arguments) {
  const QueryFunction& function = *formula.call->function;
  // The kinds are checked again, since an aggregate over several event types can give any of theirs.
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (is_missing(arguments[i]) || !function.operands[i].accepts(arguments[i].kind()))
      return function.is_false_for_missing ? Scalar::boolean(false) : Scalar();
  }
  Call call{arguments, formula.call->regex.get(), symbols_, nullptr};
  if (!is_symbol(arguments.front().kind()) ||
      !std::all_of(formula.operands.begin() + 1, formula.operands.end(),
                   [](const Formula& operand) { return operand.is_constant(); }))
    return function.compute(call);
  call.earlier = &results_[&formula];
  return call.earlier->get(arguments.front().hash_input(), [&] { return function.compute(call); });
}

}  // namespace jfr

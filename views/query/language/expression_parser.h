#pragma once

#include <map>

#include "views/query/language/query.h"
#include "views/query/language/token_reader.h"

namespace jfr {

// Adds the fields and literals that it meets to the query.
class ExpressionParser {
 public:
  ExpressionParser(TokenReader& tokens, Query& query) : tokens_(tokens), query_(query) {}

  Expr expression();
  // Names joined by dots.
  std::vector<NamePart> path(std::string_view wanted);

 private:
  using Rule = Expr (ExpressionParser::*)();

  Expr chain(std::string_view keyword, Op op, Rule operand);
  Expr conjunction();
  Expr negation();
  Expr comparison();
  Expr membership(Expr subject);
  Expr sum();
  Expr product();
  Expr signed_operand();
  Expr operand();
  Expr call();
  Expr field();

  // Bounds the parser's own recursion, as combine() bounds the tree's depth.
  Expr nested(Rule rule);
  Expr combine(Op op, size_t begin, std::vector<Expr> operands) const;
  template <class... Operands>
  Expr apply(Op op, size_t begin, Operands... operands) const;
  void check_depth(int depth, TextSpan place) const;

  TokenReader& tokens_;
  Query& query_;
  std::map<std::string, size_t> field_indexes_;
  int nesting_ = 0;
};

}  // namespace jfr

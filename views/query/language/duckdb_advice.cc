#include "views/query/language/duckdb_advice.h"

#include <fmt/core.h>

#include <set>

#include "views/query/language/token_reader.h"

namespace jfr {
namespace {

bool is_name_token(const QueryToken& token) {
  return token.kind == QueryToken::Kind::kWord || token.kind == QueryToken::Kind::kQuotedName;
}

// The file of the event type whose name comes next. A name may lack its package.
std::string take_parquet_file(TokenReader& tokens) {
  std::string name = tokens.take().text;
  while (tokens.accept(".")) name += '.' + tokens.take().text;
  tokens.accept("?");
  return quote_for_query(
      fmt::format("tables/{}{}.parquet", name.find('.') == std::string::npos ? "*." : "", name), '\'');
}

// With files for event types, and with nanoseconds, bytes and fractions for numbers that have a unit.
std::string translate_for_duckdb(std::string_view query) {
  std::string translated;
  std::set<std::string> subqueries;  // Those that WITH names.
  bool is_in_from = false;
  bool expects_type = false;
  size_t end = 0;
  for (TokenReader tokens(query); tokens.peek().kind != QueryToken::Kind::kEnd; end = tokens.since(0).end) {
    const QueryToken& token = tokens.peek();
    if (!translated.empty() && token.place.begin > end) translated += ' ';
    if (tokens.sees("AS", 1) && tokens.sees("(", 2)) subqueries.insert(token.text);
    if (std::exchange(expects_type, false) && is_name_token(token) && !subqueries.contains(token.text)) {
      translated += take_parquet_file(tokens);
      continue;
    }
    for (const std::string_view word : {"SELECT", "WHERE", "GROUP", "ORDER", "USING", "ON", ")"})
      is_in_from &= !tokens.sees(word);
    is_in_from |= tokens.sees("FROM");
    expects_type = tokens.sees("FROM") || tokens.sees("JOIN") || (is_in_from && tokens.sees(","));
    const Scalar number = tokens.take().number;
    translated += number.unit() == Unit::kFraction ? fmt::format("{}", number.number())
                  : number.unit() != Unit::kNone || number.kind() == ScalarKind::kDuration
                      ? fmt::format("{}", number.whole())
                      : std::string(token.place.in(query));
  }
  return translated;
}

std::string in_shell_quotes(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '$' || c == '`' || c == '\\') quoted += '\\';
    quoted += c;
  }
  return quoted + '"';
}

}  // namespace

std::string advice_to_use_duckdb(std::string_view query) {
  return fmt::format(
      "DuckDB can answer this from an export:\n  jfr export --format parquet --output tables FILE\n  duckdb "
      "-c {}",
      in_shell_quotes(translate_for_duckdb(query)));
}

void refuse_what_duckdb_does(std::string_view query) {
  for (TokenReader tokens(query); tokens.peek().kind != QueryToken::Kind::kEnd; tokens.take()) {
    const bool begins_table =
        tokens.sees("(", 2) || (is_name_token(tokens.peek(2)) && !tokens.sees("FROM", 2));
    const std::string_view lacking =
        tokens.sees("JOIN", 1) && begins_table                                           ? "joins"
        : tokens.sees("OVER", 1) && tokens.sees(")") && begins_table                     ? "window functions"
        : tokens.sees("SELECT", 1) && tokens.sees("(")                                   ? "subqueries"
        : tokens.sees("UNION", 1) && (tokens.sees("SELECT", 2) || tokens.sees("ALL", 2)) ? "UNION of queries"
                                                                                         : "";
    if (lacking.empty()) continue;
    throw QueryError(query, tokens.peek(1).place, fmt::format("this dialect has no {}", lacking),
                     advice_to_use_duckdb(query));
  }
}

}  // namespace jfr

#include "views/query/language/duckdb_command.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "libformat/base/text/ascii.h"
#include "libformat/base/text/strings.h"
#include "views/export/tables/table_folder.h"
#include "views/query/language/token_reader.h"
#include "views/text/shell_words.h"

namespace jfr {
namespace {

using SqlWords = std::initializer_list<std::string_view>;

// A function of ours that DuckDB lacks under this name, or in which it differs.
struct DuckDbCall {
  std::string_view name;
  std::string_view opening;  // Empty if it has no equal.
  std::string_view closing = ")";
  std::string_view note;
};

constexpr std::string_view kOtherRank = "quantile_cont gives less than P90 to P999 do for few values";
constexpr std::string_view kOtherOrder = "first, last and list go by the order of the rows, not by time";

constexpr DuckDbCall kDuckDbCalls[] = {
    {"P50", "median("},
    {"P90", "quantile_cont(", ", 0.9)", kOtherRank},
    {"P95", "quantile_cont(", ", 0.95)", kOtherRank},
    {"P99", "quantile_cont(", ", 0.99)", kOtherRank},
    {"P999", "quantile_cont(", ", 0.999)", kOtherRank},
    {"PERCENTILE", "quantile_cont("},
    {"STDEV", "stddev_pop("},
    {"UNIQUE", "count(DISTINCT "},
    {"SET", "list(DISTINCT "},
    {"AVERAGE", "avg("},
    {"MINIMUM", "min("},
    {"MAXIMUM", "max("},
    {"BUCKET", "bucket("},
    {"FIRST", "first(", ")", kOtherOrder},
    {"LAST", "last(", ")", kOtherOrder},
    {"LIST", "list(", ")", kOtherOrder},
    {"LAST_KNOWN"},
    {"LAST_BATCH"},
    {"DIFF"},
    {"DIFFERENCE"},
    {"SHARE"},
    {"POOL_NAME"},
    {"FRAME"},
    {"HAS_FRAME"},
};

constexpr std::string_view kWhereFramesAre =
    "; for frames, JOIN 'tables/stacks.parquet' USING (stackTrace) and read its list methods";

bool is_among(std::string_view word, SqlWords words) { return std::ranges::find(words, word) != words.end(); }

class DuckDbTranslator {
 public:
  // `aliases` are those that a first translation found, since a query may use one before it gives it.
  DuckDbTranslator(std::string_view query, bool commas_join, std::set<std::string> aliases = {})
      : query_(query), tokens_(query), commas_join_(commas_join), aliases_(std::move(aliases)) {
    // A query in DuckDB's own terms of time is left to them.
    counts_nanos_ = has_any({"startTime"}) && has_any({"+", "-", "BUCKET", "RANGE"}) &&
                    !has_any({"INTERVAL", "epoch", "epoch_ms", "epoch_us", "epoch_ns", "date_trunc"});
    has_case_ = has_any({"CASE"});
    if (has_any({"BUCKET"})) sql_ = "CREATE MACRO bucket(x, n) AS x - (x % n + n) % n; ";
    if (counts_nanos_)
      note(
          "startTime is in nanoseconds, for the arithmetic; epoch_ns() makes any other time so, and "
          "make_timestamp_ns() a time again");
    while (tokens_.peek().kind != QueryToken::Kind::kEnd) translate_next();
  }

  const std::set<std::string>& aliases() const { return aliases_; }
  DuckDbCommand result() const {
    return {is_for_unix_ ? "duckdb -c \"" + sql_ + '"'
                         : shell_command(std::vector<std::string>{"duckdb", "-c", sql_}),
            notes_};
  }

 private:
  bool sees_any(SqlWords words, size_t ahead = 0) const {
    return std::ranges::any_of(words, [&](std::string_view word) { return tokens_.sees(word, ahead); });
  }
  bool has_any(SqlWords words) const {
    for (size_t ahead = 0; tokens_.peek(ahead).kind != QueryToken::Kind::kEnd; ++ahead) {
      if (sees_any(words, ahead)) return true;
    }
    return false;
  }
  bool sees_name(size_t ahead = 0) const {
    const QueryToken::Kind kind = tokens_.peek(ahead).kind;
    return kind == QueryToken::Kind::kWord || kind == QueryToken::Kind::kQuotedName;
  }
  bool sees_end_of_from() const {
    return sees_any({"SELECT", "WHERE", "GROUP", "HAVING", "ORDER", "LIMIT", "WINDOW", "QUALIFY", "UNION",
                     "EXCEPT", "INTERSECT", "DISPLAY", "USING", "ON"}) &&
           !tokens_.sees(".", 1);
  }
  bool sees_alias() const {
    return tokens_.sees("AS") || (sees_name() && !sees_end_of_from() &&
                                  !sees_any({"JOIN", "LEFT", "RIGHT", "FULL", "INNER", "CROSS", "NATURAL",
                                             "ASOF", "SEMI", "ANTI"}));
  }

  // On Unix, the text stands between a shell's double quotes.
  void write(std::string_view text) {
    for (const char c : text) {
      if (is_for_unix_ && is_one_of(c, "\"$`\\")) sql_ += '\\';
      sql_ += c;
    }
  }
  void write_name(const std::string& name) { write(quote_for_query(name, '"')); }
  void note(std::string_view text) {
    if (!text.empty() && std::ranges::find(notes_, text) == notes_.end()) notes_.emplace_back(text);
  }

  void translate_next() {
    if (end_ > 0 && tokens_.peek().place.begin > end_) sql_ += ' ';
    if (tokens_.sees("AS", 1) && tokens_.sees("(", 2)) subqueries_.insert(tokens_.peek().text);
    const bool expects_type = std::exchange(expects_type_, false);
    if (expects_type && tokens_.sees("*")) note("replace FROM * by the tables that you mean");
    if (expects_type && sees_name() && !tokens_.sees("(", 1)) {
      table();
    } else if (sees_name() && tokens_.sees(".", 1)) {
      path();
    } else if (!tokens_.sees("(", 1) || !renamed_call()) {
      single_token();
    }
    end_ = tokens_.since(0).end;
  }

  std::vector<std::string> take_parts() {
    std::vector<std::string> parts{tokens_.take().text};
    while (tokens_.accept(".")) parts.push_back(tokens_.take().text);
    return parts;
  }

  void table() {
    const std::vector<std::string> parts = take_parts();
    const std::string name = fmt::format("{}", fmt::join(parts, "."));
    tokens_.accept("?");
    const bool is_subquery = subqueries_.contains(name);
    if (is_subquery) {
      write_name(name);
    } else {
      if (parts.size() == 1 && !is_for_unix_)
        note("give each file its type's full name, as in tables/jdk.CPULoad.parquet");
      // DuckDB would unite all the files that a pattern matches. This way it fails and names them.
      const std::string file = fmt::format(
          fmt::runtime(parts.size() > 1 || !is_for_unix_ ? "'tables/{}.parquet'"
                                                         : "'$(find tables -regex '.*[/.]{}.parquet')'"),
          safe_file_name(name));
      sql_ += counts_nanos_ && name != "stacks"
                  ? "(SELECT * REPLACE (epoch_ns(startTime) AS startTime) FROM " + file + ')'
                  : file;
    }
    if (sees_alias()) return take_note_of_alias();
    aliases_.insert(name);
    if (is_subquery) return;
    sql_ += " AS ";
    write_name(name);
  }

  void take_note_of_alias() { aliases_.insert(tokens_.peek(tokens_.sees("AS") ? 1 : 0).text); }

  // Removes the parts that name a table, with or without its package, and returns its alias.
  std::string take_qualifier(std::vector<std::string>& parts) const {
    for (auto end = parts.end() - 1; end != parts.begin(); --end) {
      const std::string name = fmt::format("{}", fmt::join(parts.begin(), end, "."));
      auto alias = aliases_.find(name);
      if (alias == aliases_.end())
        alias = std::ranges::find_if(aliases_,
                                     [&](const std::string& known) { return known.ends_with('.' + name); });
      if (alias == aliases_.end()) continue;
      parts.erase(parts.begin(), end);
      return *alias;
    }
    return {};
  }

  void path() {
    std::vector<std::string> parts = take_parts();
    if (const std::string qualifier = take_qualifier(parts); !qualifier.empty()) {
      write_plain_or_quoted(qualifier);
      sql_ += '.';
    }
    const std::string written = fmt::format("{}", fmt::join(parts, "."));
    if (parts.size() > 1 && parts.back() == "javaName") parts.pop_back();
    if (parts.size() > 1 && parts[0] == "stackTrace" && parts[1] != "truncated") {
      note(fmt::format("replace {}, which the export lacks{}", written, kWhereFramesAre));
    } else if (parts.size() > 1 && (is_among(parts[0], {"eventType", "context"}) || parts[1] == "retainer")) {
      note(fmt::format("replace {}, which the export lacks", written));
    } else if (parts.size() > 1 && !is_among(parts.back(), {"javaThreadId", "osThreadId", "truncated"})) {
      note(fmt::format(
          "replace {} if it is part of a thread, class or method: the export has only their names", written));
    }
    const std::string column = fmt::format("{}", fmt::join(parts, "_"));
    column == "*" ? write(column) : write_plain_or_quoted(column);
    check_field(column);
  }

  void write_plain_or_quoted(const std::string& name) {
    const bool is_plain = std::ranges::all_of(name, [](char c) { return is_alnum_char(c) || c == '_'; }) &&
                          !is_among(to_lower_ascii(name), {"order", "group", "table", "when", "end"});
    is_plain ? write(name) : write_name(name);
  }

  // Of one that has just been taken.
  void check_field(const std::string& name) {
    if (is_among(name, {"isAsleep", "weightInRecording", "eventType"}))
      note(fmt::format("replace {}, which the export lacks", name));
    if (name == "startTime" && tokens_.peek(1).kind == QueryToken::Kind::kString) {
      note(counts_nanos_ ? "write each time as epoch_ns(TIMESTAMPTZ '2025-01-31 12:00:00Z')"
                         : "write each time in full, as '2025-01-31 12:00:00Z'");
    }
  }

  bool renamed_call() {
    const auto* call =
        std::ranges::find_if(kDuckDbCalls, [&](const DuckDbCall& known) { return tokens_.sees(known.name); });
    if (call == std::end(kDuckDbCalls)) return false;
    if (call->opening.empty()) {
      note(fmt::format("replace {}, which DuckDB lacks{}", call->name,
                       call->name.ends_with("FRAME") ? kWhereFramesAre : ""));
      return false;
    }
    tokens_.take();
    tokens_.take();
    write(call->opening);
    note(call->note);
    brackets_.push_back({call->closing});
    return true;
  }

  void single_token() {
    bool& is_in_from = brackets_.back().is_in_from;
    if (is_in_from && tokens_.sees(",") && !commas_join_)
      note("a comma after FROM is a join there; for a union, write UNION ALL BY NAME");
    if ((tokens_.sees("WITH") && tokens_.sees("(", 1)) ||
        (tokens_.sees("DISPLAY") && sees_any({"TABLE", "FORM"}, 1)))
      note("remove DISPLAY and the styles after WITH");
    expects_type_ = sees_any({"FROM", "JOIN"}) || (is_in_from && tokens_.sees(","));
    is_in_from = sees_any({"FROM", "JOIN"}) || (is_in_from && !sees_end_of_from());
    const bool is_field_when = tokens_.sees("when") && (!has_case_ || tokens_.sees("=", 1));
    if (tokens_.accept("?")) return;
    if (tokens_.sees("(")) brackets_.emplace_back();
    if (brackets_.size() > 1 && tokens_.accept(")")) {
      write(brackets_.back().closing);
      brackets_.pop_back();
      if (brackets_.back().is_in_from && sees_alias()) take_note_of_alias();
      return;
    }
    const QueryToken& token = tokens_.take();
    const Scalar number = token.number;
    if (is_field_when) {
      write_name(token.text);
    } else if (number.unit() == Unit::kFraction) {
      write(fmt::format("{}", number.number()));
    } else if (number.unit() != Unit::kNone || number.kind() == ScalarKind::kDuration ||
               number.kind() == ScalarKind::kInteger) {
      write(fmt::format("{}", number.whole()));
    } else {
      write(token.place.in(query_));
      if (token.kind == QueryToken::Kind::kWord) check_field(token.text);
    }
  }

  struct Bracket {
    std::string_view closing = ")";
    bool is_in_from = false;
  };

  std::string_view query_;
  TokenReader tokens_;
  bool commas_join_;
  std::set<std::string> aliases_;                          // Whatever may stand before a field's name.
  std::set<std::string> subqueries_;                       // Those that WITH names.
  std::vector<Bracket> brackets_ = {Bracket{")", false}};  // The whole query, and those that are open.
  bool is_for_unix_ = os::kShells == os::Shells::kUnix;
  bool counts_nanos_ = false;
  bool has_case_ = false;
  bool expects_type_ = false;
  size_t end_ = 0;
  std::string sql_;
  std::vector<std::string> notes_;
};

}  // namespace

DuckDbCommand translate_for_duckdb(std::string_view query, bool commas_join) {
  return DuckDbTranslator(query, commas_join, DuckDbTranslator(query, commas_join).aliases()).result();
}

}  // namespace jfr

// Generated queries, answered by `jfr query` and by DuckDB over the Parquet export. --gtest_random_seed with
// --gtest_shuffle tries other ones.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <random>

#include "tests/support/duckdb.h"
#include "tests/support/files.h"
#include "tests/support/recording_builder.h"

namespace jfr {
namespace {

// `$x` stands for one of the forms of x, and `{a#b}` is a for jfr and b for DuckDB. A capital letter is the
// same kind of value without further nesting.
using QueryGrammar = std::map<char, std::vector<std::string>>;

const QueryGrammar kSharedGrammar = {
    {'k', {"0", "1", "2", "3", "7", "-1", "-3"}},
    {'p', {"'%a%'", "'_s%'", "'%-1'", "'S%'", "'%'", "''", "'%ã_-%'", "'%A'"}},
    {'s', {"'-'", "'a'", "''", "'st'", "'ã'", "'us-east'"}},
    {'r', {"'([a-s]+)'", "'^(.)'", "'(\\d*)$'", "'-(\\w+)'", "'(A|ã)'"}},
    {'i',
     {"$I", "$I", "$k", "($i + $i)", "($i - $i)", "($i * $k)", "(-$I)", "ABS($i)", "LENGTH($t)",
      "COALESCE($i, $i)", "GREATEST($i, $i)", "LEAST($i, $i)", "ROUND($I, -1)",
      "CASE WHEN $b THEN $i WHEN $b THEN $i END", "CASE $t WHEN $s THEN $i ELSE $i END",
      "{BUCKET(#(floor(}$I{, 8)# / 8)::BIGINT * 8)}"}},
    {'f',
     {"$F", "($f + $i)", "($f * $F)", "($i / $i)", "ABS($f)", "ROUND($F, 1)", "ROUND($F)",
      "COALESCE($f, $i)"}},
    {'d', {"duration", "duration", "($d + $d)", "($d * $k)", "ABS($d - {50ms#50000000})"}},
    {'t',
     {"$T", "$T", "$T", "$s", "LOWER($t)", "UPPER($t)", "($t || $t)", "($t || $I)", "SUBSTR($t, $k)",
      "SUBSTR($t, $k, $k)", "REPLACE($t, $s, $s)", "SPLIT_PART($t, $s, $k)", "COALESCE($t, $s)",
      "REGEXP_EXTRACT($t, $r)", "REGEXP_EXTRACT($t, $r, 1)", "REGEXP_REPLACE($t, $r, '<\\1>')",
      "REGEXP_REPLACE($t, $r, $s, 'gi')", "CASE WHEN $b THEN $t ELSE $t END", "GREATEST($t, $t)"}},
    {'c', {"=", "!=", "<", "<=", ">", ">="}},
    {'n', {"", "NOT "}},
    {'b',
     {"$B", "($i $c $i)", "($f $c $i)", "($t $c $t)", "($d $c {50ms#50000000})", "($b AND $b)", "($b OR $b)",
      "(NOT $b)", "($t IS $nNULL)", "($i IS $nNULL)", "($i $nBETWEEN $k AND $i)", "($i $nIN ($k, $i))",
      "($t $nIN ($s, $t))", "($t $nLIKE $p)", "($t $nILIKE $p)", "REGEXP_MATCHES($t, $r)",
      "HAS_FRAME({stackTrace#methods}, $m)"}},
    {'v', {"$i", "$t", "$b", "$f", "$d"}},
    {'g', {"$T", "$t", "$b", "$i"}},
    {'x', {"$i", "$f"}},
    {'o', {"", "", " FILTER (WHERE $b)"}},
    {'a',
     {"COUNT(*)$o", "COUNT($v)$o", "COUNT(DISTINCT $g)$o", "{UNIQUE(#COUNT(DISTINCT }$g)", "SUM($x)$o",
      "SUM($d)", "AVG($x)$o", "MIN($v)$o", "MAX($v)$o", "MEDIAN($x)$o", "{P50#MEDIAN}($x)",
      "{STDEV#STDDEV_POP}($x)", "{PERCENTILE#QUANTILE_CONT}($x, 0.9)$o", "MAX($I) - MIN($I)"}},
    // These are rounded to whole nanoseconds.
    {'e', {"AVG($d)", "MEDIAN($d)", "{PERCENTILE#QUANTILE_CONT}($d, 0.99)", "{STDEV#STDDEV_POP}($d)"}},
    {'w', {"", " WHERE $b", " WHERE $b"}},
    {'h', {"", "", " HAVING COUNT($t) > $k", " HAVING SUM($i) > $k"}},
    {'u', {"", " DESC"}},
    {'q',
     {"SELECT $K AS a, $v AS b, $v AS c, $v AS d FROM t$w",
      "SELECT $K AS a, $i AS b, $t AS c FROM t$w ORDER BY b$u, COALESCE($t, '')$u, a LIMIT 40",
      "SELECT DISTINCT $g AS a, $g AS b FROM t$w", "SELECT $a AS a, $a AS b, $a AS c, $e AS rounded FROM t$w",
      "SELECT $g AS a, $a AS b, $a AS c, $e AS rounded FROM t$w GROUP BY 1$h",
      "SELECT $g AS a, $g AS b, $a AS c, $a AS d FROM t$w GROUP BY a, b$h"}},
};

class QueryGenerator {
 public:
  QueryGenerator(QueryGrammar fields, uint32_t seed) : grammar_(std::move(fields)), random_(seed) {
    grammar_.insert(kSharedGrammar.begin(), kSharedGrammar.end());
  }

  std::string expand(char symbol, int depth = 0) {
    constexpr int kMostDepth = 5;
    const std::vector<std::string>& forms = grammar_.at(symbol);
    // The first form of each kind of value does not nest.
    const std::string& form = forms[depth > kMostDepth ? 0 : random_() % forms.size()];
    std::string text;
    for (size_t i = 0; i < form.size(); ++i) {
      const bool is_symbol = form[i] == '$' && grammar_.contains(form[i + 1]);
      text += is_symbol ? expand(form[++i], depth + 1) : form.substr(i, 1);
    }
    return text;
  }

 private:
  QueryGrammar grammar_;
  std::mt19937 random_;
};

std::string in_dialect(std::string_view query, bool is_duckdb) {
  std::string text;
  bool is_skipped = false;
  for (const char c : query) {
    if (c == '{' || c == '#' || c == '}') {
      is_skipped = c == (is_duckdb ? '{' : '#');
    } else if (!is_skipped) {
      text += c;
    }
  }
  return text;
}

// The first difference, or nothing. Rows in no stated order are compared by their keys, which come first.
std::string difference_of_answers(nlohmann::json ours, nlohmann::json theirs, bool is_ordered) {
  for (nlohmann::json* rows : {&ours, &theirs}) {
    if (!is_ordered) std::sort(rows->begin(), rows->end());
  }
  if (ours.size() != theirs.size())
    return fmt::format("{} rows, but DuckDB has {}", ours.size(), theirs.size());
  for (size_t row = 0; row < ours.size(); ++row) {
    for (const auto& [name, expected] : theirs[row].items()) {
      const nlohmann::json& found = ours[row].at(name);
      const bool is_near = found.is_number() && expected.is_number() &&
                           std::abs(found.get<double>() - expected.get<double>()) <=
                               (name == "rounded" ? 1.001 : 1e-9 + 1e-12 * std::abs(expected.get<double>()));
      if (found != expected && !is_near) return ours[row].dump() + ", but DuckDB has " + theirs[row].dump();
    }
  }
  return "";
}

// `fields` gives the type's own: K a unique number, I, F, T and B one of each kind, and m patterns of
// methods.
void expect_answers_of_duckdb(const std::string& recording, const std::string& type,
                              const QueryGrammar& fields) {
  const size_t count = kSanitized ? 25 : 200;
  const auto seed =
      static_cast<uint32_t>(GTEST_FLAG_GET(shuffle) ? ::testing::UnitTest::GetInstance()->random_seed() : 1);
  const TemporaryFolder folder;
  const std::string tables = folder / "tables";
  jfr_output({"export", "--format", "parquet", "--output", tables, recording});

  // The two settings are differences that docs/queries.md lists.
  std::string script = fmt::format(
      "SET default_null_order = 'NULLS_FIRST_ON_ASC_LAST_ON_DESC'; SET ieee_floating_point_ops = false; SET "
      "threads = 1;"
      "CREATE MACRO has_frame(names, p) AS COALESCE(len(list_filter(names, lambda m: m LIKE p)) > 0, false);"
      "CREATE TABLE t AS FROM '{0}.parquet' LEFT JOIN 'stacks.parquet' USING (stackTrace);\n",
      type);
  QueryGenerator generator(fields, seed);
  std::vector<std::string> queries;
  while (queries.size() < count) {
    queries.push_back(generator.expand('q'));
    script += fmt::format("COPY ({}) TO '{}.json' (ARRAY true);\n", in_dialect(queries.back(), true),
                          queries.size() - 1);
  }
  const Outcome duckdb = run_duckdb(script, tables);
  ASSERT_EQ(duckdb.status, 0) << duckdb.err;

  size_t with_rows = 0;
  for (size_t i = 0; i < count; ++i) {
    std::string query = in_dialect(queries[i], false);
    query.replace(query.find("FROM t") + 5, 1, type);
    const Outcome ours = run_jfr({"query", "--json", query, recording});
    ASSERT_EQ(ours.status, 0) << query << '\n' << ours;
    const auto theirs = nlohmann::json::parse(read_file(fmt::format("{}/{}.json", tables, i)));
    with_rows += theirs.empty() ? 0 : 1;
    EXPECT_EQ(difference_of_answers(nlohmann::json::parse(ours.out), theirs,
                                    query.find("ORDER BY") != std::string::npos),
              "")
        << query;
  }
  EXPECT_GT(with_rows, count / 2);
}

TEST(Differential, AwkwardValuesInSeveralChunks) {
  JFR_REQUIRE_DUCKDB();
  const std::vector<const char*> texts = {"",        "a",     "A",   "us-east", "São-Paulo-1",
                                          "東京-12", "a-b-c", "😀st", "N/A",     "x'\"\n"};
  const std::vector<RecordingBuilder::Stack> stacks = {
      {}, {"p.A.get", "p.B.run"}, {"p.B.run"}, {"q.C.put", "p.A.get"}};
  std::mt19937 random(1);
  const auto below = [&](size_t bound) { return static_cast<int64_t>(random() % bound); };
  const auto any_text = [&] {
    return below(6) == 0 ? TypedValue("String", nullptr) : TypedValue(texts[random() % texts.size()]);
  };
  RecordingBuilder builder;
  for (int64_t id = 0; id < 150; ++id) {
    if (id % 50 == 49) builder.next_chunk();
    builder.event("d.Row",
                  {.at = id * 1000,
                   .duration = below(100'000'000),
                   .thread = id % 7 == 0 ? "" : fmt::format("pool-{}", id % 3),
                   .stack = stacks[random() % stacks.size()]},
                  {{"id", id},
                   {"small", below(5) == 0 ? INT64_MIN : below(12) - 4},
                   {"large", below(2'000'000) * 1'000'003 - 1'000'000'000'000},
                   {"load", below(5) == 0 ? std::nan("") : static_cast<double>(below(400) - 100) / 16},
                   {"name", any_text()},
                   {"note", any_text()},
                   {"paid", below(2) == 0}});
  }
  const TemporaryFolder folder;
  expect_answers_of_duckdb(builder.write(folder / "rows.jfr"), "d.Row",
                           {{'K', {"id"}},
                            {'I', {"small", "small", "id", "large"}},
                            {'F', {"load"}},
                            {'T', {"name", "note", "eventThread"}},
                            {'B', {"paid"}},
                            {'m', {"'p.A.get'", "'%.run'", "'q.%'"}}});
}

TEST(Differential, ARealRecording) {
  JFR_REQUIRE_DUCKDB();
  expect_answers_of_duckdb(testdata("shop.jfr"), "shop.Order",
                           {{'K', {"orderId"}},
                            {'I', {"orderId", "invoiceSize"}},
                            {'F', {"(invoiceSize / 8)"}},
                            {'T', {"region", "eventThread"}},
                            {'B', {"(duration > {49ms#49000000})"}},
                            {'m', {"'Shop.handle'", "'java.util.%'", "'%.none'"}}});
}

}  // namespace
}  // namespace jfr

// The commands that a refused query suggests, run by a shell and DuckDB.
#include <gmock/gmock.h>

#include "libformat/base/text/strings.h"
#include "tests/support/duckdb.h"
#include "tests/support/files.h"
#include "tests/support/recording_builder.h"

namespace jfr {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class DuckDbAdvice : public ::testing::Test {
 protected:
  // Order n starts at second n and takes n times 100 ms. Its query starts 250 ms later.
  void SetUp() override {
    JFR_REQUIRE_DUCKDB();
    constexpr int64_t kMilli = 1'000'000;
    RecordingBuilder builder;
    builder.writer().declare_struct("t.Range", {{"low", "int"}, {"high", "int"}});
    for (int64_t n = 1; n <= 4; ++n) {
      builder.event(
          "shop.Order", {.at = n * 1000 * kMilli, .duration = n * 100 * kMilli, .thread = "main"},
          {{"id", n}, {"when", "now"}, {"range", TypedValue("t.Range", Writer::Fields{{"low", n}})}});
      builder.event("Query", {.at = (n * 1000 + 250) * kMilli, .thread = "main"}, {{"id", n}});
    }
    builder.event("a.Refund", {}, {{"id", 1}}).event("b.Refund", {}, {{"id", 2}});
    builder.event("shop.Cart$Add", {}, {{"id", 3}});
    jfr_output(
        {"export", "--format", "parquet", "--output", folder_ / "tables", builder.write(folder_ / "a.jfr")});
  }

  std::string advice_for(const std::string& query) const {
    return run_jfr({"query", query, folder_ / "a.jfr"}).err;
  }

  Outcome follow_advice_for(const std::string& query) const {
    const std::string advice = advice_for(query);
    const size_t begin = advice.find("duckdb -c ") + std::string_view("duckdb").size();
    const std::string options = advice.substr(begin, advice.find('\n', begin) - begin);
    return run_program({"sh", "-c", "duckdb -list -noheader" + options}, {.directory = folder_.path()});
  }

  TemporaryFolder folder_;
};

TEST_F(DuckDbAdvice, TheCommandsGiveTheAnswer) {
  const std::pair<const char*, const char*> cases[] = {
      {"SELECT SUM(Order.id) FROM Order, Query WHERE Order.id = Query.id", "10"},
      {"SELECT SUM(shop.Order.id) FROM shop.Order JOIN Query ON Order.id = Query.id + 0x1", "9"},
      {"SELECT a.Refund.id, b.Refund.id FROM a.Refund JOIN b.Refund ON a.Refund.id < b.Refund.id", "1|2"},
      {"SELECT SUM(o.id) FROM Order o JOIN Query q ON q.startTime BETWEEN o.startTime AND o.startTime + "
       "o.duration",
       "7"},
      {"SELECT COUNT(*) FROM Order AS o, Query AS q WHERE q.startTime - o.startTime > 1s", "6"},
      {"SELECT COUNT(*) FROM (SELECT DISTINCT BUCKET(startTime, 2s) FROM Order)", "3"},
      {"SELECT round(P99(o.id), 2), P50(o.id), UNIQUE(when) FROM Order o JOIN Query USING (id)",
       "3.97|2.5|1"},
      {"SELECT MAX(t.n) FROM (SELECT PERCENTILE(id, 50%) OVER () AS n FROM Order) t", "2.5"},
      {"SELECT o.range.low, o.eventThread.javaName, q.eventThread.javaThreadId FROM Order o JOIN Query q "
       "USING (id) WHERE o.duration > 350ms",
       "4|main|1"},
      {"WITH big AS (SELECT id FROM \"shop.Cart$Add\") SELECT big.id FROM big JOIN Query? USING (id)", "3"}};
  for (const auto& [query, answer] : cases) {
    const Outcome outcome = follow_advice_for(query);
    EXPECT_EQ(trim(outcome.out), answer) << advice_for(query) << outcome;
  }
}

TEST_F(DuckDbAdvice, TwoTypesOfOneNameAreNeverMixed) {
  const Outcome outcome = follow_advice_for("SELECT COUNT(*) FROM Refund JOIN Query USING (id)");
  EXPECT_NE(outcome.status, 0);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("a.Refund.parquet"), HasSubstr("b.Refund.parquet")));
}

TEST_F(DuckDbAdvice, WhatCannotBeTranslatedIsNamed) {
  EXPECT_THAT(advice_for("SELECT o.stackTrace.topFrame, eventType.name, POOL_NAME(eventThread) FROM Order o, "
                         "Query WHERE startTime > '+1s' AND id IN (SELECT 1)"),
              AllOf(HasSubstr("replace stackTrace.topFrame"), HasSubstr("replace eventType.name"),
                    HasSubstr("replace POOL_NAME"), HasSubstr("UNION ALL BY NAME"),
                    HasSubstr("write each time in full")));
}

}  // namespace
}  // namespace jfr

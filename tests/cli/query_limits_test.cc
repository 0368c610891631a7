// Short queries that ask for endless work get a refusal that names the limit.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/chunk_builder.h"
#include "tests/support/process.h"

namespace jfr {
namespace {

// Over one event, whose field `s` has that many letters a.
Outcome select_over_letters(const std::string& items, size_t letters = 10, const std::string& rest = "") {
  ChunkBuilder chunk;
  chunk.event_type("t.E", {kStartTimeField, "java.lang.String s"});
  chunk.event("t.E", Wire().varint(0).text(std::string(letters, 'a')));
  RunOptions options{.input = chunk.bytes()};
  if (can_limit_address_space()) options.limits = {{RLIMIT_AS, rlim_t{1} << 30}};
  return run_jfr({"query", "--format", "csv", "SELECT " + items + " FROM E " + rest, "-"}, options);
}

// `form` has each number in place of {}.
std::string numbered_terms(std::string_view form, int count, std::string_view between = ",") {
  std::string all;
  for (int i = 0; i < count; ++i)
    all.append(i == 0 ? "" : between).append(fmt::format(fmt::runtime(form), i));
  return all;
}

void expect_past_query_limit(const Outcome& outcome, const std::string& limit) {
  EXPECT_GT(outcome.status, 0) << limit;
  EXPECT_THAT(outcome.err, ::testing::HasSubstr(limit));
}

TEST(QueryLimits, NestedReplacementsCannotMultiplyAText) {
  for (const char* level :
       {"REPLACE({},'a','aaaa')", "REGEXP_REPLACE({},'a','aaaa','g')", "REPLACE(COALESCE({},s),'a',s)"}) {
    for (std::string text : {"s", "'aa'"}) {
      for (int depth = 0; depth < 12; ++depth) text = fmt::format(fmt::runtime(level), text);
      expect_past_query_limit(select_over_letters(text), "8 times the fields and literals");
    }
  }
  EXPECT_EQ(select_over_letters("LENGTH(REPLACE(s,'a','12345678')) AS n", 100'000).out, "n\n800000\n");
  expect_past_query_limit(select_over_letters("REPLACE(s,'a','123456789')", 100'000), "8 times");
  EXPECT_EQ(select_over_letters("LENGTH(REPLACE(s,'a',s)) AS n", 32).out, "n\n1024\n");
}

TEST(QueryLimits, RegularExpressionsAreBoundedInNumberAndSize) {
  const auto matches = [](int count) {
    return numbered_terms("REGEXP_MATCHES(s,'a|{}')", count, " AND ") + " AS m";
  };
  EXPECT_EQ(select_over_letters(matches(64)).out, "m\ntrue\n");
  expect_past_query_limit(select_over_letters(matches(600)), "64 regular expressions");
  expect_past_query_limit(select_over_letters(numbered_terms(R"(REGEXP_MATCHES(s,'\pL{{9}}{}'))", 9)),
                          "20000 steps");
}

TEST(QueryLimits, ASearchCannotTakeQuadraticTime) {
  for (const char* form :
       {"s LIKE '%' || {}", "s ILIKE '%' || {}", "REPLACE(s, {}, '')", "SPLIT_PART(s, {}, 1)"}) {
    const std::string search = fmt::format(fmt::runtime(form), "SUBSTR(s, 500000) || 'b'");
    expect_past_query_limit(select_over_letters(search, 1'000'000), "the product may be 1000000000");
  }
  EXPECT_EQ(select_over_letters("s LIKE s AS m", 1'000'000).out, "m\ntrue\n");
}

TEST(QueryLimits, ReplacingAllMatchesCannotTakeQuadraticTime) {
  const auto length_after = [](const std::string& pattern, size_t letters) {
    return select_over_letters("LENGTH(REGEXP_REPLACE(s,'" + pattern + "','xx','g')) AS n", letters);
  };
  expect_past_query_limit(length_after("a.*b|a", 1'000'000), "the product may be 1000000000");
  EXPECT_EQ(length_after("a.*b|a", 1000).out, "n\n2000\n");
  EXPECT_EQ(length_after("a.*a", 100'000).out, "n\n2\n");
  EXPECT_EQ(length_after("(a|b+)", 100'000).out, "n\n200000\n");
}

TEST(QueryLimits, WhatCostsForEachRowOrPassIsCounted) {
  EXPECT_EQ(select_over_letters(numbered_terms("LOWER(s)", 256)).status, 0);
  expect_past_query_limit(select_over_letters(numbered_terms("s", 257)), "256 columns");
  expect_past_query_limit(select_over_letters(numbered_terms("*", 5)), "256 columns");
  expect_past_query_limit(select_over_letters("s", 1, "GROUP BY " + numbered_terms("s", 257)), "256 keys");
  expect_past_query_limit(select_over_letters("s", 1, "ORDER BY " + numbered_terms("s", 257)), "256 keys");
  expect_past_query_limit(select_over_letters("LEAST(" + numbered_terms("P50(LENGTH(s)+{})", 257) + ")"),
                          "256 aggregates");
  expect_past_query_limit(select_over_letters("LEAST(" + numbered_terms("s||{}", 257) + ")"),
                          "256 functions");
  expect_past_query_limit(select_over_letters(numbered_terms("context.c{}?", 17)), "16 fields of contexts");
}

}  // namespace
}  // namespace jfr

#pragma once

#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "tests/support/recording_builder.h"
#include "tests/views/query/ask.h"

namespace jfr {
inline namespace test {

inline constexpr int64_t kMs = 1'000'000;

// Ten orders in two chunks. Order n starts at n x 300 ms, lasts n ms and has n kB. Odd ones are from the
// east.
inline std::string ten_orders() {
  RecordingBuilder builder;
  for (int n = 1; n <= 10; ++n) {
    builder.event("shop.Order",
                  {.at = n * 300 * kMs,
                   .duration = n * kMs,
                   .thread = n <= 3 ? "main" : "worker",
                   .stack = {n <= 7 ? "shop.Cart.add:12" : "shop.Cart.<init>:3", "shop.Main.run:40"}},
                  {{"id", n},
                   {"region", n % 2 == 1 ? "east" : "west"},
                   {"size", bytes_value(n * 1024)},
                   {"load", percentage_value(n / 16.0)},
                   {"paid", n > 8},
                   {"coupon", n == 4 ? TypedValue("spring") : TypedValue("String", nullptr)}});
    if (n == 5) builder.next_chunk();
  }
  builder.event("shop.Refund", {.at = 4000 * kMs, .duration = 50 * kMs}, {{"id", 3}, {"reason", "late"}});
  return builder.bytes();
}

using QueryCases = std::vector<std::pair<std::string, std::string>>;

inline void expect_rows(Asker& asker, const QueryCases& cases) {
  for (const auto& [query, expected] : cases) EXPECT_EQ(asker.rows(query), expected) << query;
}

// Each query must be refused with a message that holds the text beside it.
inline void expect_errors(Asker& asker, const QueryCases& cases) {
  for (const auto& [query, problem] : cases) {
    const std::string error = asker.error(query);
    EXPECT_NE(error.find(problem), std::string::npos) << query << "\n" << error;
  }
}

}  // namespace test
}  // namespace jfr

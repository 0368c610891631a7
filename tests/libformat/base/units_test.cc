#include "libformat/base/text/units.h"

#include <gtest/gtest.h>

namespace jfr {
namespace {

TEST(Units, ParsesDurations) {
  const std::pair<const char*, int64_t> cases[] = {
      {"0s", 0},
      {"7ns", 7},
      {"3us", 3'000},
      {" 20 ms ", 20'000'000},
      {"1.5 s", 1'500'000'000},
      {"0.05s", 50'000'000},
      {"1m30s", 90'000'000'000},
      {"1h 1m", 3'660'000'000'000},
      {"2d", 172'800'000'000'000},
      {"9223372036854775807ns", INT64_MAX},
  };
  for (const auto& [text, nanos] : cases) EXPECT_EQ(parse_duration(text), nanos) << text;
}

TEST(Units, RejectsMalformedAndOverflowingDurations) {
  for (const char* text : {"", "5", "s", "-1s", "1.s", "1.2.3s", "1 week", "1m30", "106752d", "106751.999d",
                           "9223372036854775807ns1ns"}) {
    EXPECT_EQ(parse_duration(text), std::nullopt) << text;
  }
}

TEST(Units, ParsesSizesInPowersOf1024) {
  const std::pair<const char*, int64_t> cases[] = {
      {"512", 512},         {"3 bytes", 3},           {"64k", 65'536},           {"64KB", 65'536},
      {"1.5MB", 1'572'864}, {"2 GiB", 2'147'483'648}, {"1t", 1'099'511'627'776},
  };
  for (const auto& [text, bytes] : cases) EXPECT_EQ(parse_size(text), bytes) << text;
}

TEST(Units, RejectsMalformedAndOverflowingSizes) {
  for (const char* text : {"", "k", "-1", "1x", "1kk", "1M 1k", "8192p"}) {
    EXPECT_EQ(parse_size(text), std::nullopt) << text;
  }
}

}  // namespace
}  // namespace jfr

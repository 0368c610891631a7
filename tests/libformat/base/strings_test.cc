#include "libformat/base/text/strings.h"

#include <gmock/gmock.h>

namespace jfr {
namespace {

TEST(Strings, TrimsAndSplits) {
  EXPECT_EQ(trim(" \t a b\r\n"), "a b");
  EXPECT_EQ(trim("  "), "");
  EXPECT_THAT(split_list(" a, b c ,,d,"), ::testing::ElementsAre("a", "b c", "d"));
  EXPECT_THAT(split_list("a,b:c", ':'), ::testing::ElementsAre("a,b", "c"));
  EXPECT_TRUE(split_list("").empty());
}

TEST(Strings, SimpleNameFollowsTheLastDot) {
  EXPECT_EQ(simple_name("jdk.types.StackTrace"), "StackTrace");
  EXPECT_EQ(simple_name("Order"), "Order");
  EXPECT_EQ(simple_name("jdk."), "");
}

TEST(Strings, CaseFoldingTouchesOnlyAsciiLetters) {
  EXPECT_EQ(to_lower_ascii("@AZ[É"), "@az[É");
  EXPECT_TRUE(equals_ignoring_case("CPULoad", "cpuload"));
  EXPECT_FALSE(equals_ignoring_case("CPU", "CPULoad"));
  EXPECT_FALSE(equals_ignoring_case("[", "{"));
}

TEST(Strings, ParsesWholeIntegersOnly) {
  EXPECT_EQ(parse_integer("007"), 7);
  EXPECT_EQ(parse_integer("9223372036854775807"), INT64_MAX);
  EXPECT_EQ(parse_integer("-9223372036854775808"), INT64_MIN);
  for (const char* text : {"", "-", "+1", " 1", "1 ", "1.0", "0x10", "9223372036854775808"}) {
    EXPECT_EQ(parse_integer(text), std::nullopt) << text;
  }
}

TEST(Strings, GlobsMatchTheWholeText) {
  const std::tuple<const char*, const char*, bool> cases[] = {
      {"", "", true},
      {"*", "", true},
      {"?", "", false},
      {"GC", "GCPause", false},
      {"GC*", "GC", true},
      {"*Pause", "GCPause", true},
      {"*Pause", "Pauses", false},
      {"a*b*c", "abcbc", true},
      {"*aab", "aaaab", true},
      {"a.c", "abc", false},
      {"gc", "GC", false},
      {"?京", "東京", true},
      {"???", "東", false},
      {"*x", "*yx", true},
  };
  for (const auto& [pattern, text, matches] : cases) {
    EXPECT_EQ(matches_glob(pattern, text), matches) << pattern << " on " << text;
  }
}

TEST(Strings, ManyStarsDoNotTakeExponentialTime) {
  std::string pattern;
  for (int i = 0; i < 50; ++i) pattern += "*a";
  EXPECT_FALSE(matches_glob(pattern + "b", std::string(1000, 'a')));
}

TEST(Strings, EditDistanceCountsASwapAsOne) {
  EXPECT_EQ(edit_distance("kitten", "sitting"), 3U);
  EXPECT_EQ(edit_distance("pritn", "print"), 1U);
  EXPECT_EQ(edit_distance("", "abc"), 3U);
  EXPECT_EQ(edit_distance("abc", ""), 3U);
  EXPECT_EQ(edit_distance("abc", "abc"), 0U);
}

TEST(Strings, SuggestsOnlyNearNames) {
  const std::vector<std::string> names = {"jdk.ThreadCPULoad", "jdk.CPULoad", "jdk.GarbageCollection"};
  EXPECT_EQ(nearest_name("cpulaod", names), "jdk.CPULoad");
  EXPECT_EQ(nearest_name("cpuload", names), "jdk.CPULoad");
  EXPECT_EQ(nearest_name("Garbage", names), "jdk.GarbageCollection");
  EXPECT_EQ(nearest_name("Socket", names), std::nullopt);
  EXPECT_EQ(did_you_mean("CPULod", names), "; did you mean 'jdk.CPULoad'?");
  EXPECT_EQ(did_you_mean("Socket", names), "");
}

}  // namespace
}  // namespace jfr

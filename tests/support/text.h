#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

namespace jfr {
inline namespace test {

// Without their newlines.
std::vector<std::string> lines_of(std::string_view text);

// EXPECT_TRUE(same_text(actual, expected)) shows the first differing line, not megabytes of both.
::testing::AssertionResult same_text(std::string_view actual, std::string_view expected);

}  // namespace test
}  // namespace jfr

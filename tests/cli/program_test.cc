#include <gmock/gmock.h>

#include "tests/support/process.h"

namespace jfr {
namespace {

TEST(Program, PrintsItsVersion) {
  EXPECT_THAT(jfr_output({"version"}), ::testing::ContainsRegex("[0-9]+\\.[0-9]+\\.[0-9]+"));
  EXPECT_EQ(jfr_output({"--version"}), jfr_output({"version"}));
}

}  // namespace
}  // namespace jfr

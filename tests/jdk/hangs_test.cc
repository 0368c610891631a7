// Each JDK words its thread dumps differently.
#include <gmock/gmock.h>

#include "tests/support/files.h"
#include "tests/support/jdk.h"
#include "tests/support/text.h"

namespace jfr {
namespace {

using ::testing::ContainsRegex;
using ::testing::ElementsAre;

TEST(JvmMeaning, ClassInitializersAndThreadsOfOneNameDeadlock) {
  if (test_jdks().empty()) GTEST_SKIP() << "needs a JDK on PATH or in JFR_TEST_JDKS";
  const TemporaryFolder folder;
  for (const TestJdk& jdk : test_jdks()) {
    for (const std::string shape : {"circle", "superclass"}) {
      SCOPED_TRACE(::testing::Message() << jdk << ' ' << shape);
      ASSERT_EQ(start_java(jdk, "Hangs", {.arguments = {shape, folder / "hangs.jfr"}}).wait().status, 0);
      const auto twin_in = [](const std::string& deadlock) {
        return ContainsRegex('^' + deadlock + ",.*,true,twin,Hangs.lockBoth:[0-9]+,ReentrantLock,twin");
      };
      EXPECT_THAT(lines_of(jfr_output({"view", "--format", "csv", "deadlocks", folder / "hangs.jfr"})),
                  ElementsAre(::testing::_, ContainsRegex("^1,.*,true,left,.*,initialisation of .*,right"),
                              ContainsRegex("^1,.*,true,right,.*,initialisation of .*,left"), twin_in("2"),
                              twin_in("2"), twin_in("3"), twin_in("3")));
    }
  }
}

}  // namespace
}  // namespace jfr

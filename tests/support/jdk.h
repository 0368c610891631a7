// Real JVMs for tests.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "tests/support/process.h"

namespace jfr {
inline namespace test {

struct TestJdk {
  std::string home;
  int version = 0;  // 8, 11, 17...

  std::string tool(const std::string& name) const { return home + "/bin/" + name; }
};

std::ostream& operator<<(std::ostream& stream, const TestJdk& jdk);

// The JDKs in JFR_TEST_JDKS (homes between colons) and the one on PATH: one per version, oldest first.
const std::vector<TestJdk>& test_jdks();

// Null if there is none of at least that version.
const TestJdk* newest_jdk(int min_version = 8);

// Declares `const TestJdk& name`, or skips the test and says why.
#define JFR_REQUIRE_JDK(name, min_version)                                                    \
  if (::jfr::newest_jdk(min_version) == nullptr) {                                            \
    GTEST_SKIP() << "needs JDK " << (min_version) << " or later on PATH or in JFR_TEST_JDKS"; \
  }                                                                                           \
  const ::jfr::TestJdk& name = *::jfr::newest_jdk(min_version) /* NOLINT(bugprone-macro-parentheses) */

struct JavaOptions {
  std::vector<std::string> jvm_flags;  // These come after the quick-start flags, and so override them.
  std::vector<std::string> arguments;
  RunOptions run;
};

// The command that runs PROGRAM.java, from tests/jdk/programs/ or testdata/programs/, compiled once per run.
std::vector<std::string> java_command(const TestJdk& jdk, const std::string& program,
                                      const JavaOptions& options = {});

// Runs that command with nothing of this process's environment.
ChildProcess start_java(const TestJdk& jdk, const std::string& program, JavaOptions options = {});

// Runs one of the JDK's tools, such as {"jfr", "summary", path}, with flags for a quick start.
Outcome run_jdk_tool(const TestJdk& jdk, std::vector<std::string> command, const RunOptions& options = {});

}  // namespace test
}  // namespace jfr

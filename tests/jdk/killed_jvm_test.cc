#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <chrono>
#include <csignal>
#include <thread>

#include "tests/support/files.h"
#include "tests/support/jdk.h"
#include "tests/support/text.h"

namespace jfr {
namespace {

using ::testing::HasSubstr;

std::vector<std::string> step_numbers(const std::string& printed) {
  std::vector<std::string> numbers;
  for (const std::string& line : lines_of(printed)) {
    if (line.starts_with("  number = ")) numbers.push_back(line.substr(line.rfind(' ') + 1));
  }
  return numbers;
}

std::vector<std::string> numbers_below(int end) {
  std::vector<std::string> numbers;
  numbers.reserve(static_cast<size_t>(end));
  for (int number = 0; number < end; ++number) numbers.push_back(std::to_string(number));
  return numbers;
}

// Returns the repository. Reading it while the JVM lives tells when `flushed` events are in it.
std::string kill_recording_jvm(const TestJdk& jdk, const TemporaryFolder& folder, size_t flushed) {
  ChildProcess jvm =
      start_java(jdk, "Flushed", {.jvm_flags = {"-XX:FlightRecorderOptions=repository=" + folder / "base"}});
  EXPECT_EQ(jvm.read_line(), "ready");
  std::string repository = folder / ("base/" + list_folder(folder / "base").at(0));
  for (int attempt = 0; attempt < 150; ++attempt) {
    const Outcome live = run_jfr({"print", "--events", "Step", repository});
    EXPECT_EQ(live.status, jdk.version < 17 ? 3 : 0) << live.err;
    if (step_numbers(live.out).size() >= flushed) break;
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
  }
  jvm.signal(SIGKILL);
  EXPECT_EQ(jvm.wait().signal, SIGKILL);
  return repository;
}

TEST(KilledJvm, ItsFlushedEventsAreReadAndAssembledForTheJdk) {
  JFR_REQUIRE_JDK(jdk, 17);
  const TemporaryFolder folder;
  const std::string repository = kill_recording_jvm(jdk, folder, 150);

  const Outcome read = run_jfr({"print", "--events", "Step", repository});
  EXPECT_EQ(read.status, 0);
  EXPECT_EQ(step_numbers(read.out), numbers_below(150));
  EXPECT_THAT(read.err, HasSubstr("read to its last flush"));

  EXPECT_EQ(run_jfr({"assemble", repository, folder / "out.jfr"}).status, 0);
  const Outcome by_jdk = run_jdk_tool(jdk, {"jfr", "print", "--events", "Step", folder / "out.jfr"});
  EXPECT_EQ(by_jdk.status, 0) << by_jdk.err;
  EXPECT_EQ(step_numbers(by_jdk.out), numbers_below(150));
}

TEST(KilledJvm, Jdk11LeavesOnlyItsFinishedChunks) {
  const auto jdk = std::find_if(test_jdks().begin(), test_jdks().end(),
                                [](const TestJdk& one) { return one.version == 11; });
  if (jdk == test_jdks().end()) GTEST_SKIP() << "needs JDK 11 in JFR_TEST_JDKS";
  const TemporaryFolder folder;
  const Outcome read = run_jfr({"print", "--events", "Step", kill_recording_jvm(*jdk, folder, 100)});
  EXPECT_EQ(read.status, 3);
  EXPECT_EQ(step_numbers(read.out), numbers_below(100));
  EXPECT_THAT(read.err, HasSubstr("JDK 8 and 11"));
}

}  // namespace
}  // namespace jfr

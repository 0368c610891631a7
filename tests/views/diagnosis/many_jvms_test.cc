#include <gmock/gmock.h>

#include <array>
#include <numeric>

#include "libformat/base/files/file.h"
#include "libformat/input/chunk_source.h"
#include "tests/support/files.h"
#include "tests/support/process.h"
#include "tests/views/diagnosis/scene.h"
#include "views/diagnosis/finished_jvms.h"

namespace jfr::diagnosis {
namespace {

using ::testing::HasSubstr;

constexpr size_t kJvms = 60;

// The two chunks of a JVM that allocates 1 MB in each, and waits 1 s for a lock. The heap of the fourth JVM
// is full in its second chunk.
std::array<std::string, 2> chunks_of_jvm(size_t number) {
  Scene scene;
  for (const int start : {0, 30}) {
    scene.java("", "21.0.5+11", -3600, 100 + static_cast<int>(number));
    scene.collector("G1Old", 2, 1000 * kMb);
    scene.add("ObjectAllocationSample", start + 1,
              {{"objectClass", scene.java_class("shop.Item")}, {"weight", bytes_value(kMb)}},
              {"shop.Cart.add:12"});
    scene.add("JavaMonitorEnter", start + 2, {{"monitorClass", scene.java_class("shop.Prices")}},
              {"shop.Prices.get:21"}, 1);
    for (int at = start; at < start + 30; at += 3) {
      scene.gc(at, 0.01, "G1Old");
      scene.heap(at, 990 * kMb, (number == 3 && start > 0 ? 950 : 600) * kMb);
    }
    scene.next_chunk(Scene::nanos(start + 30));
  }
  const std::string& both = scene.bytes();
  const size_t second = both.rfind(std::string("FLR\0", 4));
  return {both.substr(0, second), both.substr(second)};
}

// The JVMs one after another, but the second chunks of the first `late` come at the very end.
std::string fleet(size_t late) {
  static const auto jvms = [] {
    std::vector<std::array<std::string, 2>> all;
    all.reserve(kJvms);
    for (size_t number = 0; number < kJvms; ++number) all.push_back(chunks_of_jvm(number));
    return all;
  }();
  std::string bytes;
  std::string end;
  for (size_t number = 0; number < kJvms; ++number) {
    bytes += jvms[number][0];
    (number < late ? end : bytes) += jvms[number][1];
  }
  return bytes + end;
}

std::vector<size_t> jvms_finished_in(const std::string& bytes, bool looks_ahead) {
  Diagnostics diagnostics;
  input::Input input(input::open_bytes(bytes, "test"), 1, diagnostics);
  std::vector<size_t> all;
  FinishedJvms finished(
      looks_ahead ? find_last_chunks(input) : LastChunks(),
      [&](const std::set<size_t>& jvms) { all.insert(all.end(), jvms.begin(), jvms.end()); });
  analysis::scan(input, {&finished});
  return all;
}

TEST(ManyJvms, AreFinishedDuringThePassUnlessTheyHaveMoreChunks) {
  // The 33rd and the 58th JVM each finish all but eight.
  std::vector<size_t> expected(50);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(jvms_finished_in(fleet(0), false), expected);

  EXPECT_THROW(jvms_finished_in(fleet(4), false), JvmNotFinished);
  std::iota(expected.begin(), expected.end(), 4);
  EXPECT_EQ(jvms_finished_in(fleet(4), true), expected);
  EXPECT_THAT(jvms_finished_in(fleet(kJvms), true), ::testing::IsEmpty());
}

// No JVM in a pipe is judged before its end.
TEST(ManyJvms, GiveTheSameReportFromAFileAsFromAPipeInAnyOrder) {
  const TemporaryFolder folder;
  const std::vector<std::string> command{"report", "--format", "json", "-"};
  std::string from_file;
  for (const size_t late : {kJvms, size_t{4}, size_t{0}}) {
    from_file = jfr_output(command, {.stdin_path = write_file(folder / "fleet.jfr", fleet(late))});
    EXPECT_EQ(from_file, jfr_output(command, {.input = fleet(late)})) << late << " late chunks";
    // Only a thread's first allocation sample counts as from before the recording.
    EXPECT_THAT(nlohmann::json::parse(from_file)["answers"][1]["summary"].get<std::string>(),
                HasSubstr("60.0 MB"))
        << late << " late chunks";
  }

  const nlohmann::json report = nlohmann::json::parse(from_file);
  EXPECT_EQ(report["jvms"].size(), kJvms);
  EXPECT_EQ(report["findings"][0]["jvm"], "Main-103");
  EXPECT_THAT(report["answers"][2]["summary"].get<std::string>(), HasSubstr("2.0 min"));
}

TEST(ManyJvms, ThatAreJudgedEarlyLeaveAnothersOpenRequestItsSamples) {
  Scene scene;
  scene.java("", "21.0.5+11", -3600, 7);
  scene.event("shop.Request", {0, Scene::nanos(0.5), "worker-1"}, {{"uri", "/a"}});
  scene.add("ThreadSleep", 4, {}, {"shop.Cart.retry:5"}, 2);
  scene.next_chunk(Scene::nanos(8));
  scene.java("", "21.0.5+11", -3600, 7);
  scene.event("shop.Request", {Scene::nanos(1), Scene::nanos(10), "worker-1"}, {{"uri", "/a"}});
  std::string bytes = scene.finish();
  bytes.insert(bytes.rfind(std::string("FLR\0", 4)), fleet(0));

  const TemporaryFolder folder;
  const nlohmann::json report = nlohmann::json::parse(
      jfr_output({"report", "--format", "json", write_file(folder / "fleet.jfr", bytes)}));
  EXPECT_NEAR(report["requests"]["groups"][0]["seconds"]["sleep"], 2, 1e-6);
}

TEST(ManyJvms, AnothersExceptionEventsDoNotMakeOneErrorTheCulprit) {
  Scene stormy;
  stormy.java("");
  stormy.each_second("ExceptionStatistics", [](int64_t second) -> Scene::Values {
    return {{"throwables", 6000 * second}};
  });
  stormy.add("JavaErrorThrow", 5, {{"thrownClass", stormy.java_class("java.lang.LinkageError")}},
             {"shop.Plugins.load:3"});
  Scene other;
  other.java("", "21.0.5+11", -3600, 43);
  other.add("JavaExceptionThrow", 5, {{"thrownClass", other.java_class("shop.Oops")}}, {"shop.Form.parse:8"});

  const nlohmann::json finding = findings_in(stormy.finish() + other.finish()).at(0);
  EXPECT_EQ(finding["kind"], "exception-storm");
  EXPECT_EQ(finding["culprit"], nullptr);
}

}  // namespace
}  // namespace jfr::diagnosis

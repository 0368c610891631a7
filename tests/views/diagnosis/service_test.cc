// Truths about a server that no stored recording shows.
#include "tests/views/diagnosis/service.h"

#include <gmock/gmock.h>

#include "jfr/recording.h"
#include "tests/support/files.h"
#include "tests/support/process.h"
#include "tests/views/diagnosis/edited_copy.h"
#include "tests/views/diagnosis/incidents.h"

namespace jfr::diagnosis {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

// Since the start of a scene.
double second_of(const nlohmann::json& time) { return seconds_at(time) - Scene::kStartNanos / 1e9; }

// Without those that another one led to.
std::vector<nlohmann::json> root_alarms_in(const nlohmann::json& report) {
  std::vector<nlohmann::json> alarms = alarms_in(report);
  std::erase_if(alarms, [](const nlohmann::json& alarm) { return !alarm["cause"].is_null(); });
  return alarms;
}

void expect_only_alarm(const nlohmann::json& report, const std::string& kind, double from, double to) {
  const std::vector<nlohmann::json> alarms = root_alarms_in(report);
  ASSERT_EQ(alarms.size(), 1) << report["findings"].dump(1);
  EXPECT_EQ(alarms[0]["kind"], kind);
  ASSERT_FALSE(alarms[0]["from"].is_null());
  EXPECT_NEAR(second_of(alarms[0]["from"]), from, kSlackSeconds);
  EXPECT_NEAR(second_of(alarms[0]["to"]), to, kSlackSeconds);
}

// A minute in which eight workers wait for a lock from each of these seconds on.
std::string service_with_stalls(const std::vector<double>& starts, double seconds) {
  Scene scene;
  for (const Worker& worker : start_service(scene, 8)) {
    double free = 0;
    for (const double start : starts) {
      worker.serve(free, start);
      worker.await_lock(start, free = start + seconds);
    }
    worker.serve(free, 60);
  }
  return scene.finish();
}

// Each worker also waits 30 ms for the same lock every ten seconds, which in a week is far more than the
// stall.
TEST(Service, ShowsAStallOfFiveSecondsInAWeek) {
  const auto make_hour = [](bool stalls) {
    Scene scene;
    scene.length = 3600;
    for (const Worker& worker : start_service(scene, 8)) {
      for (int tick = 0; tick < 359; ++tick) {
        const double at = 10 * tick + worker.number;
        const bool is_stalled = stalls && tick == 180;
        const double free = is_stalled ? 1814 : at + 0.03;
        worker.await_lock(is_stalled ? 1809 : at, free);
        worker.run(at + 0.03, at + 0.05);
        if (!is_stalled && !(stalls && tick == 181)) worker.rest(at + 0.05, at + 10);
      }
    }
    return scene.finish();
  };
  const std::string healthy = make_hour(false);
  std::string week;
  for (int hour = 0; hour < 168; ++hour)
    week += delayed_copy(hour == 100 ? make_hour(true) : healthy, Scene::nanos(3600 * hour));
  const TemporaryFolder folder;
  for (const nlohmann::json& report :
       {json_report(week), json_report(week, {write_file(folder / "large.jfr.zst", large_jvm())})}) {
    SCOPED_TRACE(report["jvms"]);
    expect_only_alarm(report, "lock-contention", 361'809, 361'814);
    EXPECT_EQ(report["findings"][0]["severity"], "critical");
  }
}

TEST(Service, HasOneFindingForAStallThatRecurs) {
  const std::string recording = service_with_stalls({20, 30, 40}, 2);
  const std::vector<nlohmann::json> alarms = root_alarms_in(json_report(recording));
  ASSERT_EQ(alarms.size(), 1);
  ASSERT_EQ(alarms[0]["episodes"].size(), 3);
  double start = 20;
  for (const nlohmann::json& episode : alarms[0]["episodes"]) {
    EXPECT_NEAR(second_of(episode["from"]), start, 0.6);
    EXPECT_NEAR(second_of(episode["to"]), start + 2, 0.6);
    start += 10;
  }
  EXPECT_THAT(jfr_output({"report", "-"}, {.input = recording}), HasSubstr("in 3 episodes, every 10 s"));
  EXPECT_THAT(jfr_output({"report", "-"}, {.input = service_with_stalls({10, 16, 45}, 2)}),
              Not(HasSubstr(", every ")));
}

// The first stall lies in the start-up, which no rule judges, and counts in both totals all the same.
TEST(Service, HasTheSameTotalInAFindingAndInTheAnswer) {
  Scene scene;
  scene.java("", "21.0.5+11", -0.3);
  for (int number = 1; number <= 8; ++number) {
    const Worker worker{scene, number};
    worker.await_lock(0, 1);
    worker.serve(1, 30);
    worker.await_lock(30, 35);
    worker.serve(35, 60);
  }
  const std::string text = jfr_output({"report", "-"}, {.input = scene.finish()});
  EXPECT_THAT(text, HasSubstr("for 40 s summed over threads (of 48 s in the"));
  EXPECT_THAT(text, HasSubstr("What do threads wait for?  48 s"));
}

TEST(Service, HasPoolsWhoseSecondsAddUpToTheLivesOfTheirThreads) {
  Scene scene;
  const std::vector<Worker> workers = start_service(scene, 3);
  workers[0].serve(0, 60);
  workers[1].await_lock(5, 12);
  workers[1].query(12, 15);
  scene.add("ThreadStart", 20, {{"thread", scene.thread(workers[2].name())}}, {}, 0, workers[2].name());
  workers[2].run(20, 22);
  scene.add("ThreadEnd", 30, {{"thread", scene.thread(workers[2].name())}}, {}, 0, workers[2].name());
  const nlohmann::json pool = json_report(scene.finish())["pools"].at(0);
  EXPECT_EQ(pool["name"], "http-exec");
  EXPECT_EQ(pool["threads"], 3);
  const std::map<std::string, double> known{
      {"running", 1.2 + 2}, {"rest", 58.8}, {"lock", 7}, {"io", 3}, {"unknown", 50 + 8}};
  double sum = 0;
  for (const auto& [state, seconds] : pool["seconds"].items()) {
    EXPECT_NEAR(seconds, known.contains(state) ? known.at(state) : 0, 0.01) << state;
    sum += seconds.get<double>();
  }
  EXPECT_NEAR(sum, 60 + 60 + 10, 0.01);
}

// Nearly all of a request's time is in queries that are too short for an event.
TEST(Service, CountsShortCallsAboutAsTheRequestsDo) {
  const std::string& path = incident_named("Shop-orders-nplus1").path;
  double requests = 0;
  Recording::open(path).for_each_event([&](const Event& event) {
    if (event.type_name().ends_with("HttpRequest"))
      requests += std::chrono::duration<double>(event.duration()).count();
  });
  const nlohmann::json pool = json_report(read_file(path))["pools"].at(0);
  EXPECT_THAT(pool["name"], HasSubstr("qtp"));
  EXPECT_NEAR(pool["seconds"]["io"], requests, requests / 4);
}

TEST(Service, HasASpikeThatOnlyTheLoadOfTheCpusShows) {
  Scene scene;
  for (const Worker& worker : start_service(scene, 4)) worker.serve(0, 60);
  scene.each_second("CPULoad", [](int64_t second) -> Scene::Values {
    const double share = second > 30 && second <= 40 ? 0.6 : 0.03;
    return {{"jvmUser", share}, {"jvmSystem", 0.0}, {"machineTotal", share}};
  });
  expect_only_alarm(json_report(scene.finish()), "cpu-spike", 30.5, 40.5);
}

// 64 workers keep 12 of 16 CPUs busy, wait for a database and briefly for a lock, and still rest.
TEST(Service, IsWellWhenBusyOnSixteenCpus) {
  Scene scene;
  for (const Worker& worker : start_service(scene, 64, 16)) {
    for (int i = 0; i < 112; ++i) {
      const double at = 0.53 * i + worker.number / 120.0;
      worker.run(at, at + 0.1, {"shop.Page.part" + std::to_string(i % 20)});
      worker.query(at + 0.1, at + 0.2);
      if (i % 10 == worker.number % 10) worker.await_lock(at + 0.2, at + 0.225);
      worker.rest(at + 0.225, at + 0.53);
    }
  }
  scene.load(0.75, 0.77);
  EXPECT_THAT(alarms_in(json_report(scene.finish())), ::testing::IsEmpty());
}

TEST(Service, IsSaturatedOnlyIfItsPoolNeverRests) {
  for (const double busy_seconds : {0.1, 0.06}) {
    Scene scene;
    for (const Worker& worker : start_service(scene, 4)) {
      for (int i = 0; i < 600; ++i) {
        worker.query(i / 10.0, i / 10.0 + busy_seconds);
        if (busy_seconds < 0.1) worker.rest(i / 10.0 + busy_seconds, (i + 1) / 10.0);
      }
    }
    const std::vector<nlohmann::json> alarms = alarms_in(json_report(scene.finish()));
    ASSERT_EQ(alarms.size(), busy_seconds < 0.1 ? 0 : 1);
    if (alarms.empty()) continue;
    EXPECT_EQ(alarms[0]["kind"], "thread-pool-saturation");
    EXPECT_EQ(alarms[0]["culprit"], "shop.Rates.fetch:6");
    EXPECT_TRUE(alarms[0]["from"].is_null());
  }
}

TEST(Service, IsNotCalledWellWithoutItsBlindSpots) {
  const auto blind_spots_of = [](double seconds, bool collects, bool records_waits) {
    Scene scene;
    scene.length = seconds;
    for (const Worker& worker : start_service(scene, 4)) {
      if (records_waits) worker.serve(0, seconds);
      worker.run(1, 1.02);
    }
    if (records_waits) scene.setting("ThreadPark", "enabled", "true");
    for (int i = 0; i < 30 && collects; ++i) {
      scene.gc(seconds * i / 30, 0.001);
      scene.heap(seconds * i / 30, 200 * kMb, 100 * kMb);
    }
    const std::string recording = scene.finish();
    const nlohmann::json report = json_report(recording);
    std::string kinds;
    for (const nlohmann::json& spot : report["blind_spots"]) kinds += spot["kind"];
    EXPECT_THAT(jfr_output({"report", "-"}, {.input = recording}),
                HasSubstr(kinds.empty() ? "\nFound nothing wrong\n"
                                        : "\nFound nothing wrong, but this recording could hide "));
    return kinds;
  };
  EXPECT_EQ(blind_spots_of(60, true, true), "");
  EXPECT_EQ(blind_spots_of(60, false, true), "leaks");
  EXPECT_EQ(blind_spots_of(60, true, false), "waits");
  EXPECT_EQ(blind_spots_of(3, true, true), "short");
}

TEST(Service, HasBlindSpotsWhereTheJvmRecordsLittle) {
  const auto blind_spots_of = [](const std::string& recording) {
    return json_report(recording)["blind_spots"].dump();
  };
  EXPECT_THAT(blind_spots_of(read_file(testdata("cases/virtual-waits.jfr.zst"))),
              HasSubstr("virtual-threads"));
  // Its threads spend most of their CPU time in system calls.
  EXPECT_THAT(blind_spots_of(read_file(incident_named("Programs-zookeeper-infolog").path)),
              HasSubstr("cpu-samples"));
  EXPECT_THAT(blind_spots_of(read_file(incident_named("Programs-scala-batch").path)),
              Not(HasSubstr("cpu-samples")));
}

TEST(Service, FailsAJobUnlessTheKindIsIgnored) {
  const RunOptions run{.input = service_with_stalls({30}, 5)};
  const auto ignoring = [&](const char* kinds) {
    return run_jfr({"report", "--fail-on", "warning", "--ignore", kinds, "-"}, run);
  };
  EXPECT_EQ(ignoring("slow-io").status, 1);
  const Outcome muted = ignoring("slow-io,lock-contention");
  EXPECT_EQ(muted.status, 0);
  EXPECT_THAT(muted.out, HasSubstr("stalled on a lock"));
  const Outcome mistyped = ignoring("lock-contension");
  EXPECT_EQ(mistyped.status, 2);
  EXPECT_THAT(mistyped.err, HasSubstr("lock-contention"));
}

// The times of allocation samples are rounded down to half seconds, and the last half second is part of the
// burst too. Its slow start must not make the code look as if it allocated much at other times.
TEST(Service, ABurstOfAllocationLastsToItsEndWheneverItBegins) {
  for (const double start : {20.0, 23.5, 27.0, 31.5}) {
    Scene scene;
    for (const Worker& worker : start_service(scene, 4)) worker.serve(0, 60);
    const auto allocate = [&](double at, int64_t bytes, const std::string& site) {
      scene.add("ObjectAllocationSample", at,
                {{"objectClass", scene.java_class("[B")}, {"weight", bytes_value(bytes)}}, request_in({site}),
                0, "http-exec-1");
    };
    for (int i = 0; i < 600; ++i) allocate(i / 10.0 + 0.01, kMb / 10, "shop.Page.render:5");
    allocate(start - 0.05, 30 * kMb, "shop.Export.build:9");
    for (int i = 0; i < 50; ++i) allocate(start + i / 10.0 + 0.05, 300 * kMb, "shop.Export.build:9");
    const std::vector<nlohmann::json> alarms = root_alarms_in(json_report(scene.finish()));
    ASSERT_EQ(alarms.size(), 1) << start;
    EXPECT_EQ(alarms[0]["kind"], "allocation-spike");
    EXPECT_EQ(alarms[0]["culprit"], "shop.Export.build:9");
    EXPECT_NEAR(second_of(alarms[0]["from"]), start, 0.001);
    EXPECT_NEAR(second_of(alarms[0]["to"]), start + 5, 0.001);
    EXPECT_NEAR(alarms[0]["figures"]["allocation_rate"]["value"].get<double>(), 3001.0 * kMb, 0.1 * kMb);
  }
}

// The times of waits under a millisecond are rounded down too.
TEST(Service, ABurstOfShortWaitsLastsToItsEnd) {
  Scene scene;
  for (const Worker& worker : start_service(scene, 2)) {
    worker.serve(0, 20);
    for (int i = 0; i < 15'000; ++i) worker.await_lock(20 + (i + 0.05) / 1000, 20 + (i + 0.95) / 1000);
    worker.serve(35, 60);
  }
  const std::vector<nlohmann::json> alarms = root_alarms_in(json_report(scene.finish()));
  ASSERT_EQ(alarms.size(), 1);
  EXPECT_NEAR(second_of(alarms[0]["from"]), 20, 0.001);
  EXPECT_NEAR(second_of(alarms[0]["to"]), 35, 0.001);
}

}  // namespace
}  // namespace jfr::diagnosis

// What samples mean. The true values of the files in testdata/cases are in testdata/README.md.
#include <gmock/gmock.h>

#include <map>

#include "libformat/base/text/units.h"
#include "tests/support/files.h"
#include "tests/support/process.h"
#include "tests/support/recording_builder.h"
#include "tests/support/text.h"

namespace jfr::analysis {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::Pair;
using Stack = RecordingBuilder::Stack;
using Weights = std::map<std::string, int64_t>;

constexpr int64_t kSecond = kNanosPerSecond;

// By the innermost frame.
Weights collapsed_weights(const std::string& recording, std::vector<std::string> options) {
  options.insert(options.begin(), {"export", "--format", "collapsed", "-"});
  Weights weights;
  for (const std::string& line : lines_of(run_jfr(options, {.input = recording}).out)) {
    const size_t leaf = line.rfind(';') + 1;
    weights[line.substr(leaf, line.rfind(' ') - leaf)] += std::stoll(line.substr(line.rfind(' ')));
  }
  return weights;
}

int64_t sum_of(const Weights& weights) {
  int64_t sum = 0;
  for (const auto& [frame, weight] : weights) sum += weight;
  return sum;
}

std::string case_bytes(const std::string& name) { return read_file(testdata("cases/" + name)); }
std::string report_of(const std::string& recording, std::vector<std::string> options = {}) {
  options.insert(options.begin(), {"report", "-"});
  return jfr_output(options, {.input = recording});
}

void add_setting(RecordingBuilder& builder, const std::string& type, const std::string& name,
                 const std::string& value) {
  builder.event("jdk.ActiveSetting", {},
                {{"id", builder.writer().type_id(type)}, {"name", name}, {"value", value}});
}

TEST(CpuSamples, LeaveOutThoseOfTheWallClock) {
  const std::string recording = case_bytes("cpu-and-wall.jfr");
  const Weights cpu = collapsed_weights(recording, {});
  ASSERT_EQ(cpu.size(), 1);
  EXPECT_THAT(*cpu.begin(), Pair(HasSubstr("compute"), 10));
  EXPECT_EQ(sum_of(collapsed_weights(recording, {"--profile", "wall"})), 90);
  const Outcome view = run_jfr({"view", "--format", "csv", "hot-methods", "-"}, {.input = recording});
  EXPECT_THAT(lines_of(view.out), ElementsAre(HasSubstr("Samples"), ContainsRegex("compute.*,10,")));
  EXPECT_THAT(view.err, HasSubstr("asleep"));
}

TEST(CpuSamples, AreTheRunningOnesWhereAllAreOfTheWallClock) {
  RecordingBuilder builder;
  for (int i = 0; i < 10; ++i) {
    builder.event("jdk.ExecutionSample", {.at = i, .thread = "t", .stack = {i < 3 ? "a.B.work" : "a.B.rest"}},
                  {{"state", i < 3 ? "STATE_RUNNABLE" : "STATE_SLEEPING"}});
  }
  EXPECT_EQ(collapsed_weights(builder.bytes(), {}), (Weights{{"a.B.work", 3}}));
  EXPECT_THAT(run_jfr({"view", "hot-methods", "-"}, {.input = builder.bytes()}).err,
              HasSubstr("7 samples of threads that were asleep"));
}

TEST(CpuSamples, IncludeNativeCodeWhereTheJvmSampledCpuTime) {
  const std::string recording = case_bytes("native-cpu.jfr.zst");
  const Weights cpu = collapsed_weights(recording, {});
  EXPECT_NEAR(cpu.at("java.util.zip.Deflater.deflateBytesBytes"), 0.77 * sum_of(cpu), 0.02 * sum_of(cpu));
  EXPECT_FALSE(collapsed_weights(recording, {"--samples", "ExecutionSample"})
                   .contains("java.util.zip.Deflater.deflateBytesBytes"));
  EXPECT_THAT(
      lines_of(jfr_output({"view", "--format", "csv", "hot-methods-inclusive", "-"}, {.input = recording})),
      ::testing::Contains(ContainsRegex("Deflater.deflateBytesBytes.*,0.76")));
}

TEST(CpuSamples, WeighTheirPeriod) {
  EXPECT_NEAR(sum_of(collapsed_weights(case_bytes("cpu-time-8.jfr.zst"), {})), 2.80e9, 0.15e9);
  EXPECT_NEAR(sum_of(collapsed_weights(case_bytes("cpu-time-2.jfr.zst"), {})), 2.92e9, 0.15e9);
}

TEST(CpuSamples, GiveCoresBesideTheLimit) {
  EXPECT_THAT(report_of(case_bytes("one-of-two-cpus.jfr.zst")),
              HasSubstr("the JVM used 0.28 of the host's 2 cores"));
  RecordingBuilder builder;
  builder.event("jdk.CPUInformation", {}, {{"hwThreads", 64}});
  builder.event("jdk.CPUInformation", {.at = 1}, {{"hwThreads", 2}});  // As async-profiler adds it.
  builder.event("jdk.ContainerConfiguration", {}, {{"effectiveCpuCount", 2}});
  for (int i = 0; i < 5; ++i)
    builder.event("jdk.CPULoad", {.at = i * kSecond},
                  {{"jvmUser", i == 0 ? 0 : 1.0 / 64}, {"jvmSystem", i == 0 ? 0 : 0.5 / 64}});
  EXPECT_THAT(report_of(builder.bytes()), HasSubstr("the JVM used 1.50 cores, and its limit is 2"));
}

TEST(AllocationSamples, LeaveOutWhatCameBeforeTheRecording) {
  const std::string recording = case_bytes("first-sample.jfr.zst");
  const Weights bytes = collapsed_weights(recording, {"--profile", "alloc"});
  EXPECT_NEAR(sum_of(bytes), 1e9, 0.05e9);
  EXPECT_NEAR(bytes.at("Alloc.big"), 0.75 * sum_of(bytes), 0.02 * sum_of(bytes));
  const Outcome view = run_jfr({"view", "allocation-by-site", "-"}, {.input = recording});
  EXPECT_THAT(view.out, ContainsRegex("Alloc.big.* 7[45]\\."));
  EXPECT_THAT(view.err, HasSubstr("before the recording"));
}

// "old" had allocated 1,000 bytes before. "late" too, but has no sample until the second chunk.
std::string allocations_in_two_chunks(bool is_jdk_26) {
  RecordingBuilder builder;
  if (is_jdk_26) builder.declare("jdk.FinalFieldMutation", {});
  const auto count = [&](int64_t at, const char* thread, int64_t bytes) {
    builder.event("jdk.ThreadAllocationStatistics", {.at = at},
                  {{"allocated", bytes}, {"thread", builder.thread(thread)}});
  };
  const auto sample = [&](int64_t at, const std::string& thread, int64_t bytes) {
    builder.event("jdk.ObjectAllocationSample", {.at = at, .thread = thread, .stack = {"a.B." + thread}},
                  {{"weight", bytes_value(bytes)}});
  };
  count(0, "old", 1000);
  count(0, "late", 1000);
  sample(3 * kSecond, "old", 50);  // Buffers are written in any order.
  sample(kSecond, "old", 1010);
  builder.event("jdk.ThreadStart", {.at = kSecond}, {{"thread", builder.thread("new")}});
  builder.next_chunk(10 * kSecond);
  count(10 * kSecond, "old", 1060);
  count(10 * kSecond, "late", 1000);
  count(10 * kSecond, "new", 600);
  sample(11 * kSecond, "old", 2000);
  sample(11 * kSecond, "late", 1007);
  sample(11 * kSecond, "new", 700);
  return builder.next_chunk(20 * kSecond).bytes();
}

TEST(AllocationSamplesThreaded, LoseThePastOnlyOncePerThread) {
  EXPECT_EQ(collapsed_weights(allocations_in_two_chunks(false), {"--jobs", "4"}),
            (Weights{{"a.B.old", 2060}, {"a.B.late", 7}, {"a.B.new", 700}}));
  EXPECT_EQ(jfr_output({"query", "--format", "csv",
                        "SELECT SUM(weightInRecording) AS w, COUNT(*) AS n FROM ObjectAllocationSample", "-"},
                       {.input = allocations_in_two_chunks(false)}),
            "w,n\n2767,5\n");
}

TEST(AllocationSamples, AreWholeFromJdk26On) {
  EXPECT_EQ(collapsed_weights(allocations_in_two_chunks(true), {}),
            (Weights{{"a.B.old", 3060}, {"a.B.late", 1007}, {"a.B.new", 700}}));
}

// Over 6 MB of events are read in several parts.
TEST(SamplesThreaded, AreOfTheFirstKindThatAnyPartOfTheChunkHas) {
  for (const int kinds : {1, 2, 3}) {
    RecordingBuilder builder;
    for (int i = 0; i < 7000; ++i) {
      builder.event("jdk.JavaMonitorEnter", {i, 10, "main", {"a.B.lock"}});
      builder.event("t.Filler", {}, {{"text", std::string(1000, 'x') + std::to_string(i)}});
      if (kinds > 1 && i >= 1000)
        builder.event("jdk.ObjectAllocationOutsideTLAB",
                      {i, 0, "main", {i < 5000 ? "a.B.early" : "a.B.late"}}, {{"allocationSize", 3}});
    }
    if (kinds > 2) builder.sample(7000, "main", {"a.B.run"});
    ASSERT_GT(builder.bytes().size(), 7'000'000);
    const Weights expected[] = {
        {{"a.B.lock", 70'000}}, {{"a.B.early", 12'000}, {"a.B.late", 6000}}, {{"a.B.run", 1}}};
    EXPECT_EQ(collapsed_weights(builder.bytes(), {}), expected[kinds - 1]);
  }
}

TEST(AllocationSamples, OfNativeMemoryLeakUnlessFreed) {
  RecordingBuilder builder;
  builder.event("profiler.Malloc", {.at = 1, .stack = {"a.B.tidy"}}, {{"address", 16}, {"size", 100}});
  builder.event("profiler.Malloc", {.at = 3, .stack = {"a.B.leaky"}}, {{"address", 16}, {"size", 30}});
  builder.event("profiler.Free", {.at = 2}, {{"address", 16}});
  builder.event("profiler.Malloc", {.at = 4, .stack = {"a.B.tidy"}}, {{"address", 32}, {"size", 100}});
  builder.next_chunk().event("profiler.Free", {.at = 5}, {{"address", 32}});
  EXPECT_EQ(collapsed_weights(builder.bytes(), {"--profile", "native-leak"}), (Weights{{"a.B.leaky", 30}}));
  EXPECT_EQ(sum_of(collapsed_weights(builder.bytes(), {"--profile", "native"})), 230);
}

TEST(ExceptionSamples, CountAnErrorOnce) {
  const std::string recording = case_bytes("errors.jfr.zst");
  EXPECT_THAT(report_of(recording), AllOf(HasSubstr("thrown?  250 exceptions\n"),
                                          HasSubstr("150 exceptions, IllegalStateException"),
                                          HasSubstr("100 exceptions, AssertionError")));
  EXPECT_EQ(sum_of(collapsed_weights(recording, {"--profile", "exceptions"})), 250);
  const Outcome counted = run_jfr({"view", "exception-count", "-"}, {.input = recording});
  EXPECT_THAT(counted.out, HasSubstr("Exceptions Thrown: 250"));
  EXPECT_THAT(counted.err, HasSubstr("this counts 100 Errors once"));
}

TEST(ExceptionSamples, ThatTheJdkMadeForItselfAreNoAnswer) {
  const auto report_with = [](const Stack& callers) {
    RecordingBuilder builder;
    Stack stack{"java.lang.Error.<init>", "java.lang.invoke.MethodHandleNatives.resolve"};
    stack.insert(stack.end(), callers.begin(), callers.end());
    builder.event("jdk.JavaErrorThrow", {.thread = "main", .stack = stack},
                  {{"thrownClass", builder.java_class("java.lang.NoSuchMethodError")}});
    return report_of(builder.bytes());
  };
  const auto is_named = HasSubstr("NoSuchMethodError");
  EXPECT_THAT(report_with({"java.lang.invoke.MemberName$Factory.resolveOrNull", "a.App.run"}), Not(is_named));
  EXPECT_THAT(report_with({"jdk.jfr.internal.dcmd.DCmdStart.execute"}), Not(is_named));
  EXPECT_THAT(report_with({"java.lang.invoke.MemberName$Factory.resolveOrFail", "a.App.run"}), is_named);
  EXPECT_THAT(report_with({"a.App.onEvent", "jdk.jfr.internal.consumer.Dispatcher.dispatch"}), is_named);
}

TEST(ExceptionSamples, OfErrorsAloneHaveNoShareOfAll) {
  RecordingBuilder builder;
  for (int i = 0; i <= 20; ++i) {
    builder.event("jdk.ExceptionStatistics", {.at = i * kSecond}, {{"throwables", 10'000 * i}});
    builder.event("jdk.JavaErrorThrow", {.at = i * kSecond, .thread = "main", .stack = {"a.App.probe"}},
                  {{"thrownClass", builder.java_class("java.lang.NoClassDefFoundError")}});
  }
  EXPECT_THAT(report_of(builder.bytes()),
              AllOf(HasSubstr("at a high rate"), HasSubstr("a.App.probe"), Not(HasSubstr("100%"))));
}

TEST(ExceptionSamples, AreCountedOnceFromOverlappingDumpsAndForEachJvm) {
  const auto dump = [](int seconds, int64_t start, int64_t before) {
    RecordingBuilder builder;
    if (start > 0) builder.next_run(start);
    for (int i = 0; i <= seconds; ++i)
      builder.event("jdk.ExceptionStatistics", {.at = start + i * kSecond},
                    {{"throwables", before + 10 * i}});
    return builder.next_chunk(start + seconds * kSecond + 1).bytes();
  };
  EXPECT_THAT(report_of(dump(3, 0, 500) + dump(5, 0, 500) + dump(2, 100 * kSecond, 9000)),
              HasSubstr("thrown?  70 exceptions"));
}

TEST(ExceptionSamples, OfDatadogAreCountedByItsOwnEventOrElseALowerBound) {
  const auto recording = [](int samples, bool has_counts) {
    RecordingBuilder builder;
    builder.declare("datadog.ExceptionSample", {{"type", "String"}});
    add_setting(builder, "datadog.ExceptionSample", "enabled", "true");
    for (int i = 0; i < samples; ++i)
      builder.event("datadog.ExceptionSample", {.at = 5 * kSecond}, {{"type", "a.Oops"}});
    for (int i = 0; i < 2 && has_counts; ++i)
      builder.event("datadog.ExceptionCount", {.at = 9 * kSecond}, {{"count", 450}});
    return builder.next_chunk(10 * kSecond).bytes();
  };
  EXPECT_THAT(report_of(recording(3, true)), HasSubstr("thrown?  900 exceptions in all threads, 3 recorded"));
  EXPECT_THAT(report_of(recording(3, true), {"--from", "+4s"}), HasSubstr("thrown?  at least 3 exceptions"));
  EXPECT_THAT(report_of(recording(3, false)), HasSubstr("thrown?  at least 3 exceptions"));
  EXPECT_THAT(report_of(recording(0, false)),
              AllOf(HasSubstr("thrown?  0 exceptions"), Not(HasSubstr("Exceptions were not"))));
}

struct WaitCase {
  const char* what;
  bool is_idle;
  std::string type;
  Stack stack;
  std::string thread = "worker-1";
  int port = 5432;
};

TEST(WaitSamples, TellIdleThreadsFromHeldUpOnes) {
  const std::string park = "jdk.internal.misc.Unsafe.park";
  const std::string read = "java.net.Socket$SocketInputStream.read";
  const std::string servlet = "jakarta.servlet.http.HttpServlet.service";
  const std::vector<WaitCase> cases = {
      {"Tomcat's pool",
       true,
       "jdk.ThreadPark",
       {park, "org.apache.tomcat.util.threads.TaskQueue.take",
        "org.apache.tomcat.util.threads.ThreadPoolExecutor.getTask"}},
      {"a timer", true, "jdk.JavaMonitorWait", {"java.lang.Object.wait", "java.util.TimerThread.mainLoop"}},
      {"a loop that sleeps",
       true,
       "jdk.ThreadSleep",
       {"java.lang.Thread.sleep", "com.acme.Janitor.run", "java.lang.Thread.run"}},
      {"a consumer",
       true,
       "jdk.ThreadPark",
       {park, "java.util.concurrent.LinkedBlockingQueue.take", "com.acme.Mailer.run"}},
      {"a kept-alive connection",
       true,
       "jdk.SocketRead",
       {read, "org.apache.coyote.http11.Http11InputBuffer.parseRequestLine"}},
      {"a server", true, "jdk.SocketRead", {read, "com.acme.RatesServer.serve"}, "rates-1", 50000},
      {"a query",
       false,
       "jdk.SocketRead",
       {read, "org.postgresql.jdbc.PgStatement.execute", "com.acme.Orders.load", servlet}},
      {"a pool of connections",
       false,
       "jdk.ThreadPark",
       {park, "java.util.concurrent.SynchronousQueue.poll", "com.zaxxer.hikari.util.ConcurrentBag.borrow",
        "com.acme.Orders.load"}},
      {"a future",
       false,
       "jdk.ThreadPark",
       {park, "java.util.concurrent.FutureTask.get", "com.acme.Orders.load",
        "java.util.concurrent.ThreadPoolExecutor.runWorker"}},
      {"a request that sleeps",
       false,
       "jdk.ThreadSleep",
       {"java.lang.Thread.sleep", "com.acme.Orders.retry", servlet}},
  };
  for (const WaitCase& wait : cases) {
    RecordingBuilder builder;
    builder.event(wait.type, {.duration = kSecond, .thread = wait.thread, .stack = wait.stack},
                  {{"port", wait.port}});
    EXPECT_EQ(sum_of(collapsed_weights(builder.bytes(), {"--profile", "wait"})), wait.is_idle ? 0 : kSecond)
        << wait.what;
  }
}

TEST(WaitSamples, CountAReadAndTheParkInsideItOnce) {
  RecordingBuilder builder;
  const Stack request{"com.acme.App.checkFraud", "jakarta.servlet.http.HttpServlet.service"};
  builder.event("jdk.ThreadPark", {.at = 10, .duration = kSecond - 20, .thread = "t", .stack = request});
  builder.event("jdk.SocketRead", {.duration = kSecond, .thread = "t", .stack = request});
  builder.event("jdk.ThreadPark", {.at = 10, .duration = kSecond / 2, .thread = "other", .stack = request});
  EXPECT_EQ(sum_of(collapsed_weights(builder.bytes(), {"--profile", "wait"})), kSecond + kSecond / 2);
}

TEST(WaitSamples, CountOnlyTheirPartInsideTheRange) {
  RecordingBuilder builder;
  builder.next_chunk(5 * kSecond)
      .event("jdk.JavaMonitorEnter",
             {.at = kSecond, .duration = 8 * kSecond, .thread = "t", .stack = {"a.B.c"}});
  EXPECT_EQ(collapsed_weights(builder.bytes(), {"--profile", "wait", "--from", "+2s", "--to", "+4s"}),
            (Weights{{"a.B.c", 2 * kSecond}}));
}

// The program measured 188 s in reads, of which the events have 15 s, and 31 s on the lock.
TEST(WaitSamples, ThatAreThrottledAreFilledInFromNativeSamples) {
  const std::string report = report_of(case_bytes("throttled-sockets.jfr.zst"));
  EXPECT_THAT(report, ContainsRegex("Sock.db:3 +3\\.[0-3] min, reading a socket\n.*Sock.ledger:4 +3[0-2] s"));
  EXPECT_THAT(report, HasSubstr("of that is estimated from native samples"));
}

TEST(WaitSamples, ThatOnlyARangeLacksAreNotSaidToBeMissingFromTheFile) {
  const TemporaryFolder folder;
  RecordingBuilder waits;
  waits.event("jdk.JavaMonitorEnter",
              {.at = 8 * kSecond, .duration = kSecond, .thread = "t", .stack = {"a.B.c"}});
  const std::string file = waits.write(folder / "waits.jfr");
  EXPECT_THAT(run_jfr({"diff", "--profile", "wait", "--after", "+5s..", file}).err,
              HasSubstr("what is selected as 'before' has no wait samples\n"));
  RecordingBuilder none;
  none.sample(kSecond, "t", {"a.B.c"});
  EXPECT_THAT(run_jfr({"diff", "--profile", "wait", none.write(folder / "none.jfr"), file}).err,
              HasSubstr("none.jfr has no wait samples"));
}

TEST(WaitSamples, SayWhatAJvmDoesNotRecord) {
  EXPECT_THAT(report_of(case_bytes("virtual-waits.jfr.zst")),
              HasSubstr("could hide waits of virtual threads"));
}

std::string samples_under_libraries(const std::string& command) {
  RecordingBuilder builder;
  builder.event("jdk.JVMInformation", {}, {{"javaArguments", command}});
  for (int i = 0; i < 10; ++i) {
    builder.sample(
        i, "t",
        {"java.util.HashMap.get:1", "org.h2.Parser.parse:2", "net.rare.Lib.call:3",
         i < 7 ? "com.acme.Dao.load:40" : "com.acme.Dao.load:50", "org.apache.catalina.Valve.invoke:5"});
  }
  return builder.bytes();
}

TEST(OwnCode, IsTheMainClassesPackageOrElseAllButKnownLibraries) {
  EXPECT_THAT(report_of(samples_under_libraries("com.acme.shop.Main 80")),
              AllOf(HasSubstr("Own code: com.acme.* "), ContainsRegex("70%  com.acme.Dao.load:40 +7 samples"),
                    ContainsRegex("30%  com.acme.Dao.load:50 +3 samples")));
  EXPECT_THAT(report_of(samples_under_libraries("shop.jar")), HasSubstr("100%  net.rare.Lib.call:3"));
  EXPECT_THAT(report_of(samples_under_libraries("shop.jar"), {"--own-code", "org.h2"}),
              HasSubstr("100%  org.h2.Parser.parse:2"));
  EXPECT_EQ(collapsed_weights(samples_under_libraries("com.acme.Main"), {"--app"}),
            (Weights{{"com.acme.Dao.load", 10}}));
}

TEST(OwnCode, ThatOnlyCallsOthersShowsTheBusiestUnderIt) {
  RecordingBuilder builder;
  for (int i = 0; i < 100; ++i)
    builder.sample(
        i, "main",
        {"java.util.HashMap.get" + std::to_string(i % 7),
         "com.sun.tools.javac.Attr.visit" + std::to_string(i < 40 ? 0 : i % 6 + 1), "Build.main:3"});
  EXPECT_THAT(report_of(builder.bytes()), ContainsRegex("100%  Build.main:3 .*\n +40%    .*Attr.visit0 "));
}

TEST(Pauses, ComeFromTheCollectionsWhereThePhasesAreOff) {
  using std::chrono::milliseconds;
  RecordingBuilder builder;
  builder.declare("jdk.GCPhasePause", {});
  for (const int millis : {100, 400})
    builder.event("jdk.GarbageCollection", {},
                  {{"sumOfPauses", milliseconds(millis)}, {"longestPause", milliseconds(millis)}});
  EXPECT_THAT(run_jfr({"view", "gc-pauses", "-"}, {.input = builder.bytes()}).out,
              AllOf(HasSubstr("Total Pause Time: 500 ms"), HasSubstr("Number of Collections: 2"),
                    HasSubstr("Maximum Pause Time: 400 ms")));
}

TEST(Advice, NamesNoSettingThatIsOnOrThatTheCollectorIgnores) {
  const auto report_with = [](const char* collector, const char* version) {
    RecordingBuilder builder;
    builder.event("jdk.JVMInformation", {}, {{"jvmVersion", version}});
    builder.event("jdk.GCConfiguration", {}, {{"oldCollector", collector}});
    for (const char* type : {"jdk.OldObjectSample", "jdk.ObjectAllocationSample", "jdk.ExecutionSample",
                             "jdk.JavaExceptionThrow", "jdk.JavaMonitorEnter"}) {
      builder.declare(type, {});
      add_setting(builder, type, "enabled", "true");
    }
    return report_of(builder.bytes());
  };
  EXPECT_THAT(report_with("G1Old", "VM (27+1)"),
              AllOf(Not(HasSubstr("settings=profile")), Not(HasSubstr("#enabled=true")),
                    Not(HasSubstr("no old objects"))));
  EXPECT_THAT(report_with("Shenandoah", "VM (21+1)"),
              HasSubstr("With Shenandoah, this JVM samples no old objects"));
  EXPECT_THAT(report_with("ZGC Major", "VM (27+1)"), HasSubstr("With ZGC, this JVM samples no old objects"));
  EXPECT_THAT(report_with("ZGC Major", "VM (25+1)"), Not(HasSubstr("samples no old objects")));
}

}  // namespace
}  // namespace jfr::analysis

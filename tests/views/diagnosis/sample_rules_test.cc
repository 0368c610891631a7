#include <gmock/gmock.h>

#include "tests/views/diagnosis/scene.h"

namespace jfr {
namespace {

// A stack that serves a request, with these frames on top.
Scene::Stack request_in(Scene::Stack frames) {
  frames.insert(frames.end(), {"shop.App.doGet:24", "jakarta.servlet.http.HttpServlet.service"});
  return frames;
}

std::string worker(int number) { return "http-exec-" + std::to_string(number); }

// As many threads run there, on average.
void run(Scene& s, double from, double to, double threads, const Scene::Stack& stack,
         const std::string& thread = "http-exec-1") {
  const auto samples = static_cast<int>((to - from) * threads * 50);
  for (int i = 0; i < samples; ++i) s.sample(Scene::nanos(from + (to - from) * i / samples), thread, stack);
}

void allocate(Scene& s, int from, int to, int64_t bytes_per_second, const std::string& frame,
              const std::string& type = "[B") {
  for (int i = 10 * from; i < 10 * to; ++i)
    s.add("ObjectAllocationSample", i / 10.0,
          {{"objectClass", s.java_class(type)}, {"weight", bytes_value(bytes_per_second / 10)}},
          request_in({frame}));
}

// Each of the threads waits again and again.
void wait_often(Scene& s, const std::string& type, int threads, int from, int to, double share,
                const Scene::Values& values, const Scene::Stack& top) {
  for (int thread = 1; thread <= threads; ++thread) {
    for (int at = from; at < to; ++at) s.add(type, at, values, request_in(top), share, worker(thread));
  }
}

void count_exceptions(Scene& s, const std::function<int64_t(int64_t second)>& rate) {
  int64_t count = 0;
  s.each_second("ExceptionStatistics", [&](int64_t second) {
    return Scene::Values{{"throwables", std::exchange(count, count + rate(second))}};
  });
}

TEST(Rules, FindSpikes) {
  check_rule_cases({
      {"five bad seconds in an hour", "cpu-spike", "warning", R"("culprit":"shop.Mail.validate:7")",
       [](Scene& s, bool fires) {
         s.length = 3600;
         run(s, 0, 3600, 0.002, request_in({"shop.Cart.sum:3"}), worker(2));
         run(s, 0, 3600, 0.02, request_in({"shop.Cart.sum:3"}));
         run(s, 1800, 1805, fires ? 1 : 0.2,
             request_in({"java.util.regex.Pattern.match", "shop.Mail.validate:7"}));
       }},
      {"not the next phase of a job", "cpu-spike", "warning", R"("from":"2024-01-01T00:00:20Z")",
       [](Scene& s, bool fires) {
         run(s, 0, 60, 0.01, {"shop.Job.map:1"}, worker(2));
         run(s, 0, 20, 0.5, {"shop.Job.map:1"});
         if (fires) run(s, 20, 30, 0.5, {"shop.Job.map:1"});
         run(s, 20, 30, 0.5, {"shop.Job.sort:2"});
         run(s, 30, 60, 0.5, {"shop.Job.map:1"});
       }},
      {"not warm-up", "cpu-spike", "warning", "shop.Cache.fill:9",
       [](Scene& s, bool fires) {
         s.java("", "21.0.5+11", fires ? -3600 : -0.5);
         for (int i = 1; i <= 2; ++i) run(s, 0, 12, 0.5, {"shop.Cache.fill:9"}, worker(i));
       }},
      {"not the warm-up after a slow boot", "cpu-spike", "warning", "shop.Cache.fill:9",
       [](Scene& s, bool fires) {
         s.java(fires ? "-XX:StartFlightRecording=delay=8s" : "-XX:StartFlightRecording", "21.0.5+11", -8);
         for (int i = 1; i <= 2; ++i) run(s, 0, 12, 0.5, {"shop.Cache.fill:9"}, worker(i));
       }},
      {"not main, when it has read its input", "cpu-spike", "warning", "shop.Job.sort:2",
       [](Scene& s, bool fires) {
         s.cpus(fires ? 1 : 4);
         run(s, 0, 60, 0.1, request_in({"shop.Cart.sum:3"}));
         run(s, 20, 30, 0.8, {"shop.Job.sort:2"}, "main");
       }},
      {"a thread that woke, not one that changed its work", "cpu-spike", "warning", "shop.Job.sort:2",
       [](Scene& s, bool fires) {
         run(s, 0, 60, 0.2, request_in({"shop.Cart.sum:3"}));
         if (!fires) s.add("FileRead", 0, {}, {"shop.Job.read:1"}, 20, "job");
         run(s, 20, 30, 0.8, {"shop.Job.sort:2"}, "job");
       }},
      {"not a scheduled job", "cpu-spike", "warning", "shop.Job.run:1",
       [](Scene& s, bool fires) {
         for (int at = 5; at < (fires ? 6 : 60); at += 12) run(s, at, at + 3, 1, {"shop.Job.run:1"}, "timer");
         run(s, 0, 60, 0.05, request_in({"shop.Cart.sum:3"}));
       }},
      {"bytes", "allocation-spike", "warning", "shop.Export.build:5",
       [](Scene& s, bool fires) {
         allocate(s, 0, 60, 20 * kMb, "shop.Page.render:2");
         allocate(s, 30, 35, (fires ? 400 : 60) * kMb, "shop.Export.build:5");
         run(s, 0, 60, 0.05, request_in({"shop.Cart.sum:3"}), "worker-2");
       }},
      {"a lone thread's bytes, once they cause pauses", "allocation-spike", "warning", "shop.Export.build:5",
       [](Scene& s, bool fires) {
         allocate(s, 30, 35, 400 * kMb, "shop.Export.build:5");
         for (int at = 30; at < 35; ++at) s.gc(at, fires ? 0.2 : 0.02);
       }},
      {"by Datadog's count", "exception-storm", "warning", "600,000 were thrown",
       [](Scene& s, bool fires) {
         for (int at = 0; at < 60; ++at)
           s.event("datadog.ExceptionSample", {.at = Scene::nanos(at), .thread = "t", .stack = {"a.B.c"}},
                   {{"type", "a.Oops"}});
         s.event("datadog.ExceptionCount", {.at = Scene::nanos(59)}, {{"count", fires ? 600'000 : 6000}});
       }},
      {"a burst", "exception-storm", "warning", "2,000 a second (usually 5)",
       [](Scene& s, bool fires) {
         count_exceptions(s, [&](int64_t at) { return at >= 20 && at < 25 ? (fires ? 2000 : 80) : 5; });
       }},
      {"a steady rate, and its site from samples", "exception-storm", "warning",
       R"("culprit":"shop.Form.parse:8")",
       [](Scene& s, bool fires) {
         count_exceptions(s, [&](int64_t) { return fires ? 6000 : 4000; });
         run(s, 0, 60, 0.1, request_in({"shop.Cart.sum:3"}));
         run(s, 0, 60, 0.02, request_in({"java.lang.Throwable.fillInStackTrace", "shop.Form.parse:8"}));
       }},
      {"slower events, not more of them", "slow-operations", "warning", "shop.Order events were slow",
       [](Scene& s, bool fires) {
         for (int i = 0; i < 600; ++i) {
           const bool is_bad = i >= 300 && i < 350;
           for (int copies = is_bad && !fires ? 20 : 1; copies > 0; --copies)
             s.event("shop.Order",
                     {.at = Scene::nanos(i / 10.0), .duration = Scene::nanos(is_bad && fires ? 0.2 : 0.01)});
         }
       }},
  });
}

TEST(Rules, FindHeldUpThreads) {
  check_rule_cases({
      {"a stall and its holder", "lock-contention", "critical",
       "Meanwhile price-reload was running App.reloadPrices:44",
       [](Scene& s, bool fires) {
         const Scene::Values lock{
             {"parkedClass", s.java_class("java.util.concurrent.locks.ReentrantReadWriteLock$NonfairSync")}};
         for (int i = 1; i <= 16; ++i)
           s.add("ThreadPark", 31, lock, request_in({}), fires ? 5 : 0.1, worker(i));
         run(s, 31, 36, 0.25, {"shop.App.reloadPrices:44"}, "price-reload");
       }},
      {"steady contention", "lock-contention", "warning", "4 of 4 http-exec threads waited",
       [](Scene& s, bool fires) {
         wait_often(s, "JavaMonitorEnter", 4, 0, 60, fires ? 0.4 : 0.2, {}, {"shop.Ledger.book:3"});
       }},
      {"a pool, not idle workers", "pool-starvation", "critical", "borrowing from a pool",
       [](Scene& s, bool fires) {
         for (int i = 0; i < 40; ++i) {
           s.add("ThreadPark", 20 + i % 10, {},
                 fires ? request_in({"com.zaxxer.hikari.util.ConcurrentBag.borrow"})
                       : Scene::Stack{"java.util.concurrent.ThreadPoolExecutor.getTask"},
                 0.9, worker(i / 10));
         }
       }},
      {"a queue of connections, not a library's", "pool-starvation", "critical", "shop.Db.query:5",
       [](Scene& s, bool fires) {
         wait_often(s, "ThreadPark", 4, 0, 60, 0.9, {},
                    {"java.util.concurrent.ArrayBlockingQueue.take",
                     fires ? "shop.Db.query:5" : "io.grpc.Calls.next"});
       }},
      {"such a queue outside a request, not a consumer", "pool-starvation", "critical",
       "waiting on ArrayBlockingQueue",
       [](Scene& s, bool fires) {
         const Scene::Values condition{
             {"parkedClass",
              s.java_class("java.util.concurrent.locks.AbstractQueuedSynchronizer$ConditionObject")}};
         for (int i = 0; i < (fires ? 40 : 240); ++i) {
           const int second = 59 - i / 4;
           s.add(
               "ThreadPark", second, condition,
               {"java.util.concurrent.locks.LockSupport.park", "java.util.concurrent.ArrayBlockingQueue.take",
                "shop.Db.query:5", "shop.Orders.load:3", "shop.Job.step:2", "shop.Job.run:1"},
               0.9, worker(i % 4));
         }
       }},
      {"back-off, not a steady pace", "sleeping-threads", "critical", R"("culprit":"shop.Pay.retry:8")",
       [](Scene& s, bool fires) {
         wait_often(s, "ThreadSleep", 4, fires ? 50 : 0, 60, 0.9, {},
                    {"java.lang.Thread.sleep", "shop.Util.nap:2", "shop.Pay.retry:8"});
       }},
      {"sleep, unless it is told as what holds a lock", "sleeping-threads", "warning",
       R"("culprit":"shop.Pay.waitForBank:8")",
       [](Scene& s, bool fires) {
         wait_often(s, "ThreadSleep", 4, 50, 60, 0.4, {},
                    {"java.lang.Thread.sleep", "shop.Pay.waitForBank:8"});
         if (!fires) wait_often(s, "JavaMonitorEnter", 4, 50, 60, 0.5, {}, {"shop.Pay.book:3"});
       }},
      {"a slow peer", "slow-io", "critical", R"("to":"2024-01-01T00:00:25Z")",
       [](Scene& s, bool fires) {
         const Scene::Values peer{
             {"host", "db"}, {"address", "10.0.0.1"}, {"port", 5432}, {"bytesRead", bytes_value(1)}};
         wait_often(s, "SocketRead", 4, 0, 60, 0.1, peer, {"shop.Rates.fetch:6"});
         wait_often(s, "SocketRead", 4, 20, 25, fires ? 0.8 : 0.2, peer, {"shop.Rates.fetch:6"});
       }},
      {"one slow call", "slow-io", "info", "writing a file in one call",
       [](Scene& s, bool fires) { s.add("FileForce", 9, {}, request_in({}), fires ? 0.3 : 0.03); }},
      {"results", "slow-task", "critical", "shop.Quotes.await:2",
       [](Scene& s, bool fires) {
         wait_often(s, "ThreadPark", 4, fires ? 50 : 0, 60, 0.9, {},
                    {"java.util.concurrent.FutureTask.get", "shop.Quotes.await:2"});
       }},
      {"a call that never returns, not many quick ones", "stuck-threads", "critical", "shop.Fraud.check:39",
       [](Scene& s, bool fires) {
         for (int i = 1; i <= 4; ++i) {
           run(s, 0, fires ? 30 : 60, 0.01, request_in({}), worker(i));
           for (int at = 30; at < 60; ++at)
             s.add("NativeMethodSample", at, {},
                   request_in({"sun.nio.ch.SocketDispatcher.read0", "shop.Fraud.check:39"}), 0, worker(i));
         }
       }},
  });
}

TEST(Rules, JudgeWholeProfiles) {
  const auto share_of = [](const Scene::Stack& top, double firing, double missing) {
    return [=](Scene& s, bool fires) {
      run(s, 0, 60, fires ? firing : missing, request_in(top));
      for (int i = 0; i < 5; ++i) run(s, 0, 60, 0.05, request_in({"shop.Cart.step" + std::to_string(i)}));
    };
  };
  check_rule_cases({
      {"logging", "costly-work", "info", "Logging takes",
       share_of({"java.lang.String.length", "ch.qos.logback.Layout.format", "shop.Audit.log:4"}, 0.03,
                0.005)},
      {"a list", "linear-search", "warning", "shop.Embargo.has:47",
       share_of({"java.lang.String.equals", "java.util.ArrayList.indexOfRange", "shop.Embargo.has:47"}, 0.4,
                0.2)},
      {"a list of the user's objects", "linear-search", "warning", R"("culprit":"shop.Embargo.has:47")",
       share_of(
           {"shop.Key.id:2", "shop.Key.equals:3", "java.util.ArrayList.indexOfRange", "shop.Embargo.has:47"},
           0.4, 0.2)},
      {"a list under another frame of its package", "linear-search", "warning", "shop.Embargo.has:47",
       share_of({"java.util.UUID.equals", "java.util.ArrayList.indexOfRange", "shop.Embargo.has:47"}, 0.4,
                0.2)},
      {"one method", "hot-method", "info", "Tax.compute takes 50% of the CPU time",
       share_of({"shop.Tax.compute:1"}, 0.25, 0.08)},
      {"boxes", "boxing", "warning", "shop.Sums.add:3",
       [](Scene& s, bool fires) {
         allocate(s, 0, 60, 100 * kMb, "shop.Page.render:2");
         allocate(s, 0, 60, (fires ? 150 : 70) * kMb, "shop.Sums.add:3", "java.lang.Long");
       }},
      {"one class", "dominant-allocation", "info", "The class byte[] takes 100%",
       [](Scene& s, bool fires) { allocate(s, 0, 60, (fires ? 20 : 5) * kMb, "shop.Page.render:2"); }},
      {"depth", "truncated-stacks", "info", "stackdepth",
       [](Scene& s, bool fires) {
         for (int i = 0; i < 1000; ++i)
           s.event("jdk.ExecutionSample",
                   {.at = i, .thread = "t", .stack = {"a.B.c"}, .truncated = i < (fires ? 20 : 8)});
       }},
      {"the depth of other events", "truncated-stacks", "info", "6 of 200 events",
       [](Scene& s, bool fires) {
         for (int i = 0; i < 200; ++i)
           s.event(i % 2 == 0 ? "jdk.ClassLoad" : "shop.Order",
                   {.at = i, .thread = "t", .stack = {"a.B.c"}, .truncated = i < (fires ? 6 : 4)});
       }},
  });
}

}  // namespace
}  // namespace jfr

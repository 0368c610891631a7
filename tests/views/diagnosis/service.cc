#include "tests/views/diagnosis/service.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "libformat/base/files/compressed_output.h"
#include "tests/views/diagnosis/edited_copy.h"

namespace jfr {
inline namespace test {

Scene::Stack request_in(Scene::Stack frames) {
  frames.insert(frames.end(), {"shop.App.doGet:24", "jakarta.servlet.http.HttpServlet.service",
                               "java.util.concurrent.ThreadPoolExecutor.runWorker"});
  return frames;
}

void Worker::rest(double from, double to) const {
  scene.add("ThreadPark", from, {},
            {"java.util.concurrent.ThreadPoolExecutor.getTask",
             "java.util.concurrent.ThreadPoolExecutor.runWorker"},
            to - from, name());
}

void Worker::run(double from, double to, const Scene::Stack& top) const {
  const Scene::Stack stack = request_in(top);
  for (int i = 0; i < std::lround((to - from) * 50); ++i)
    scene.sample(Scene::nanos(from + i / 50.0), name(), stack);
}

void Worker::await_lock(double from, double to) const {
  scene.add("JavaMonitorEnter", from, {{"monitorClass", scene.java_class("shop.Ledger")}},
            request_in({"shop.Ledger.book:3"}), to - from, name());
}

void Worker::query(double from, double to) const {
  scene.add("SocketRead", from,
            {{"host", "db"}, {"address", "10.0.0.1"}, {"port", 5432}, {"bytesRead", bytes_value(1)}},
            request_in({"java.net.Socket$SocketInputStream.read", "shop.Rates.fetch:6"}), to - from, name());
}

void Worker::serve(double from, double to, double interval) const {
  for (int i = 0; from + i * interval + 0.02 < to; ++i) {
    const double at = from + i * interval;
    run(at, at + 0.02);
    rest(at + 0.02, std::min(at + interval, to));
  }
}

std::vector<Worker> start_service(Scene& scene, int workers, int cpus, int pid) {
  scene.java("-Xmx1g", "21.0.5+11", -3600, pid);
  scene.cpus(cpus);
  std::vector<Worker> pool;
  for (int number = 1; number <= workers; ++number) {
    pool.push_back({scene, number});
    scene.thread(pool.back().name());
  }
  return pool;
}

const std::string& large_jvm() {
  static const std::string recording = [] {
    Scene minute;
    for (const Worker& worker : start_service(minute, 200, 16, 7)) {
      for (int i = 0; i < 33; ++i) {
        const double at = 1.8 * i + worker.number / 400.0;
        worker.run(at, at + 0.02, {fmt::format("shop.Page{}.part{}:1", worker.number % 50, i)});
        worker.query(at + 0.02, at + 0.05);
        worker.rest(at + 0.05, at + 1.8);
      }
    }
    const std::string chunk = minute.finish();
    StringOutput out;
    CompressedOutput compressed(out, OutputCompression::kZstd);
    for (int i = 0; i < 30; ++i) compressed.write(delayed_copy(chunk, Scene::nanos(60 * i)));
    compressed.finish();
    return out.text();
  }();
  return recording;
}

}  // namespace test
}  // namespace jfr

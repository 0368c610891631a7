// Scenes of a server: a pool of workers that rest between requests.
#pragma once

#include "tests/views/diagnosis/scene.h"

namespace jfr {
inline namespace test {

// A stack of a request, with these frames on top.
Scene::Stack request_in(Scene::Stack frames);

// Events of the thread "http-exec-N". Times are in seconds.
struct Worker {
  std::string name() const { return "http-exec-" + std::to_string(number); }

  void rest(double from, double to) const;
  // A sample for each 20 ms.
  void run(double from, double to, const Scene::Stack& top = {"shop.Cart.sum:3"}) const;
  void await_lock(double from, double to) const;
  void query(double from, double to) const;
  // A request of 20 ms at each interval, and rest in between.
  void serve(double from, double to, double interval = 1) const;

  Scene& scene;
  int number;
};

// Gives the scene its JVM, its CPUs and the usual settings.
std::vector<Worker> start_service(Scene& scene, int workers, int cpus = 4, int pid = 42);

// Half an hour of 200 threads in 600,000 events, compressed.
const std::string& large_jvm();

}  // namespace test
}  // namespace jfr

// A minute in the life of a JVM, made event by event, and what `jfr report` says of it.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "tests/support/recording_builder.h"

namespace jfr {
inline namespace test {

inline constexpr int64_t kMb = 1 << 20;

// All times are in seconds from the start of the recording.
class Scene : public RecordingBuilder {
 public:
  using RecordingBuilder::RecordingBuilder;
  using Values = std::vector<NamedValue>;

  static int64_t nanos(double seconds) { return static_cast<int64_t>(seconds * 1e9); }
  static TypedValue span(double seconds) { return std::chrono::nanoseconds(nanos(seconds)); }

  // One of the JDK's events, without "jdk.".
  void add(const std::string& type, double at, const Values& values = {}, const Stack& stack = {},
           double lasting = 0, const std::string& on_thread = "worker-1");
  // At each second of the minute.
  void each_second(const std::string& type, const std::function<Values(int64_t second)>& values);

  void java(const std::string& arguments, const std::string& version = "21.0.5+11", double started = -3600,
            int pid = 42);
  void cpus(int count);
  void load(double jvm, double machine);
  void container(int64_t memory_limit, double quota = -1);
  void collector(const std::string& old, int threads, int64_t max_heap = 1024 * kMb,
                 bool compressed_pointers = true);
  void gc(double at, double pause, const std::string& name = "G1New",
          const std::string& cause = "G1 Evacuation Pause");
  void heap(double at, int64_t before, int64_t after);
  void allocations(const std::string& frame, const std::string& type);
  void setting(const std::string& type, const std::string& name, const std::string& value);
  // A structure with one number.
  TypedValue with_field(const std::string& name, int64_t value);

  // Ends the recording.
  const std::string& finish() { return next_chunk(nanos(length)).bytes(); }

  double length = 60;

 private:
  std::vector<std::string> structures_;
};

// The findings of `jfr report --format json`.
nlohmann::json findings_in(const std::string& recording, std::vector<std::string> options = {});

// A thread as JDK 21 dumps it. `body` has its state, frames and locks, with '|' for the ends of lines.
std::string dumped_thread(const std::string& name, int id, double cpu_millis, const std::string& body);

// One recording that fires a rule, and one a little short of it.
struct RuleCase {
  std::string name;
  std::string kind;
  std::string severity;
  std::string says;  // Part of the title, the culprit or the evidence.
  std::function<void(Scene& scene, bool fires)> make;
};

// The near miss must give nothing of that kind and severity. The finding's commands must show something.
void check_rule_cases(const std::vector<RuleCase>& cases);

}  // namespace test
}  // namespace jfr

// Sound recordings whose numbers a test knows. For odd or malformed ones, see chunk_builder.h.
//
//   RecordingBuilder builder;
//   builder.sample(1000, "main", {"shop.Cart.add:12", "shop.Main.run:3"});
//   builder.event("jdk.FileRead", {.at = 2000, .duration = 500, .thread = "io"},
//                 {{"path", "/a"}, {"bytesRead", bytes_value(4096)}});
//   builder.next_chunk();
//   run_jfr({"summary", builder.write(folder / "test.jfr")});
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "jfr/writer.h"

namespace jfr {
inline namespace test {

// A value with what it takes to declare a field for it. Integers become long, durations Timespan
// nanoseconds, and times Timestamp milliseconds.
struct TypedValue {
  TypedValue(std::string type_name, Writer::Value content, std::vector<Writer::Annotation> marks = {})
      : type(std::move(type_name)), value(std::move(content)), annotations(std::move(marks)) {}
  template <std::integral Integer>
  TypedValue(Integer number) : TypedValue(std::is_same_v<Integer, bool> ? "boolean" : "long", number) {}
  TypedValue(double number) : TypedValue("double", number) {}
  TypedValue(const char* text) : TypedValue("String", text) {}
  TypedValue(const std::string& text) : TypedValue("String", text) {}
  template <class Rep, class Period>
  TypedValue(std::chrono::duration<Rep, Period> span)
      : TypedValue("long", span, {{"Timespan", "NANOSECONDS"}}) {}
  TypedValue(TimePoint time) : TypedValue("long", time, {{"Timestamp", "MILLISECONDS_SINCE_EPOCH"}}) {}

  std::string type;
  Writer::Value value;
  std::vector<Writer::Annotation> annotations;
};

TypedValue bytes_value(int64_t bytes);
TypedValue percentage_value(double fraction);
TypedValue contextual_value(TypedValue value);

class RecordingBuilder {
 public:
  // 2024-01-01T00:00:00Z. All other times are nanoseconds from here.
  static constexpr int64_t kStartNanos = 1'704'067'200'000'000'000;
  static TimePoint time_at(int64_t nanos) { return TimePoint(std::chrono::nanoseconds(kStartNanos + nanos)); }

  // Innermost first, each as "pkg.Class.method", then optionally "(I)V", ":12" and " [Native]".
  using Stack = std::vector<std::string>;

  struct Head {
    int64_t at = 0;
    int64_t duration = 0;
    std::string thread;  // Empty for none.
    Stack stack;         // Empty for none.
    bool truncated = false;
  };
  struct NamedValue {
    std::string name;
    TypedValue value;
  };

  explicit RecordingBuilder(std::chrono::seconds utc_offset = {});
  RecordingBuilder(const RecordingBuilder&) = delete;
  RecordingBuilder& operator=(const RecordingBuilder&) = delete;

  // Gives an event type exactly these fields after startTime, for the current run.
  RecordingBuilder& declare(const std::string& type, const std::vector<Writer::Field>& fields,
                            const std::vector<Writer::Annotation>& annotations = {});

  // The first event of an undeclared type declares it, with duration, eventThread, stackTrace and `fields`.
  // The JDK's execution and native samples get sampledThread, stackTrace and state in place of the three.
  RecordingBuilder& event(const std::string& type, const Head& head,
                          const std::vector<NamedValue>& fields = {});
  // A jdk.ExecutionSample.
  RecordingBuilder& sample(int64_t at, const std::string& thread, const Stack& stack);

  // Values for fields. Threads get the Java ids 1, 2... and the system ids 101, 102... as they first occur.
  TypedValue thread(const std::string& name);
  TypedValue java_class(const std::string& name);
  TypedValue method(const std::string& frame);
  TypedValue stack_trace(const Stack& stack, bool truncated = false);

  // Ends the chunk at `end` or with its last event. The next one continues the run.
  RecordingBuilder& next_chunk(std::optional<int64_t> end = {});
  // Starts afresh, as another JVM would, with new types and constants. Readers see a new run if `start` is
  // more than a second from the start of the previous one.
  RecordingBuilder& next_run(int64_t start, std::chrono::seconds utc_offset = {});

  // That of the current run, for anything else.
  Writer& writer() { return *writer_; }

  // These end the recording.
  const std::string& bytes();
  std::string write(const std::string& path);  // Returns `path`.

 private:
  std::string bytes_;
  std::optional<Writer> writer_;
  std::map<std::string, std::vector<Writer::Field>> event_types_;
  std::map<std::string, int64_t> thread_ids_;
};

}  // namespace test
}  // namespace jfr

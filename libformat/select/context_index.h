#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "libformat/input/input.h"
#include "libformat/select/event_test.h"

namespace jfr {

// What a @Contextual field held.
struct ContextValue {
  Kind kind = Kind::kString;  // A thread or a class counts as a string: its name.
  Content content;
  int64_t integer = 0;  // For kinds up to kLong. Raw, except that ticks have become nanoseconds.
  double floating = 0;
  std::string text;  // Of any kind, plain: "abc", "42", "true".
};

class UnknownContextField : public Error {
 public:
  using Error::Error;
};

// The value that one @Contextual field had on each thread over time. A contextual event is written when it
// ends, perhaps chunks after the events inside it, so this takes a pass of its own: call
// Input::expect_second_pass() first.
class ContextIndex {
 public:
  // `field` may begin with its type's name, as in "Request.traceId". With `only_text`, other values are left
  // out. Throws UnknownContextField, with the nearest name, if no type has such a contextual field.
  ContextIndex(Input& input, std::string_view field,
               const std::optional<std::string>& only_text = std::nullopt);
  // Every event that passes `test` is a context, and all have one empty value.
  ContextIndex(Input& input, const EventTest& test, const ClockTimes& times);

  // That of the innermost contextual event within which `event` ended, on its eventThread or sampledThread.
  // A contextual event is inside itself. Null if there is none. May be called from many threads.
  const ContextValue* find(const EventRecord& event) const;

  bool empty() const { return spans_.empty(); }
  // The kind and content of the field's first declaration.
  const ContextValue& prototype() const { return prototype_; }

 private:
  using Thread = std::pair<size_t, uint64_t>;  // A JVM's index, and a key in that JVM.
  struct Span {
    int64_t start_ticks;
    int64_t end_ticks;  // Inclusive.
    const ContextValue* value;
  };
  struct ChunkContexts;

  static ChunkContexts read_contexts(const Chunk& chunk, std::string_view field,
                                     const std::optional<std::string>& only_text);
  static std::vector<Span> flatten(std::vector<Span> nested);

  ContextValue prototype_;
  std::deque<ContextValue> values_;
  std::map<Thread, std::vector<Span>> spans_;  // Ordered and disjoint.
};

}  // namespace jfr

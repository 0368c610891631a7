// What may follow WHERE, on its own:
//
//   EventCondition condition("duration > 80ms");
//   EventCondition::Matcher matcher = condition.for_chunk(chunk);
//   chunk.for_each_event(wanted, [&](const EventRecord& event) { if (matcher.matches(event)) ... });
#pragma once

#include <memory>
#include <string_view>

#include "libformat/reader/chunk.h"
#include "views/query/language/query_error.h"

namespace jfr {

class EventCondition {
 public:
  // For one thread. It remembers the chunk's constants, so it must not outlive the chunk, nor the condition.
  class Matcher {
   public:
    Matcher(Matcher&&) noexcept;
    ~Matcher();

    // A comparison with a field that the event lacks does not hold. Throws FormatError.
    bool matches(const EventRecord& event);

   private:
    friend class EventCondition;
    struct State;
    explicit Matcher(std::unique_ptr<State> state);
    std::unique_ptr<State> state_;
  };

  // Throws QueryError.
  explicit EventCondition(std::string_view text);
  ~EventCondition();

  // May be called from many threads.
  Matcher for_chunk(const Chunk& chunk) const;

  // Throws QueryError if some part of it has made sense in no type of any chunk so far, as a misspelt field.
  void require_sense() const;

 private:
  struct Bindings;
  std::unique_ptr<Bindings> bindings_;
};

}  // namespace jfr

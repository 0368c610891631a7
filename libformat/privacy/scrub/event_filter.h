#pragma once

#include <set>
#include <string>
#include <vector>

#include "libformat/base/key_map.h"
#include "libformat/input/select/type_filter.h"
#include "libformat/reader/chunk.h"

namespace jfr::privacy {

// The filters of `scrub`. An event is kept if it passes every one.
struct ScrubFilters {
  struct ByType {
    input::TypeFilter filter;
    bool excludes;
  };
  struct ByThread {
    std::vector<std::string> globs;
    bool excludes;
  };

  std::vector<ByType> by_type;
  std::vector<ByThread> by_thread;
};

// The filters and the user's selection, bound to one chunk's own types and threads. For one thread at a time.
class EventFilter {
 public:
  EventFilter(const ScrubFilters& filters, const reader::Chunk& chunk);

  bool keeps_type(const reader::Type& type) const { return kept_types_.contains(type); }
  bool goes_by_type_alone() const { return goes_by_type_alone_; }
  bool keeps(const reader::Record& record, const reader::Type& type) {
    return keeps_type(type) && (goes_by_type_alone_ || keeps_event(chunk_.event_in(record, type)));
  }

  // The thread globs that have matched so far.
  const std::set<std::string>& matched_globs() const { return matched_globs_; }

 private:
  // For one thread: whether each of ScrubFilters::by_thread matches it.
  using ThreadMatches = std::vector<bool>;

  bool keeps_event(const reader::EventRecord& event);
  uint32_t matches_of(const reader::EventRecord& event, int thread_field);
  uint32_t match_thread(const reader::Datum& thread);

  const ScrubFilters& filters_;
  const reader::Chunk& chunk_;
  reader::TypeSet kept_types_;
  reader::TypeSet describing_types_;  // They describe the recording, so the selection never removes them.
  bool goes_by_type_alone_;
  std::vector<ThreadMatches> matches_;  // The first is for events without a thread.
  KeyMap matches_by_key_;
  std::set<std::string> matched_globs_;
};

}  // namespace jfr::privacy

// Converts between the reader's private types and the public Event and Value.
#pragma once

#include <cstring>
#include <type_traits>

#include "jfr/event.h"
#include "libformat/reader/datum.h"

namespace jfr {

class ApiAccess {
 public:
  static Event event(const EventRecord& record) { return Event(&record); }
  static const EventRecord& record(const Event& event) {
    return *static_cast<const EventRecord*>(event.record_);
  }

  static void store(Value& value, const Datum& datum) {
    static_assert(std::is_trivially_copyable_v<Datum> && sizeof datum <= sizeof value.state_);
    std::memcpy(value.state_, &datum, sizeof datum);
  }
  static Value value(const Datum& datum) {
    Value value;
    store(value, datum);
    return value;
  }
  static Datum datum(const Value& value) {
    Datum datum;
    std::memcpy(static_cast<void*>(&datum), value.state_, sizeof datum);
    return datum;
  }
};

// `record` must come from events_by_end_time(), and must outlive the result.
inline Event make_event(const EventRecord& record) { return ApiAccess::event(record); }

}  // namespace jfr

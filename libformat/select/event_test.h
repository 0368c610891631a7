#pragma once

#include <memory>
#include <string>

#include "libformat/reader/chunk.h"
#include "libformat/select/time_bound.h"

namespace jfr {

// What --where and --during ask of an event. Its language lies above this library, in views/query.
class EventTest {
 public:
  virtual ~EventTest() = default;

  virtual const std::string& text() const = 0;
  // Those that it names, not yet resolved.
  virtual ClockTimes clock_times() const = 0;
  // May be called from many threads. The result must outlive neither the chunk nor this object.
  virtual std::unique_ptr<const EventSelector> for_chunk(const Chunk& chunk,
                                                         const ClockTimes& times) const = 0;
  // Throws Error if some part has made sense in no chunk so far, as a misspelt field.
  virtual void require_sense() const = 0;
};

}  // namespace jfr

#pragma once

#include <map>
#include <string>
#include <vector>

#include "libformat/reader/chunk.h"

namespace jfr {

// A sampled object that was still alive when it was last looked for.
struct OldObject {
  std::string type;
  std::string site;    // The user's code that allocated it, or empty without a stack trace.
  std::string holder;  // The field that keeps it alive, or empty without a path to a GC root.
};

// A profiler lists the same survivors at every dump, so only each JVM's last list counts.
class OldObjects {
 public:
  static OldObjects read(const Chunk& chunk);
  void append(OldObjects later);

  std::vector<OldObject> all() const;
  // Of the events that they came from.
  const std::string& event_name() const { return event_name_; }

 private:
  std::map<size_t, std::vector<OldObject>> by_run_;
  std::string event_name_;
};

}  // namespace jfr

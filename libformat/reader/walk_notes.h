#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "libformat/base/cursor.h"

namespace jfr::reader {

// Where the walks over a chunk have met its watched events. May be used from many threads.
class WalkNotes {
 public:
  // For a walk that met no fault. `found` reaches from its first watched event to its last.
  void add(Bytes walked, Bytes found) {
    const std::lock_guard lock(mutex_);
    if (!walked.empty()) walks_.try_emplace(walked.data(), Walk{walked.size(), found});
  }

  // Stretches of whole records that hold all the watched events of `body`. A walk may have begun at a wrongly
  // guessed place, so only those count that follow each other from the start.
  std::vector<Bytes> stretches_in(Bytes body) const {
    const std::lock_guard lock(mutex_);
    std::vector<Bytes> stretches;
    for (auto walk = walks_.find(body.data()); walk != walks_.end(); walk = walks_.find(body.data())) {
      if (!walk->second.found.empty()) stretches.push_back(walk->second.found);
      body = body.subspan(walk->second.size);
    }
    if (!body.empty()) stretches.push_back(body);
    return stretches;
  }

 private:
  struct Walk {
    size_t size;
    Bytes found;
  };

  mutable std::mutex mutex_;
  std::map<const uint8_t*, Walk> walks_;  // By where they began.
};

}  // namespace jfr::reader

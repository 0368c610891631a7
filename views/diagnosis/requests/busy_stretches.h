// In a program that records no requests, the time between two rests of a thread, called a busy stretch, is
// taken for a request.
#pragma once

#include "libformat/base/id_map.h"
#include "views/analysis/samples/sample_request.h"
#include "views/diagnosis/requests/timed_request.h"

namespace jfr::diagnosis {

// Takes the chunks of one JVM, in order.
class StretchFinder {
 public:
  // The stretches that end in this chunk.
  std::vector<TimedRequest> stretches_in(const analysis::ChunkRows& chunk);

 private:
  struct LastRest {
    int64_t end = 0;
    bool is_sampled = false;
  };

  size_t chunks_ = 0;
  model::RestFinder rests_;     // Judged from the chunks so far.
  IdMap<LastRest> last_rests_;  // By the id of the thread.
};

// A name for each stretch of one pool: the outermost method of the user's code that the stretches do not all
// share. It is empty for a stretch with too few samples in such code.
std::vector<std::string> name_stretches(const analysis::StackTable& stacks,
                                        std::span<const TimedRequest* const> stretches);

}  // namespace jfr::diagnosis

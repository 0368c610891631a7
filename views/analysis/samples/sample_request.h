#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "views/analysis/samples/samples.h"

namespace jfr::analysis {

// How far from its innermost frame a stack is read.
enum class StackExtent : uint8_t {
  kWhole,
  // CPU and allocation samples have very many distinct stacks, so an outline keeps only these frames of them:
  // - the innermost frame of the user's own code, and for CPU samples all its callers in own code;
  // - of the frames that it called, the innermost in each library, which includes the top frame;
  // - each landmark among those frames or the kNearFrames innermost, and from there on the same again up to
  //   the own code that called it.
  // The stacks of waits and exceptions stay whole.
  kOutline,
  kTopFrame,
};

// A landmark may call the user's own code, as ArrayList.contains calls equals(). So it also counts as a
// caller of own code, if it is among this many innermost frames.
inline constexpr size_t kNearFrames = 3;

// What else is kept of a stack besides the names of its methods.
struct StackDetail {
  bool lines = false;
  bool parameters = false;
  bool truncation = false;
  StackExtent extent = StackExtent::kWhole;
  std::span<const Landmark> landmarks;  // For kOutline. They must outlive the pass.
};

// The rows of one chunk. Its waits have not been judged yet.
struct ChunkRows {
  // CPU and wall-clock samples, and waits of a millisecond or more, have their exact times. The times of
  // other rows may be rounded down to this step.
  static constexpr int64_t kStep = 500 * kNanosPerMilli;

  std::span<const Sample> operator[](model::ProfileKind kind) const {
    return rows[static_cast<size_t>(kind)];
  }
  // Of a wait.
  static bool has_exact_time(const Sample& row) {
    return row.weight.events == 1 && row.weight.total >= kNanosPerMilli;
  }
  // Of a row with an exact time. Unlike the table of threads, it tells virtual threads without names apart.
  int64_t thread_id_of(const Sample& row) const {
    const SampledThread& thread = tables.threads[row.thread];
    const auto found = thread.id == 0 ? nameless_threads.find(row.time) : nameless_threads.end();
    return found == nameless_threads.end() ? thread.id : found->second;
  }

  size_t jvm;
  SampleTables& tables;
  const model::RestFinder& rests;               // It has seen this chunk, but is not settled.
  std::map<int64_t, int64_t> nameless_threads;  // Their ids, by the times of their rows.
  std::array<std::vector<Sample>, model::kProfileKinds.size()> rows;
  std::vector<model::ProfileKind>
      replaced;  // This chunk has a better source, so their earlier rows are dropped.
};

struct SampleRequest {
  // If empty, the first kind that has samples is collected.
  std::vector<model::ProfileKind> kinds;
  // If set, only the sources that have this event type count.
  std::string event_type;
  StackDetail detail;
  int64_t resolution = SampleRows::kTimeless;  // The finest that is wanted.
  size_t budget = SIZE_MAX;                    // Of rows in each profile.
  bool sets_harmless_throws_apart = false;     // In Profile::idle_rows.
  std::function<void(const ChunkRows&)> on_chunk;
};

}  // namespace jfr::analysis

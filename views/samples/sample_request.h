#pragma once

#include <string>
#include <vector>

#include "views/samples/sample_rows.h"

namespace jfr {

// How far from its innermost frame a stack is read.
enum class StackExtent : uint8_t {
  kWhole,
  // For CPU and allocation, whose stacks are many: only what charging a cost needs. That is the innermost
  // frame, the innermost in each library, and the user's innermost. It also has the landmarks, each with its
  // caller.
  kOutline,
  kTopFrame,
};

// What tells one stack from another, beyond the names of its methods.
struct StackDetail {
  bool lines = false;
  bool parameters = false;
  bool truncation = false;
  StackExtent extent = StackExtent::kWhole;
};

struct SampleRequest {
  // None stands for the first kind that has samples.
  std::vector<ProfileKind> kinds;
  // If set, only the sources that have this event type count.
  std::string event_type;
  StackDetail detail;
  int64_t resolution = SampleRows::kTimeless;  // The finest that is wanted.
  size_t budget = SIZE_MAX;                    // Of rows in each profile.
  bool sets_harmless_throws_apart = false;     // In Profile::idle_rows.
};

}  // namespace jfr

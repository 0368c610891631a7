#pragma once

#include "libformat/reader/chunk.h"
#include "views/profile/profile.h"
#include "views/profile/sample_sources.h"

namespace jfr {

// How far from its innermost frame a stack is read.
enum class StackExtent : uint8_t { kWhole, kToOwnCode, kTopFrame };

// What tells one stack from another, beyond the names of its methods.
struct StackDetail {
  bool lines = false;
  bool parameters = false;
  bool threads = false;     // The thread as the outermost frame.
  bool classes = false;     // The sample's class as the innermost frame.
  bool truncation = false;  // A marker in place of the outer frames that the JVM dropped.
  StackExtent extent = StackExtent::kWhole;
};

struct ChunkSamples {
  Profile profile;
  int64_t heaviest = 0;  // The greatest weight of one sample.
};

// The chunk's selected samples of one source. Every stack is read once and every method named once.
ChunkSamples read_samples(const Chunk& chunk, const SampleSource& source, const StackDetail& detail);

}  // namespace jfr

#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "libformat/input/input.h"
#include "views/profile/chunk_samples.h"
#include "views/scan/scan.h"

namespace jfr {

// The samples of a whole input.
struct SampleSet {
  const SampleSource* source = nullptr;  // Null if there are none.
  Profile profile;
  int64_t heaviest = 0;
  RecordedTime time;
  std::vector<std::string> files;  // All that were read.

  const ProfileDescription& description() const { return describe(source->kind); }
  bool is_dominated_by_one() const {
    return profile.weight().events > 2 && heaviest > profile.weight().total / 2;
  }
};

// Gathers the samples of the best source that an input has, as part of any pass over it.
class SampleCollector {
 public:
  struct Part {
    size_t rank;  // Of the best source in the chunk, or the number of sources.
    ChunkSamples samples;
    RecordedTime time;
    Origin origin;
  };

  // Of the profile of `kind`, or else of the first that has samples.
  SampleCollector(std::optional<ProfileKind> kind, const StackDetail& detail);
  // `sources` has the best first.
  SampleCollector(std::span<const SampleSource> sources, const StackDetail& detail);

  // May be called from many threads.
  Part scan(const Chunk& chunk) const;
  void merge(Part part);
  // Warns of files that were left out for having another source than the rest.
  SampleSet finish(Diagnostics& diagnostics);
  // Also says so if the source is not the usual one, or if one sample outweighs all others.
  SampleSet finish_and_explain(Diagnostics& diagnostics);

 private:
  struct File {
    std::string name;
    size_t rank;
  };

  std::vector<const SampleSource*> sources_;
  StackDetail detail_;
  size_t rank_ = SIZE_MAX;
  std::map<size_t, File> files_;  // By their place among the inputs.
  SampleSet samples_;
};

// Reads one profile: that of `kind`, or else the first that has samples. There may be none.
SampleSet collect_samples(Input& input, std::optional<ProfileKind> kind, const StackDetail& detail);

// Throws an Error that says how to record them, if there are no samples.
void require_samples(const SampleSet& samples, std::optional<ProfileKind> kind);

}  // namespace jfr

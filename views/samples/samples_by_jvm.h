#pragma once

#include <map>
#include <vector>

#include "views/samples/samples.h"

namespace jfr {

// Takes the samples of a fleet apart, so that work on one JVM costs the same however many others there are.
class SamplesByJvm {
 public:
  // `all` must outlive it.
  explicit SamplesByJvm(const Samples& all);

  // With tables of only what that JVM uses, and without coverage or settings.
  Samples of_jvm(size_t jvm) const;

 private:
  struct Share {
    std::vector<uint32_t> threads;
    std::array<std::vector<const Sample*>, kProfileKinds.size()> rows;
  };

  const Samples& all_;
  std::map<size_t, Share> shares_;
};

}  // namespace jfr

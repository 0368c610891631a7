// Finds the times at which a JVM missed the events that it writes each second, whatever else it does.
#pragma once

#include <map>
#include <vector>

#include "views/diagnosis/evidence/series.h"
#include "views/scan/scan.h"

namespace jfr {

class Heartbeats : public Consumer {
 public:
  // Each gap, in seconds from when an event was due until it came.
  Series gaps_of(size_t jvm) const;

  std::unique_ptr<PartReader> begin_part(const Chunk& chunk, Bindings& bindings) const override;
  void merge(PartReader& reader) override;

 private:
  // Between chunks the event may have been off, so only a gap within one counts.
  struct History {
    void end_chunk();

    int64_t chunk_nanos = 0;
    std::vector<int64_t> beats;
    Series gaps;
  };
  struct Part;

  std::map<size_t, History> by_jvm_;
};

}  // namespace jfr

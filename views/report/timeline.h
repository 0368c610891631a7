// What the report's page draws over time besides samples: the JVM's own readings, and the application's
// events.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "views/samples/sample_rows.h"
#include "views/scan/scan.h"

namespace jfr {

class PageTimeline : public Consumer {
 public:
  // A `kind` of SeriesData in views/html/assets/page_data.d.ts, and for the application's events their type.
  using SeriesName = std::pair<std::string_view, std::string>;
  struct OfJvm {
    RecordedTime time;
    int32_t zone_seconds = 0;
  };

  std::unique_ptr<PartReader> begin_part(const Chunk& chunk, Bindings& bindings) const override;
  void merge(PartReader& part) override;

  // A row adds up readings. Its `thread` is the index of their JVM, and its `stack` a class of similar
  // durations.
  const std::map<SeriesName, SampleRows>& series() const { return series_; }
  const std::map<size_t, OfJvm>& jvms() const { return jvms_; }

 private:
  std::map<SeriesName, SampleRows> series_;
  std::map<size_t, OfJvm> jvms_;
};

}  // namespace jfr

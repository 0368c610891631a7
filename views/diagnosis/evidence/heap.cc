#include "views/diagnosis/evidence/heap.h"

#include <fmt/core.h>

#include "libformat/base/text/strings.h"
#include "views/diagnosis/wording.h"

namespace jfr {

bool is_young_collection(const Readings::Key& key) {
  return key[0].ends_with("New") || key[0].ends_with("Scavenge") || key[0].ends_with("Minor");
}

bool is_requested_collection(const Readings::Key& key) {
  const std::string& cause = key[1];
  return cause == "System.gc()" || cause == "Diagnostic Command" ||
         matches_glob("Heap * Initiated GC", cause) || cause.starts_with("JvmtiEnv");
}

Series heap_after_gc(const ExaminedJvm& jvm) { return jvm[kHeapUsed].series_of("After GC"); }

Series heap_after_old_gc(const ExaminedJvm& jvm) {
  const Series after = heap_after_gc(jvm);
  const Series collections = jvm[kGcPauses].series_where(std::not_fn(is_young_collection));
  std::span<const Tally> levels = after.points();
  Series floors;
  for (size_t i = collections.points().size(); i-- > 0;) {
    const Tally& collection = collections.points()[i];
    Tally floor;
    for (; !levels.empty() && levels.back().end >= collection.begin; levels = levels.first(levels.size() - 1))
      floor.add(levels.back());
    if (floor.count > 0) floors.add(Tally::of(collection.begin, collection.end, floor.least));
  }
  return floors;
}

double max_heap(const ExaminedJvm& jvm) { return std::max(jvm[kMaxHeap].total().last, 0.0); }

int64_t old_collections(const ExaminedJvm& jvm, Period period) {
  return jvm[kGcPauses].series_where(std::not_fn(is_young_collection)).during(period).total().count;
}

bool collects_concurrently(const ExaminedJvm& jvm) {
  const std::string old = jvm[kCollectors].latest(0);
  if (!old.empty()) return old != "SerialOld" && old != "ParallelOld" && old != "PSMarkSweep";
  return !jvm[kGcPauses]
              .series_where([](const Readings::Key& key) { return key[0].starts_with("G1"); })
              .empty();
}

std::string say_part_of(double bytes, double limit) {
  if (limit <= 0) return say_bytes(bytes);
  return fmt::format("{} of {} ({})", say_bytes(bytes), say_bytes(limit), say_percent(bytes / limit));
}

}  // namespace jfr

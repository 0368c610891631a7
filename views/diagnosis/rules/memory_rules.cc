// Memory that is short, and what fills it.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "views/diagnosis/evidence/heap.h"
#include "views/diagnosis/rules/rule.h"

namespace jfr {
namespace {

constexpr Probe kContainerUsage{"ContainerMemoryUsage", "memoryUsage"};
constexpr Probe kFreeSwap{"SwapSpace", "freeSize"};
constexpr Probe kMetaspaceFailures{"MetaspaceOOM", "", "stackTrace"};
constexpr Probe kHeapDumps{"HeapDump", "duration", "onOutOfMemoryError"};
constexpr Probe kCensus{"ObjectCount", "totalSize", "objectClass"};
constexpr Probe kBytesInsideTlabs{"ObjectAllocationInNewTLAB", "tlabSize"};
constexpr Probe kBytesOutsideTlabs{"ObjectAllocationOutsideTLAB", "allocationSize"};
constexpr Probe kFinalizersRun{"FinalizerStatistics", "totalFinalizersRun", "finalizableClass"};
constexpr Probe kFinalizableObjects{"FinalizerStatistics", "objects", "finalizableClass"};

// What a container or a host counts as used includes cached files, which it gives back when it must. So it
// takes the JVM's own size to make a warning.
void check_container_memory(const ExaminedJvm& jvm, Verdict& verdict) {
  const double limit = jvm[kContainerMemoryLimit].total().last;
  const double used = jvm[kContainerUsage].total().most;
  const double resident = peak_resident_size(jvm);
  if (limit <= 0 || std::max(used, resident) < 0.9 * limit) return;
  const double heap = jvm[kHeapCommitted].total().most;
  const bool is_own = resident > 0 ? resident >= 0.9 * limit : used >= 0.95 * limit && heap >= 0.7 * limit;
  Finding& finding = verdict.add(severity_if(is_own, resident >= 0.97 * limit),
                                 std::max(used, resident) / limit, "The container is near its memory limit");
  if (resident > 0) finding.evidence.push_back("The JVM holds " + say_part_of(resident, limit));
  if (used > 0)
    finding.evidence.push_back("With cached files, the container uses " + say_part_of(used, limit));
  if (heap > 0) finding.evidence.push_back("The heap takes " + say_bytes(heap));
  if (resident <= 0) finding.confidence = Confidence::kMedium;
  finding.figures = {{"used", std::max(used, resident), Figure::Unit::kBytes},
                     {"limit", limit, Figure::Unit::kBytes}};
  finding.advice = "At the limit the kernel kills the JVM: raise it, or lower " + say_heap_flags(jvm);
  finding.commands = {{{"view", "container-memory-usage"}}};
  finding.possible_causes = {"memory-leak", "direct-memory-leak", "native-memory-leak", "thread-leak",
                             "class-leak"};
}

void check_host_memory(const ExaminedJvm& jvm, Verdict& verdict) {
  const double total = jvm[kHostMemory].total().last;
  const double used = jvm[kHostMemoryUsed].total().most;
  // In a container, the JDK gives the container's figures here.
  if (total <= 0 || used < 0.9 * total || total == jvm[kContainerMemoryLimit].total().last) return;
  const double resident = peak_resident_size(jvm);
  const double swapped = jvm[kFreeSwap].total().first - jvm[kFreeSwap].total().last;
  // On Windows the event gives what is left of the commit limit, which any allocation lowers.
  const bool swaps = !jvm.setup.is_windows && swapped >= 0.02 * total;
  Finding& finding = verdict.add(severity_if(swaps || resident >= 0.9 * total), used / total / 2,
                                 "The host has little free memory");
  finding.evidence = {say_part_of(used, total) + " is in use, which may include cached files"};
  if (swaps) finding.evidence.push_back(say_bytes(swapped) + " was swapped out during the recording");
  if (resident > 0) finding.evidence.push_back("The JVM holds " + say_bytes(resident));
  finding.figures = {{"used", used, Figure::Unit::kBytes}, {"limit", total, Figure::Unit::kBytes}};
  finding.advice = "See whether the host swaps: a collection of a swapped heap takes very long";
  finding.commands = {{{"view", "jdk.PhysicalMemory"}}};
  finding.possible_causes = {"memory-leak", "direct-memory-leak", "native-memory-leak"};
}

void check_metaspace_exhausted(const ExaminedJvm& jvm, Verdict& verdict) {
  const Tally failures = jvm[kMetaspaceFailures].total();
  Finding& finding = verdict.add(Severity::kCritical, 1, "Metaspace ran out");
  finding.period = Period{failures.begin, failures.end};
  finding.culprit = jvm[kMetaspaceFailures].top().key[0];
  finding.evidence = {say_count(failures.sum, "allocation") + " for classes failed"};
  finding.advice = jvm.setup.advise(
      "Stop loading classes without end, or raise {}",
      // Without that flag, only the space for classes has a limit.
      jvm.setup.sets(JvmFlag::kMaxMetaspace) ? JvmFlag::kMaxMetaspace : JvmFlag::kClassSpace);
  finding.commands = {{{"view", "class-loaders"}}};
  finding.possible_causes = {"class-leak"};
}

void check_dump_on_exhaustion(const ExaminedJvm& jvm, Verdict& verdict) {
  const Tally dumps = jvm[kHeapDumps].series_of("true").total();
  if (dumps.count == 0) return;
  Finding& finding = verdict.add(Severity::kCritical, 1, "The JVM ran out of memory and dumped its heap");
  finding.period = Period{dumps.begin, dumps.end};
  finding.advice = "Open the dump in a heap analyser";
  finding.commands = {{{"view", "jdk.HeapDump"}}};
  finding.possible_causes = {"memory-leak", "class-leak", "gc-pressure"};
}

void check_heap_dump(const ExaminedJvm& jvm, Verdict& verdict) {
  const Tally dumps = jvm[kHeapDumps].series_of("false").total();
  if (dumps.count == 0) return;
  Finding& finding =
      verdict.note("A heap dump stopped the program for " + say_seconds(dumps.sum),
                   "Judge the pauses and waits of that time with this in mind", "jdk.HeapDump");
  finding.period = Period{dumps.begin, dumps.end};
}

void check_heap_content(const ExaminedJvm& jvm, Verdict& verdict) {
  const std::vector<Readings::Group> classes = jvm[kCensus].ranked();
  const int64_t last = jvm[kCensus].total().end;
  double total = 0;
  const Readings::Group* top = nullptr;
  for (const Readings::Group& type : classes) {
    if (seconds_between(type.total.end, last) > 0.5) continue;
    total += type.total.last;
    if (top == nullptr || type.total.last > top->total.last) top = &type;
  }
  if (top == nullptr || total <= 0 || top->total.last < 0.2 * total) return;
  const bool may_be_strings = top->key[0] == "byte[]" || top->key[0] == "char[]";
  verdict.note(fmt::format("{} takes {} in the count of live objects", top->key[0],
                           say_part_of(top->total.last, total)),
               "To shrink the heap, begin with what holds these" +
                   (may_be_strings ? jvm.setup.advise(". If they belong to equal strings, {} saves memory",
                                                      JvmFlag::kStringDeduplication)
                                   : ""),
               "object-statistics");
}

void check_tlab_ratio(const ExaminedJvm& jvm, Verdict& verdict) {
  const Tally outside = jvm[kBytesOutsideTlabs].total();
  const double share = outside.sum / std::max(outside.sum + jvm[kBytesInsideTlabs].total().sum, 1.0);
  // A profiler, which does not record the heap's size, samples these events and gives them other weights.
  if (outside.count < 100 || share < 0.2 || jvm[kMaxHeap].empty()) return;
  verdict.note(
      fmt::format("{} of the bytes are allocated outside the threads' own buffers", say_percent(share)),
      "That is the slow way, which large arrays take: reuse them", "tlabs");
}

void check_finalizers(const ExaminedJvm& jvm, Verdict& verdict) {
  std::map<std::string, double> runs;
  for (const Readings::Group& type : jvm[kFinalizersRun].ranked()) runs[type.key[0]] = type.total.last;
  for (const Readings::Group& type : jvm[kFinalizableObjects].ranked()) {
    const double run = runs[type.key[0]];
    // Many that never die are no backlog.
    const bool is_backlog = type.total.last >= 10'000 && run >= 100;
    const bool is_of_runtime = usual_owner(type.key[0]) == CodeOwner::kJdk ||
                               type.key[0].starts_with("scala.") || type.key[0].starts_with("kotlin.") ||
                               type.key[0].starts_with("groovy.");
    if (!is_backlog && (run < 1 || is_of_runtime)) continue;
    Finding& finding = verdict.add(severity_if(is_backlog), is_backlog ? 0.3 : 0,
                                   fmt::format("Objects of {} need a finalizer to go away", type.key[0]));
    finding.culprit = type.key[0] + ".finalize";
    finding.evidence = {fmt::format("{} are on the heap, and {} have been finalized",
                                    say_number(type.total.last), say_number(run))};
    finding.figures = {{"objects", type.total.last}, {"finalized", run}};
    finding.advice =
        "One thread runs all finalizers, and the objects stay until it has: use close() or a Cleaner";
    finding.commands = {{{"view", "finalizers"}}};
    return;
  }
}

}  // namespace

std::vector<Rule> memory_rules() {
  return {
      {"low-memory", check_container_memory, {&kContainerMemoryLimit, &kContainerUsage}},
      {"low-memory", check_host_memory, {&kHostMemoryUsed, &kFreeSwap}},
      {"out-of-memory", check_metaspace_exhausted, {&kMetaspaceFailures}},
      {"out-of-memory", check_dump_on_exhaustion, {&kHeapDumps}},
      {"heap-dump", check_heap_dump, {&kHeapDumps}},
      {"heap-content", check_heap_content, {&kCensus}},
      {"slow-allocation", check_tlab_ratio, {&kBytesOutsideTlabs, &kBytesInsideTlabs}},
      {"finalizers", check_finalizers, {&kFinalizableObjects, &kFinalizersRun}},
  };
}

}  // namespace jfr

// What a chunk says of how much CPU was used, as opposed to where.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "libformat/model/sampler_laps.h"
#include "libformat/reader/chunk.h"

namespace jfr {

// The threads that a chunk's samples and readings name.
class ChunkThreads {
 public:
  explicit ChunkThreads(const Chunk& chunk) : chunk_(chunk) {}

  // Its place among facts().
  uint32_t add(Slot thread);
  std::span<const ThreadFacts> facts() const { return facts_; }

 private:
  const Chunk& chunk_;
  KeyMap places_;
  std::vector<ThreadFacts> facts_;
};

struct CpuReadings {
  // Shares of the CPUs since the previous reading. For the process, those are all of the host's, also in a
  // container. For a thread, they are those that the JVM may use.
  struct Load {
    int64_t time;
    double user;
    double system;
    Slot thread = kNoSlot;
  };
  struct Amount {
    int64_t time;
    double nanos;
  };
  struct Start {
    int64_t time;
    Slot thread;
  };

  // Whether events of this type are for read().
  static bool wants(const Type& type);
  void read(const EventRecord& event);
  void add(const CpuReadings& other);

  // As far as the recording says: it does not show a limit by `taskset`.
  double usable_cpus() const;

  std::vector<Load> of_process;
  std::vector<Load> of_threads;
  std::vector<Start> thread_starts;
  std::vector<Amount> collector_cpu;  // Of each collection, from JDK 20 on and not of every collector.
  std::vector<Amount> pauses;
  std::vector<Amount> compiler_totals;  // The time that compilations have taken since the JVM started.
  double host_cpus = 0;
  double container_cpus = 0;
  double cpus_by_option = 0;
  std::optional<int64_t> jvm_start;
};

}  // namespace jfr

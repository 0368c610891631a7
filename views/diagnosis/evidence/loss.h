// Weighs time that was lost: when it was, and how much it matters.
#pragma once

#include "views/diagnosis/evidence/episodes.h"
#include "views/diagnosis/evidence/examined_jvm.h"
#include "views/diagnosis/impact.h"

namespace jfr {

struct Loss {
  bool is_steady() const { return episodes.all.empty(); }

  Impact impact;
  Episodes episodes;         // None if it lasts throughout.
  Period period;             // The worst episode, or else all time.
  double seconds = 0;        // Lost in that period.
  LostTime lost;             // What the impact is made of. It leaves out start-up, and what is usual.
  double total_seconds = 0;  // In the whole recording.
};

// Whose time it was.
struct Losers {
  // In a period: the seconds in which they had work, and all that they had.
  std::function<double(Period)> work;
  std::function<double(Period)> capacity;
  double least_rate = 0;  // Of lost seconds in an episode, beyond the usual.
  bool are_all_threads = false;
};

// What counts. Some losses are normal if they last throughout, and others only if they pass.
enum class Counts : uint8_t { kAlways, kInEpisodes, kThroughout };

// The episodes after start-up, but for one that only carries start-up on.
Episodes episodes_in_service(const ExaminedJvm& jvm, const Series& amounts, double least_rate);

// Where some seconds are to be judged: around their worst episode if they last for a while there, and
// otherwise in all the time after start-up. So a fault is the same whatever healthy time surrounds it.
Period stretch_of(const ExaminedJvm& jvm, const Series& seconds);

Loss weigh_loss(const ExaminedJvm& jvm, const Series& seconds, const Losers& losers,
                Counts counts = Counts::kAlways);

// Of seconds in which all threads stood still.
Loss weigh_pauses(const ExaminedJvm& jvm, const Series& seconds, Counts counts = Counts::kAlways);
// Of seconds that threads of one pool lost.
Loss weigh_waits(const ExaminedJvm& jvm, const BookedPool& pool, const Series& seconds,
                 Counts counts = Counts::kAlways);
// Of CPU time. Capacity is lost only while the JVM has no CPU to spare.
Loss weigh_cpu(const ExaminedJvm& jvm, const Series& seconds, Counts counts = Counts::kAlways);

}  // namespace jfr

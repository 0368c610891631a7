// Finds when threads lost time, as in pauses or waits for a lock, and how great the impact is.
#pragma once

#include "views/diagnosis/evidence/episodes.h"
#include "views/diagnosis/evidence/examined_jvm.h"
#include "views/diagnosis/impact.h"

namespace jfr::diagnosis {

struct Loss {
  bool is_steady() const { return episodes.all.empty(); }

  Impact impact;
  Episodes episodes;         // Empty if the loss lasts throughout.
  Period period;             // The worst episode, or else all time.
  double seconds = 0;        // Lost in that period.
  LostTime lost;             // The basis of the impact. It omits start-up, and in an episode the usual rate.
  double total_seconds = 0;  // In the whole recording.
};

// The threads that lost the time.
struct Losers {
  // For a period, `work` gives the threads' busy seconds, and `capacity` their busy and idle seconds
  // together.
  std::function<double(Period)> work;
  std::function<double(Period)> capacity;
  double least_rate = 0;  // The lost seconds per second, above the usual rate, that make an episode.
  bool are_all_threads = false;
};

// Whether a loss has an impact in episodes, when it lasts throughout, or in both cases. For some losses a
// steady level is normal, and for others a passing burst is.
enum class Counts : uint8_t { kAlways, kInEpisodes, kThroughout };

// The episodes after start-up. One that begins right at the end of warm-up is taken for more warm-up, and
// left out.
Episodes episodes_in_service(const ExaminedJvm& jvm, const Series& amounts, double least_rate);

// The period in which to judge some lost seconds. It is the worst episode and those close to it, if they last
// 10 s or more but under half of the time. Otherwise it is all the time after start-up. So a fault gets the
// same verdict however much healthy time was recorded around it.
Period stretch_of(const ExaminedJvm& jvm, const Series& seconds);

Loss weigh_loss(const ExaminedJvm& jvm, const Series& seconds, const Losers& losers,
                Counts counts = Counts::kAlways);

// For seconds in which all threads were stopped.
Loss weigh_pauses(const ExaminedJvm& jvm, const Series& seconds, Counts counts = Counts::kAlways);
// For seconds that the threads of one pool lost.
Loss weigh_waits(const ExaminedJvm& jvm, const BookedPool& pool, const Series& seconds,
                 Counts counts = Counts::kAlways);
// For wasted CPU time. It counts against capacity only while the JVM uses nearly all of its CPUs.
Loss weigh_cpu(const ExaminedJvm& jvm, const Series& seconds, Counts counts = Counts::kAlways);

}  // namespace jfr::diagnosis

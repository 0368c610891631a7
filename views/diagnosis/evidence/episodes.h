// Finds the stretch of a recording that is unlike the rest of it.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "views/diagnosis/evidence/examined_jvm.h"

namespace jfr {

struct Episode {
  Period period;
  double seconds = 0;     // Of recorded time.
  double amount = 0;      // In the period.
  double usual_rate = 0;  // For each second outside it.
  double share_of_time = 0;
  // How many times as much there is in other stretches of that height, as with a job that runs on a timer.
  double recurrence = 0;

  double rate() const { return amount / seconds; }
  double excess_rate() const { return rate() - usual_rate; }
};

// Amounts over a JVM's time after start-up, in equal steps. Gaps between its recordings are left out.
class Timeline {
 public:
  // `resolution` is that of the times that will be added.
  Timeline(const ExaminedJvm& jvm, int64_t resolution);

  // Spreads the amount evenly over the time.
  void add(int64_t begin, int64_t end, double amount);
  void add(std::span<const Sample> rows, double amount_per_weight);

  Episode measure(Period period = {}) const;
  // The weightiest stretch whose rate exceeds the usual one by `least_excess` and is `factor` times as high.
  std::optional<Episode> find_episode(double least_excess, double factor) const;

 private:
  struct Step {
    int64_t begin;
    int64_t end;
    double amount = 0;

    double seconds() const { return seconds_between(begin, end); }
  };

  static Episode measure(std::span<const Step> steps, Period period);
  static std::optional<Episode> search(std::span<const Step> steps, double least_excess);

  std::vector<Step> steps_;
  bool follows_start_up_;
};

// Rows that are charged to one method.
struct Site {
  std::vector<Sample> rows;
  Weight weight;
};

// The heaviest first.
std::vector<Site> split_by_site(const SampleTables& tables, std::span<const Sample> rows, size_t limit);

// The seconds that a weight of 1 stands for, in a profile of time.
double seconds_per_weight(const Profile& profile);

// The threads that have most of the weight of some rows.
struct BusiestPool {
  std::string name;
  std::string glob;    // As --threads takes it, or empty for virtual threads without names.
  size_t threads = 0;  // Those that have any of the rows.
  size_t size = 0;

  // "16 of 16 http-exec threads", or the name of a single thread.
  std::string text() const;
};
BusiestPool busiest_pool(const SampleTables& tables, std::span<const Sample> rows);

}  // namespace jfr

#include "views/diagnosis/requests/busy_stretches.h"

#include <algorithm>
#include <bit>
#include <map>

#include "libformat/model/stable_names.h"

namespace jfr::diagnosis {
namespace {

// The functions of the user's code in one stack, the outermost first.
using OwnPath = std::vector<uint32_t>;

OwnPath own_path_of(const analysis::StackTable& stacks, analysis::StackId stack) {
  OwnPath path;
  if (stacks.stacks()[stack].is_truncated) return path;
  for (const analysis::FrameId frame : stacks.outline_of(stack)) {
    if (stacks.function_of(frame).owner == model::CodeOwner::kUser)
      path.push_back(stacks.frames()[frame].function);
  }
  std::ranges::reverse(path);
  return path;
}

// The longest prefix that is common to paths with at least this share of the weight.
OwnPath common_start(std::vector<std::pair<OwnPath, double>> paths, double share) {
  std::erase_if(paths, [](const auto& path) { return path.first.empty(); });
  double whole = 0;
  for (const auto& [path, weight] : paths) whole += weight;
  for (OwnPath start;;) {
    const size_t depth = start.size();
    std::map<uint32_t, double> weights;
    for (const auto& [path, weight] : paths) {
      if (path.size() > depth) weights[path[depth]] += weight;
    }
    const auto next = std::ranges::max_element(weights, {}, [](const auto& entry) { return entry.second; });
    if (next == weights.end() || next->second < share * whole) return start;
    start.push_back(next->first);
    std::erase_if(paths, [&](const auto& path) {
      return path.first.size() <= depth || path.first[depth] != next->first;
    });
  }
}

}  // namespace

std::vector<TimedRequest> StretchFinder::stretches_in(const analysis::ChunkRows& chunk) {
  // Judging all waits again for each chunk would take quadratic time, so it is done at chunks 1, 2, 4, 8 and
  // so on.
  if (std::has_single_bit(++chunks_)) (rests_ = chunk.rests).settle();
  struct Rest {
    Period period;
    uint32_t thread;
    bool is_sampled;
  };
  std::vector<Rest> rests;
  std::map<std::pair<uint32_t, model::Activity>, bool> verdicts;
  for (const model::ProfileKind kind : {model::ProfileKind::kWait, model::ProfileKind::kWall}) {
    for (const analysis::Sample& row : chunk[kind]) {
      const bool is_sampled = kind == model::ProfileKind::kWall;
      if (row.context == analysis::kNoId || !(is_sampled || analysis::ChunkRows::has_exact_time(row)))
        continue;
      const auto [verdict, is_new] = verdicts.try_emplace({row.context, row.activity});
      if (is_new) verdict->second = rests_.judge(analysis::wait_in(chunk.tables, row), row.thread).is_rest;
      const int64_t nanos = is_sampled ? row.weight.nanos : row.weight.total;
      if (verdict->second)
        rests.push_back({bounded_period(wrapping_subtract(row.time, is_sampled ? nanos / 2 : 0), nanos),
                         row.thread, is_sampled});
    }
  }
  std::ranges::stable_sort(rests, {}, [](const Rest& rest) { return rest.period.start; });
  std::vector<TimedRequest> stretches;
  stretches.reserve(rests.size());
  for (const auto& [period, place, is_sampled] : rests) {
    const analysis::SampledThread& thread = chunk.tables.threads[place];
    if (thread.id <= 0) continue;
    const auto [last, is_first] = last_rests_.add(thread.id);
    if (is_first) last = {period.end, is_sampled};
    if (period.start > last.end) {
      stretches.push_back({bounded_period(last.end, saturate_nanos(WideNanos{period.start} - last.end)),
                           {thread.jvm, thread.id},
                           thread.name});
      stretches.back().needs_evidence = is_sampled || last.is_sampled;
    }
    if (period.end > last.end) last = {period.end, is_sampled};
  }
  return stretches;
}

std::vector<std::string> name_stretches(const analysis::StackTable& stacks,
                                        std::span<const TimedRequest* const> stretches) {
  constexpr double kLeastSamples = 3;
  constexpr double kLongSeconds = 0.1;
  std::vector<std::pair<OwnPath, double>> paths;
  for (const TimedRequest* stretch : stretches) {
    std::vector<std::pair<OwnPath, double>> own;
    double evidence = 0;
    for (const SpentTime& spent : stretch->spent) {
      if (spent.is_java_by_wall_clock()) continue;
      own.emplace_back(own_path_of(stacks, spent.stack), spent.seconds);
      evidence += spent.profile == model::ProfileKind::kWait ? 2 * spent.seconds / stretch->seconds()
                                                             : spent.count / kLeastSamples;
    }
    // A short stretch with few samples gets no name, since it would be named after whichever phase a sample
    // hit.
    if (evidence < 1 && stretch->seconds() < kLongSeconds) own.clear();
    paths.emplace_back(common_start(std::move(own), 0.7), stretch->weight());
  }
  const OwnPath shared = common_start(paths, 0.97);
  std::vector<std::string> names;
  for (const auto& [path, weight] : paths) {
    auto first = std::ranges::mismatch(path, shared).in1;
    // Stretches that are all alike are named by their outermost method.
    if (first == path.end()) first = path.begin();
    names.push_back(path.empty() ? "" : model::without_package(stacks.functions()[*first].name));
  }
  return names;
}

}  // namespace jfr::diagnosis

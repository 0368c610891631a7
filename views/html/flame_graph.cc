#include "views/html/flame_graph.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "views/html/page.h"
#include "views/samples/weight_text.h"

namespace jfr {
namespace {

std::vector<uint32_t> rank_frames_by_name(const StackTable& table) {
  std::vector<FrameId> order(table.frames().size());
  std::iota(order.begin(), order.end(), 0);
  const auto key = [&](FrameId frame) {
    const ProfileFunction& function = table.function_of(frame);
    return std::tie(function.name, function.kind, table.frames()[frame].line);
  };
  std::sort(order.begin(), order.end(), [&](FrameId a, FrameId b) { return key(a) < key(b); });
  std::vector<uint32_t> ranks(order.size());
  for (uint32_t rank = 0; rank < order.size(); ++rank) ranks[order[rank]] = rank;
  return ranks;
}

// The weight of the stacks that hold each function, which lets a search see past what a tree leaves out.
void add_function_totals(PageData& data, const FlameGraph& graph) {
  struct Total {
    const WeightedStack* last = nullptr;  // So that recursion counts once.
    std::array<double, 2> weights{};
  };
  std::vector<Total> totals(graph.table.functions().size());
  for (const WeightedStack& stack : graph.stacks) {
    for (const FrameId frame : stack.frames) {
      Total& total = totals[graph.table.frames()[frame].function];
      if (std::exchange(total.last, &stack) == &stack) continue;
      total.weights[0] += static_cast<double>(stack.weights[0]);
      total.weights[1] += static_cast<double>(stack.weights[1]);
    }
  }
  data.key("functionTotals").open('[');
  for (size_t side = 0; side < graph.seconds.size(); ++side) {
    data.open('[');
    for (const Total& total : totals) data.integer(truncate_to_long(total.weights[side]));
    data.close(']');
  }
  data.close(']');
}

void add_frame_table(PageData& data, const StackTable& table) {
  data.key("names").open('[');
  for (const ProfileFunction& function : table.functions()) data.text(function.name);
  data.close(']').key("kinds").open('[');
  for (const ProfileFunction& function : table.functions()) data.integer(static_cast<int64_t>(function.kind));
  data.close(']').key("frames").open('[');
  for (const StackTable::Frame& frame : table.frames()) data.integer(frame.function).integer(frame.line);
  data.close(']');
}

void add_call_tree(PageData& data, const CallTree& tree, size_t sides) {
  data.open('{').key("cutoff").number(tree.cutoff).key("paths").open('[');
  for (const CallPath& path : tree.paths) {
    data.open('[').integer(path.depth);
    for (size_t side = 0; side < sides; ++side) data.integer(path.total[side]).integer(path.self[side]);
    for (const FrameId frame : path.frames) data.integer(frame);
    data.close(']');
  }
  data.close(']').close('}');
}

void add_side(FlameGraph& graph, const Samples& samples, const Profile& profile, bool by_thread) {
  const auto frame = [&](ProfileFunction function, int32_t line) { return graph.table.add_frame(graph.table.add_function(std::move(function)), line); };
  const auto label = [&](std::string text, int kind) { return frame({std::move(text), static_cast<FrameKind>(kind)}, 0); };
  std::vector<FrameId> ids;
  for (const auto [function, line] : samples.stacks.frames()) {
    ProfileFunction shown = samples.stacks.functions()[function];
    if (shown.kind == FrameKind::kLibrary) shown.kind = FrameKind::kApplication;
    ids.push_back(frame(shown, line));
  }
  for (const Sample& sum : sum_rows(samples, profile.rows, {by_thread, true})) {
    const StackTable::Stack& stack = samples.stacks.stacks()[sum.stack];
    std::vector<FrameId> frames;
    if (sum.subject != kNoId) frames.push_back(label(samples.classes[sum.subject], 6));
    for (const FrameId each : stack.frames) frames.push_back(ids[each]);
    if (stack.frames.empty() || stack.is_truncated) frames.push_back(label(std::string(stack.is_truncated ? kTruncatedLabel : kNoStackLabel), 7));
    if (by_thread) frames.push_back(label('[' + samples.threads[sum.thread].name + ']', 5));
    const StackId id = graph.table.add_stack(frames, false);
    if (id == graph.stacks.size()) graph.stacks.push_back({graph.table.frames_of(id), {}});
    int64_t& weight = graph.stacks[id].weights[graph.seconds.size()];
    weight = saturate_nanos(WideNanos{weight} + sum.weight.total);
  }
  graph.seconds.push_back(samples.coverage.time.seconds());
}

}  // namespace

FlameGraph flame_graph_of(const Samples& samples, const Profile& profile, bool by_thread) {
  FlameGraph graph{fmt::format("{}: {}", profile.description().title, describe_files(samples.coverage.files)),
      fmt::format("{} in {}, from {}", weight_text(profile.weight.total, profile.unit),
                  weight_text(samples.coverage.time.nanos(), WeightUnit::kNanoseconds), profile.source->event_names()),
      unit_name(profile.unit)};
  add_side(graph, samples, profile, by_thread);
  return graph;
}

FlameGraph flame_graph_of(const Comparison& comparison, bool by_thread) {
  FlameGraph graph{fmt::format("{}: before and after", describe(comparison.kind).title), describe_comparison(comparison), unit_name(comparison.unit)};
  for (const Samples* side : {&comparison.after, &comparison.before}) add_side(graph, *side, (*side)[comparison.kind], by_thread);
  return graph;
}

void add_flame_graph(PageData& data, const FlameGraph& graph, size_t budget, TaskPool& tasks) {
  const std::vector<uint32_t> ranks = rank_frames_by_name(graph.table);
  OrderedTasks<CallTree> trees(tasks);
  for (const CallDirection direction : {CallDirection::kFromRoots, CallDirection::kFromLeaves}) {
    trees.push([&, direction] { return build_call_tree(graph.stacks, ranks, direction, budget); });
  }
  data.open('{').key("title").text(graph.title).key("subtitle").text(graph.subtitle);
  data.key("unit").text(graph.unit).key("seconds").open('[');
  for (const double seconds : graph.seconds) data.number(seconds);
  data.close(']').key("totals").open('[');
  for (size_t side = 0; side < graph.seconds.size(); ++side) {
    double total = 0;
    for (const WeightedStack& stack : graph.stacks) total += static_cast<double>(stack.weights[side]);
    data.integer(truncate_to_long(total));
  }
  data.close(']');
  add_frame_table(data, graph.table);
  add_function_totals(data, graph);
  data.key("trees").open('[');
  while (!trees.empty()) add_call_tree(data, trees.pop(), graph.seconds.size());
  data.close(']').close('}');
}

void write_flame_graph_page(const FlameGraph& graph, bool reversed, const PageRedactor& redactor,
                            TaskPool& tasks, Output& out) {
  constexpr size_t kBudget = 400'000;  // About 2 MB for each tree.
  PageData data(redactor);
  data.open('{').key("reversed").integer(reversed ? 1 : 0).key("graph");
  add_flame_graph(data, graph, kBudget, tasks);
  data.close('}');
  write_page(graph.title, {"flame_page.js"}, data, out);
}

}  // namespace jfr

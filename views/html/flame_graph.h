#pragma once

#include <string>
#include <vector>

#include "libformat/base/files/output.h"
#include "views/html/page_data.h"
#include "views/html/call_tree.h"
#include "views/diff/comparison.h"

namespace jfr {

// What a flame graph shows.
struct FlameGraph {
  std::string title;
  std::string subtitle;
  std::string_view unit;  // A Unit of assets/common.js.
  StackTable table;
  std::vector<WeightedStack> stacks;
  std::vector<double> seconds;  // One for each weight in use: two make the graph a comparison.
};

// The detail that a flame graph has without options.
inline constexpr StackDetail kFlameGraphDetail{.truncation = true};

// The samples must have a source.
FlameGraph flame_graph_of(const Samples& samples, const Profile& profile, bool by_thread);
FlameGraph flame_graph_of(const Comparison& comparison, bool by_thread);

// Appends the FlameData of assets/flame_tree.js. `budget` bounds the numbers in each of its two call trees.
void add_flame_graph(PageData& data, const FlameGraph& graph, size_t budget, TaskPool& tasks);

void write_flame_graph_page(const FlameGraph& graph, bool reversed, const PageRedactor& redactor,
                            TaskPool& tasks, Output& out);

}  // namespace jfr

#pragma once

#include <array>
#include <map>
#include <span>
#include <vector>

#include "libformat/base/threads/tasks.h"
#include "views/analysis/samples/samples.h"
#include "views/present/html/page.h"

namespace jfr::present {

// The stacks of a page, as they are drawn: outermost frame first, and last the class that a sample names.
//
// A frame is nearly always followed by one of a few others. So each is written as its rank among those that
// lately followed the one before it, which deflates to about two bits.
//
// Frames are named as in the source code: see authored_name(). A generated bridge method then has the name of
// the method that it calls, and the two become one frame.
class PagePaths {
 public:
  // With `by_thread`, each path begins with its thread.
  PagePaths(const analysis::SampleTables& tables, bool by_thread, TaskPool& tasks);

  // Later rows are of these tables. Frames with equal names are still one frame. Tables must stay as they are
  // until the next switch_to() or take().
  void switch_to(const analysis::SampleTables& tables);
  // The number of the row's path.
  uint32_t add(const analysis::Sample& row);
  // The PathData of assets/page_data.d.ts.
  nlohmann::json take();

 private:
  // What a frame of the tables is called on the page.
  struct NamedFrame {
    analysis::FrameId frame = analysis::kNoId;  // In `names_`, once it is used.
    uint32_t function = 0;                      // In `names_`.
    uint32_t raw_function = 0;
  };
  static constexpr size_t kInlineFollowers = 4;

  analysis::FrameId label(std::string text, analysis::FrameKind kind);
  const NamedFrame& name_frame(analysis::FrameId frame);
  uint32_t name_function(const std::string& raw_name, analysis::FrameKind kind);
  void spell_path(const analysis::Sample& row, std::vector<analysis::FrameId>& paths);
  uint32_t rank_among_earlier(size_t before, analysis::FrameId frame, analysis::FrameId moved);
  void encode(std::span<const analysis::FrameId> paths, size_t frames);
  void write_queued();

  const analysis::SampleTables* tables_ = nullptr;
  bool by_thread_;
  std::vector<NamedFrame> frames_;
  std::vector<analysis::FrameId> classes_;
  KeyMap ends_;                    // Numbers the pairs of thread and class.
  analysis::StackVariants paths_;  // By stack, ends and whether it is charged to a frame.
  uint32_t count_ = 0;

  analysis::StackTable names_;
  std::map<std::string, uint32_t> raw_names_;  // Those that differ from the function's in `names_`.
  std::vector<analysis::Sample> queued_;       // A row of each new path that is not written yet.
  // The frames that have followed a frame, the latest first: a few in `latest_` and the rest in `earlier_`.
  // The index is one more than the frame, or 0 for the start of a path.
  std::vector<std::array<analysis::FrameId, kInlineFollowers>> latest_;
  std::vector<std::vector<analysis::FrameId>> earlier_;
  // Two in each byte, the first in the low half, which halves the time to deflate them. A rank counts from 1.
  // 0 and kFarRank refer to the next of the literals.
  PageColumn ranks_{PageColumn::Form::kBytes};
  size_t rank_count_ = 0;
  uint32_t last_rank_ = 0;  // Not yet in `ranks_` if the count is odd.
  // For 0: one more than a frame, or 0 for the end of a path. For kFarRank: the rank.
  PageColumn literals_;
  PageColumn charged_;
  // At most one task, which alone uses the members from `latest_` to `literals_`.
  OrderedTasks<bool> encoding_;
};

}  // namespace jfr::present

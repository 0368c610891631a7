#include "views/html/call_tree.h"

#include <algorithm>
#include <queue>
#include <tuple>
#include <utility>

namespace jfr {
namespace {

void add_weights(WeightPair& sum, const WeightPair& more) {
  for (size_t side = 0; side < sum.size(); ++side) {
    if (__builtin_add_overflow(sum[side], more[side], &sum[side])) sum[side] = INT64_MAX;
  }
}

// Splits the stacks into ever smaller groups with a common beginning, the heaviest group first. What does not
// fit into the budget is therefore never looked at.
class CallTreeBuilder {
 public:
  CallTreeBuilder(std::span<const WeightedStack> stacks, std::span<const uint32_t> frame_ranks,
                  CallDirection direction)
      : stacks_(stacks.begin(), stacks.end()),
        ranks_(frame_ranks),
        direction_(direction),
        branch_of_frame_(frame_ranks.size(), kNoBranch) {
    for (const WeightedStack& stack : stacks) add_weights(whole_, stack.weights);
  }

  CallTree build(size_t budget) {
    constexpr size_t kNumbersPerPath = 4;
    CallTree tree;
    std::vector<std::pair<size_t, CallPath>> placed;
    split({0, stacks_.size(), 0});
    for (size_t used = 0; !queue_.empty();) {
      const Group group = queue_.top();
      queue_.pop();
      const size_t end = common_depth(group);
      used += kNumbersPerPath + end - group.depth;
      if (used > budget && !placed.empty()) {
        tree.cutoff = group.share;
        break;
      }
      CallPath path{static_cast<uint32_t>(group.depth), {}, group.total, {}};
      for (size_t depth = group.depth; depth < end; ++depth)
        path.frames.push_back(frame_at(stacks_[group.begin], depth));
      path.self = split({group.begin, group.end, end});
      placed.emplace_back(group.begin, std::move(path));
    }
    // A group's range of stacks lies within its parent's.
    std::sort(placed.begin(), placed.end(), [](const auto& a, const auto& b) {
      return std::tie(a.first, a.second.depth) < std::tie(b.first, b.second.depth);
    });
    for (auto& [begin, path] : placed) tree.paths.push_back(std::move(path));
    return tree;
  }

 private:
  static constexpr uint32_t kNoBranch = UINT32_MAX;

  // A range of stacks_ that agree in their first `depth` frames.
  struct Group {
    size_t begin;
    size_t end;
    size_t depth;
    WeightPair total{};
    double share = 0;

    // No two groups tie, so the result does not depend on the queue's implementation.
    bool operator<(const Group& other) const {
      return std::tie(share, other.depth, other.begin) < std::tie(other.share, depth, begin);
    }
  };
  struct Branch {
    FrameId frame;
    size_t place = 0;  // First its number of stacks, then where the next of them goes.
    WeightPair total{};
  };

  FrameId frame_at(const WeightedStack& stack, size_t depth) const {
    return stack.frames[direction_ == CallDirection::kFromLeaves ? depth : stack.frames.size() - 1 - depth];
  }

  size_t common_depth(const Group& group) const {
    const WeightedStack& first = stacks_[group.begin];
    size_t common = first.frames.size();
    for (size_t i = group.begin + 1; i < group.end && common > group.depth + 1; ++i) {
      const size_t limit = std::min(common, stacks_[i].frames.size());
      common = group.depth + 1;
      while (common < limit && frame_at(stacks_[i], common) == frame_at(first, common)) ++common;
    }
    return common;
  }

  double share_of(const WeightPair& weights) const {
    const auto share = [&](size_t side) {
      return whole_[side] == 0 ? 0 : static_cast<double>(weights[side]) / static_cast<double>(whole_[side]);
    };
    return std::max(share(0), share(1));
  }

  // Sorts the group by its next frame and queues a group for each. Returns the weight of the stacks that end.
  WeightPair split(const Group& group) {
    WeightPair self{};
    branches_.clear();
    going_on_.clear();
    for (size_t i = group.begin; i < group.end; ++i) {
      const WeightedStack& stack = stacks_[i];
      if (stack.frames.size() == group.depth) {
        add_weights(self, stack.weights);
        continue;
      }
      const FrameId frame = frame_at(stack, group.depth);
      going_on_.emplace_back(frame, stack);
      if (branch_of_frame_[frame] == kNoBranch) {
        branch_of_frame_[frame] = static_cast<uint32_t>(branches_.size());
        branches_.push_back({frame});
      }
      Branch& branch = branches_[branch_of_frame_[frame]];
      ++branch.place;
      add_weights(branch.total, stack.weights);
    }
    std::sort(branches_.begin(), branches_.end(),
              [&](const Branch& a, const Branch& b) { return ranks_[a.frame] < ranks_[b.frame]; });
    size_t begin = group.begin;
    for (Branch& branch : branches_) {
      branch_of_frame_[branch.frame] = static_cast<uint32_t>(&branch - branches_.data());
      const size_t end = begin + std::exchange(branch.place, begin);
      if (branch.total != WeightPair{})
        queue_.push({begin, end, group.depth, branch.total, share_of(branch.total)});
      begin = end;
    }
    for (const auto& [frame, stack] : going_on_) stacks_[branches_[branch_of_frame_[frame]].place++] = stack;
    for (const Branch& branch : branches_) branch_of_frame_[branch.frame] = kNoBranch;
    return self;
  }

  std::vector<WeightedStack> stacks_;
  std::span<const uint32_t> ranks_;
  CallDirection direction_;
  WeightPair whole_{};
  std::priority_queue<Group> queue_;
  std::vector<uint32_t> branch_of_frame_;
  std::vector<Branch> branches_;
  std::vector<std::pair<FrameId, WeightedStack>> going_on_;
};

}  // namespace

CallTree build_call_tree(std::span<const WeightedStack> stacks, std::span<const uint32_t> frame_ranks,
                         CallDirection direction, size_t budget) {
  return CallTreeBuilder(stacks, frame_ranks, direction).build(budget);
}

}  // namespace jfr

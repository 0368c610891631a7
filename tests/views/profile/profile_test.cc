#include <gmock/gmock.h>

#include <map>
#include <numeric>
#include <random>

#include "views/profile/call_tree.h"
#include "views/profile/frame_names.h"
#include "views/scan/recorded_time.h"

namespace jfr {
namespace {

TEST(FrameNames, LoseWhatVariesBetweenRuns) {
  const std::pair<const char*, const char*> cases[] = {
      {"Shop$$Lambda$14.1831932724", "Shop$$Lambda"},
      {"a.Shop$$Lambda$14.0x0000000800c03000", "a.Shop$$Lambda"},
      {"a.Shop$$Lambda$14+0x0000000800c03000.1831932724", "a.Shop$$Lambda"},
      {"a.Shop$$Lambda/0x00007fd6a823c000", "a.Shop$$Lambda"},
      {"a.Shop$$Lambda+0x00007fd6a823c000/252310932.run(int)", "a.Shop$$Lambda.run(int)"},
      {"a.Shop$$Lambda.0x00007fd6a823c000[]", "a.Shop$$Lambda[]"},
      {"java.lang.invoke.LambdaForm$DMH.1846274136", "java.lang.invoke.LambdaForm$DMH"},
      {"java.lang.invoke.LambdaForm$MH+0x00007f0a4c001000.7", "java.lang.invoke.LambdaForm$MH"},
      {"a.Hidden.0x000000000e040400", "a.Hidden"},
      {"a.Shop$1.lambda$main$0", "a.Shop$1.lambda$main$0"},
      {"a.Lambda$2.x0x1", "a.Lambda$2.x0x1"},
      {"a.B.0x", "a.B.0x"},
  };
  for (const auto& [name, stable] : cases) EXPECT_EQ(without_addresses(name), stable);
}

TEST(RecordedTime, CountsOverlapsOnceAndGapsNotAtAll) {
  RecordedTime time;
  time.add(50, 60);
  time.add(10, 20);
  time.add(15, 30);
  time.add(52, 55);
  EXPECT_EQ(time.nanos(), 30);
  time.add(0, 55);
  EXPECT_EQ(time.nanos(), 60);
  time.add(INT64_MIN, INT64_MAX);
  EXPECT_EQ(time.nanos(), INT64_MAX);
}

// Whether most stacks are new decides if a merge takes the other's memory or copies from it.
TEST(Profile, MergesStacksByTheirNames) {
  const auto profile_of = [](const std::vector<std::string>& stacks) {
    Profile profile;
    for (const std::string& letters : stacks) {
      std::vector<FrameId> frames;
      for (const char letter : letters) {
        frames.push_back(
            profile.table().add_frame(profile.table().add_function({{letter}, FrameKind::kJdk}), 0));
      }
      profile.add(frames, Weight::of_sample(1));
    }
    return profile;
  };
  Profile merged = profile_of({"ab", "b", "ab"});
  merged.add_all(profile_of({"cb", "ba", "ab"}));
  merged.add_all(profile_of({"b", "d", "ba"}));
  std::string text;
  for (const Profile::Stack& stack : merged.stacks()) {
    for (const FrameId frame : stack.frames) text += merged.table().label(frame);
    text += std::to_string(stack.weight.total) + ' ';
  }
  EXPECT_EQ(text, "ab3 b2 cb1 ba2 d1 ");
}

class CallTrees : public ::testing::TestWithParam<CallDirection> {
 protected:
  using Path = std::vector<FrameId>;
  struct Node {
    int64_t total = 0;
    int64_t self = 0;
    bool operator==(const Node&) const = default;
  };

  void SetUp() override {
    std::mt19937 random(1);
    std::iota(ranks_.begin(), ranks_.end(), 0);
    for (Path& frames : frames_) {
      frames.resize(1 + random() % 9);
      for (FrameId& frame : frames) frame = random() % ranks_.size();
      const auto weight = static_cast<int64_t>(1 + random() % 100);
      stacks_.push_back({frames, {weight, 0}});
      whole_ += weight;
      Path path;
      for (size_t i = 0; i < frames.size(); ++i) {
        path.push_back(frames[GetParam() == CallDirection::kFromLeaves ? i : frames.size() - 1 - i]);
        expected_[path].total += weight;
      }
      expected_[path].self += weight;
    }
  }

  // In the order of the tree, which for these ranks is that of a map.
  static std::vector<std::pair<const Path, Node>> nodes_of(const CallTree& tree) {
    std::vector<std::pair<const Path, Node>> nodes;
    Path path;
    for (const CallPath& part : tree.paths) {
      path.resize(part.depth);
      for (const FrameId frame : part.frames) {
        path.push_back(frame);
        nodes.emplace_back(path, Node{part.total[0], 0});
      }
      nodes.back().second.self = part.self[0];
    }
    return nodes;
  }

  std::vector<uint32_t> ranks_ = std::vector<uint32_t>(4);
  std::vector<Path> frames_ = std::vector<Path>(500);
  std::vector<WeightedStack> stacks_;
  std::map<Path, Node> expected_;
  int64_t whole_ = 0;
};

TEST_P(CallTrees, HoldEveryPathIfTheBudgetAllows) {
  const CallTree tree = build_call_tree(stacks_, ranks_, GetParam(), SIZE_MAX);
  EXPECT_EQ(tree.cutoff, 0);
  const auto nodes = nodes_of(tree);
  EXPECT_TRUE(std::equal(nodes.begin(), nodes.end(), expected_.begin(), expected_.end()));
}

TEST_P(CallTrees, KeepTheHeaviestPathsWithExactWeights) {
  const CallTree tree = build_call_tree(stacks_, ranks_, GetParam(), 300);
  const auto nodes = nodes_of(tree);
  const std::map<Path, Node> kept(nodes.begin(), nodes.end());
  EXPECT_THAT(kept.size(), ::testing::AllOf(::testing::Gt(40), ::testing::Le(300)));
  for (const auto& [path, node] : expected_) {
    const double share = static_cast<double>(node.total) / static_cast<double>(whole_);
    if (kept.contains(path)) {
      EXPECT_TRUE(kept.at(path) == node);
      EXPECT_GE(share, tree.cutoff);
    } else {
      EXPECT_LE(share, tree.cutoff);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Both, CallTrees,
                         ::testing::Values(CallDirection::kFromRoots, CallDirection::kFromLeaves));

}  // namespace
}  // namespace jfr

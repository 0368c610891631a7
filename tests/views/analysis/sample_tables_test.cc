#include <gmock/gmock.h>

#include <random>

#include "libformat/model/stable_names.h"
#include "views/analysis/samples/samples.h"

namespace jfr::analysis {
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
  for (const auto& [name, stable] : cases) EXPECT_EQ(model::without_addresses(name), stable);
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

TEST(StackTable, MergesStacksByTheirNames) {
  const auto table_of = [](const std::vector<std::string>& stacks) {
    StackTable table;
    for (const std::string& letters : stacks) {
      std::vector<FrameId> frames;
      for (const char letter : letters)
        frames.push_back(table.add_frame(table.add_function({{letter}, FrameKind::kJdk}), 0));
      table.add_stack(frames, false);
    }
    return table;
  };
  StackTable merged = table_of({"ab", "b"});
  EXPECT_THAT(merged.add_all(table_of({"cb", "ba", "ab"})), ::testing::ElementsAre(2, 3, 0));
  EXPECT_THAT(merged.add_all(table_of({"b", "d", "ba"})), ::testing::ElementsAre(1, 4, 3));
  std::string text;
  for (const StackTable::Stack& stack : merged.stacks()) {
    for (const FrameId frame : stack.frames) text += merged.label(frame);
    text += ' ';
  }
  EXPECT_EQ(text, "ab b cb ba d ");
}

TEST(StackTable, TellsStacksApartByTheOwnersOfTheirMethodsOnlyIfAsked) {
  for (const bool tells_owners_apart : {false, true}) {
    const auto table_of = [&](model::CodeOwner owner) {
      StackTable table;
      table.tells_owners_apart = tells_owners_apart;
      const FrameId frame = table.add_frame(table.add_function({"a.B.c", FrameKind::kLibrary, 3, owner}), 0);
      table.add_stack({&frame, 1}, false);
      table.add_stack({&frame, 1}, true);
      return table;
    };
    EXPECT_EQ(table_of(model::CodeOwner::kUser).add_all(table_of(model::CodeOwner::kLibrary)),
              tells_owners_apart ? std::vector<StackId>({2, 3}) : std::vector<StackId>({0, 1}));
  }
}

TEST(SampleRows, GetCoarserPastTheirBudgetAndLoseNoWeight) {
  std::mt19937 random(1);
  SampleRows rows(kNanosPerMilli, 1000);
  std::array<int64_t, 3> expected{};
  for (int64_t i = 0; i < 20'000; ++i) {
    const auto stack = static_cast<StackId>(random() % 3);
    expected[stack] += i;
    rows.add({.time = i * 7 * kNanosPerMilli, .weight = Weight::of_sample(i), .stack = stack});
  }
  std::array<int64_t, 3> totals{};
  for (const Sample& row : rows.rows()) {
    totals[row.stack] += row.weight.total;
    EXPECT_EQ(row.time % rows.resolution(), 0);
  }
  EXPECT_EQ(totals, expected);
  EXPECT_LE(rows.rows().size(), 1000);
}

}  // namespace
}  // namespace jfr::analysis

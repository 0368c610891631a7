#include <fmt/core.h>

#include "libformat/base/text/units.h"
#include "tests/browser/flame_fixture.h"

namespace jfr {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;

TEST_F(FlamePage, ZoomsAndReversesByMouseAndByKeys) {
  const std::string recording = record_shop();
  Browser& browser = open({"flamegraph", recording});
  EXPECT_EQ(browser.text_of("h1"), "CPU: a.jfr");
  EXPECT_EQ(tooltip_at(frame_at(2, 0.55)),
            "shop.Cart.add\nTotal: 60 samples, 60.00% of all\nSelf: 30 samples, 30.00% of all\nYour code");
  EXPECT_EQ(tooltip_at(frame_at(2, 0.95)), "");
  EXPECT_NE(colour_of_frame(2, 0.1), colour_of_frame(3, 0.1)) << "the application and the JDK";

  browser.click(frame_at(2, 0.7));
  EXPECT_EQ(browser.text_of(".flame-hint"), "Zoomed to shop.Mail.send.");
  EXPECT_THAT(
      tooltip_at(frame_at(3, 0.6)),
      StartsWith("java.util.HashMap.put\nTotal: 20 samples, 20.00% of all, 66.67% of the zoomed frame"));
  browser.press("Escape ArrowDown ArrowDown ArrowRight ArrowDown");
  EXPECT_THAT(browser.tooltip(), StartsWith("java.util.HashMap.put\nTotal: 20 samples"));
  browser.press("Enter");
  browser.type("r");
  EXPECT_EQ(browser.text_of(".flame-hint"), "The callers of java.util.HashMap.put are below.");
  EXPECT_THAT(tooltip_at(frame_at(1, 0.55)), StartsWith("shop.Cart.add\nTotal: 30 samples"));
  EXPECT_THAT(tooltip_at(frame_at(1, 0.65)), StartsWith("shop.Mail.send\nTotal: 20 samples"));
  browser.click(".reverse");
  EXPECT_EQ(browser.text_of(".flame-hint"), "Zoomed to java.util.HashMap.put.");
  browser.go_back();
  EXPECT_THAT(browser.text_of(".flame-hint"), StartsWith("The callers of"));

  browser.press("Escape");
  EXPECT_EQ(method_row(1), "java.util.HashMap.put\t50\t50.00%\t50\t50.00%");
  browser.click(".methods th:nth-child(4) button");
  EXPECT_EQ(method_row(1), "shop.Main.run\t10\t10.00%\t100\t100.00%");
  EXPECT_EQ(method_row(4), "shop.Mail.send\t10\t10.00%\t30\t30.00%") << "recursion counts once";
  browser.press("ArrowDown Enter");
  EXPECT_EQ(hint(), "The callers of shop.Cart.add are above, and its callees below.");

  open({"flamegraph", "--reverse", recording});
  EXPECT_THAT(tooltip_at(frame_at(1, 0.6)), StartsWith("shop.Cart.add"));
  const std::array<int, 3> light = colour_of_frame(1, 0.6);
  browser.click(".theme");
  EXPECT_LT(colour_of_frame(1, 0.6)[1], light[1]);
}

// The page has a frame as its rank among the callees of the one before. Here these reach beyond the limit.
TEST_F(FlamePage, KeepsEveryCalleeOfAFrameThatHasMany) {
  Stacks stacks;
  for (const int callees : {3, 14, 15, 16, 64, 65}) {
    for (int i = 0; i < 2 * callees; ++i)
      stacks.push_back(
          {1,
           {fmt::format("shop.Of{}.step{}x", callees, i % callees), fmt::format("shop.Hub{}.run", callees),
            fmt::format("shop.Main.round{}", i / callees)}});
  }
  open({"flamegraph", record("a.jfr", 10, stacks)});
  for (const char* step :
       {"Of3.step2x", "Of14.step13x", "Of15.step0x", "Of16.step7x", "Of64.step63x", "Of65.step1x"})
    EXPECT_THAT(matched(step), StartsWith("Matched 2 samples")) << step;
  EXPECT_THAT(matched("Main.round1"), StartsWith("Matched 177 samples"));
}

TEST_F(FlamePage, FindsWhatItShowsWithExactShares) {
  Browser& browser = open({"flamegraph", "--lines", record_shop()});
  for (const char* query : {"java.util.*", "java/util", " hashmap ", "HashMap::put", "java*put:9"})
    EXPECT_EQ(matched(query), "Matched 50 samples, 50.00% of all") << query;
  EXPECT_EQ(matched("Cart.add:47"), "Matched 30 samples, 30.00% of all");
  EXPECT_EQ(matched("Cart.add:4"), "Matched 30 samples, 30.00% of all") << "not line 47 too";
  EXPECT_EQ(matched("/Mail|put$/"), "Matched 60 samples, 60.00% of all");
  for (const char* query : {"mail | put", "mail|put|", R"("shop.Mail.send"|"java.util.HashMap.put")"}) {
    EXPECT_EQ(matched(query), "Matched 60 samples, 60.00% of all") << query;
    EXPECT_EQ(browser.text_of(".flame-count"), "(2 names)");
  }
  EXPECT_EQ(matched("absent"), "Nothing matches");
  EXPECT_EQ(matched("|"), "Nothing matches");
  EXPECT_EQ(matched("/(/"), "Not a regular expression");
  EXPECT_EQ(matched("mail"), "Matched 30 samples, 30.00% of all");
  browser.press("Enter");
  EXPECT_EQ(browser.text_of(".flame-hint"), "Zoomed to shop.Mail.send:2.") << "the keys work after Esc";
  EXPECT_EQ(matched("cart"), "Nothing matches in the zoomed frame; elsewhere 60 samples, 60.00% of all");
  EXPECT_EQ(matched("put"),
            "Matched 20 samples, 66.67% of the zoomed frame; in total 50 samples, 50.00% of all");
  browser.press("Escape");
  EXPECT_EQ(browser.property_of(".search", "value"), "put");

  // Stacks that are all too narrow to draw, under a frame with more callees than the page's code remembers.
  Stacks narrow;
  for (int i = 0; i < 1800; ++i)
    narrow.push_back({1,
                      {fmt::format("a.{}{}.run", i % 36 == 0 ? "Rare" : "Usual", i % 7),
                       fmt::format("a.Task{}.call", i % 900), "a.Main.run"}});
  open({"flamegraph", record("b.jfr", 10, narrow)});
  EXPECT_EQ(matched("Rare"), "Matched 50 samples, 2.78% of all");
  EXPECT_EQ(matched("Task36."), "Matched 2 samples, 0.11% of all");

  // Of the 900 tasks in one block, the 100 from Task100 to Task199 match, and so 11% of it is marked.
  matched("/Task1\\d\\d/");
  EXPECT_EQ(colour_of_frame(2, 0.01), colour_of_frame(2, 0.10));
  EXPECT_NE(colour_of_frame(2, 0.10), colour_of_frame(2, 0.12));

  browser.type("/Task36.|Task72.");
  browser.press("Enter");
  EXPECT_EQ(browser.text_of(".flame-count"), "Frame 1 of 2");
  const std::string first = browser.tooltip();
  browser.type("n");
  EXPECT_EQ(browser.text_of(".flame-count"), "Frame 2 of 2");
  EXPECT_THAT((std::array{first, browser.tooltip()}),
              ::testing::UnorderedElementsAre(StartsWith("a.Task36.call\nTotal: 2 samples"),
                                              StartsWith("a.Task72.call\nTotal: 2 samples")));
  EXPECT_THAT(tooltip_at(frame_at(2, 0.5)), StartsWith("a.Task")) << "it is zoomed to until it can be read";
}

TEST_F(FlamePage, ADiffColoursOnlyRealChanges) {
  // The later run is twice as long and has one frame more near the root.
  const std::string before = record("a.jfr", 10,
                                    {{50, {"a.Gone.run", "a.Main.run", "java.lang.Thread.run"}},
                                     {46, {"a.Same.run", "a.Main.run", "java.lang.Thread.run"}}});
  const std::string after =
      record("b.jfr", 20,
             {{100, {"a.New.run", "a.Main.run", "java.lang.Thread.runWith", "java.lang.Thread.run"}},
              {100, {"a.Same.run", "a.Main.run", "java.lang.Thread.runWith", "java.lang.Thread.run"}}});
  Browser& browser = open({"diff", before, after});
  EXPECT_THAT(tooltip_at(frame_at(4, 0.75)),
              StartsWith("a.Same.run()\nBefore: 46 samples (47.92%), 4.6 samples a second\n"
                         "After: 100 samples (50.00%), 5 samples a second\nThe same, or within noise"));
  const std::array<int, 3> grew = colour_of_frame(4, 0.25);
  EXPECT_GT(grew[0], grew[2] + 100) << "red";
  for (int row = 1; row <= 4; ++row) EXPECT_EQ(colour_of_frame(row, 0.75), colour_of_frame(0, 0.75)) << row;

  EXPECT_EQ(method_row(1), "a.Gone.run()\t5\t0\t-5\t52.08%\t0.00%\t-52.08%\tless");
  EXPECT_EQ(method_row(2), "a.New.run()\t0\t5\t+5\t0.00%\t50.00%\t+50.00%\tmore");
  EXPECT_THAT(method_row(3), EndsWith("noise"));
  const auto swatch_in = [&](const char* parent, int number) {
    return browser.property_of(parent + (":nth-child(" + std::to_string(number) + ") .swatch"),
                               "style.background");
  };
  // The legend has more, noise and less.
  for (const auto& [row, entry] : {std::pair(1, 3), {2, 1}, {3, 2}})
    EXPECT_EQ(swatch_in(".methods tbody tr", row), swatch_in(".flame .legend > span", entry)) << row;

  browser.tab_to(".widths");
  browser.press("ArrowDown");
  EXPECT_THAT(tooltip_at(frame_at(3, 0.25)), StartsWith("a.Gone.run()"));
  const std::array<int, 3> shrank = colour_of_frame(3, 0.25);
  EXPECT_GT(shrank[2], shrank[0] + 100) << "blue";
  browser.click(".methods tbody tr:nth-child(2)");
  EXPECT_EQ(browser.property_of(".widths", "selectedOptions[0].text"), "Widths: after")
      << "a.New is only there";

  // The same work, sampled at two periods.
  open({"diff", testdata("cases/cpu-time-8.jfr.zst"), testdata("cases/cpu-time-2.jfr.zst")});
  EXPECT_THAT(tooltip_at(frame_at(0, 0.5)), EndsWith("The same, or within noise"));
}

TEST_F(FlamePage, ADiffSeesThroughAnotherJdkButNotThroughThreadsOrNewCode) {
  // The same work. In the later JDK five callers have moved by 100 lines, and hashCode() has a callee.
  const auto stack_of = [](RecordingBuilder::Stack stack, int moved_by) {
    for (int depth = 0; depth < 5; ++depth)
      stack.push_back(fmt::format("java.util.Pool.run{}:{}", depth, 10 + moved_by));
    return stack;
  };
  const std::string before = record("a.jfr", 10,
                                    {{50, stack_of({"java.lang.String.hashCode:7", "a.Main.run:1"}, 0)},
                                     {50, stack_of({"a.Main.run:2"}, 0)}});
  const std::string after = record(
      "b.jfr", 10,
      {{50, stack_of({"java.util.Arrays.vectorHash:3", "java.lang.String.hashCode:9", "a.Main.run:1"}, 100)},
       {50, stack_of({"a.Main.run:2"}, 100)}});
  Browser& browser = open({"diff", "--lines", before, after});
  EXPECT_THAT(browser.text_of(".notes"), HasSubstr("the lines of 6 methods have moved"));
  browser.type("f");
  for (int row = 1; row <= 8; ++row) EXPECT_EQ(colour_of_frame(row, 0.25), colour_of_frame(0, 0.25)) << row;
  EXPECT_THAT(tooltip_at(frame_at(1, 0.25)), StartsWith("java.util.Pool.run4()\nBefore: 100 samples"));
  EXPECT_THAT(tooltip_at(frame_at(6, 0.25)), StartsWith("a.Main.run():1\nBefore: 50 samples"));
  EXPECT_THAT(tooltip_at(frame_at(8, 0.25)),
              HasSubstr("Only after, within java.lang.String.hashCode(), which is the same"));

  // A new line is a change, and so is a new method that calls what an old one called.
  open({"diff", "--lines",
        record("c.jfr", 10,
               {{50, {"a.Main.run:1"}}, {50, {"java.util.Map.put", "a.Old.run", "a.Main.run:1"}}}),
        record("d.jfr", 10,
               {{50, {"a.Main.run:1"}},
                {50, {"java.util.Map.put", "a.New.run", "a.Main.run:1"}},
                {100, {"a.Main.run:2"}}})});
  EXPECT_THAT(tooltip_at(frame_at(1, 0.75)),
              AllOf(StartsWith("a.Main.run():2\nBefore: 0 "), EndsWith("More")));
  EXPECT_THAT(tooltip_at(frame_at(2, 0.1)), AllOf(StartsWith("a.New.run()\nBefore: 0 "), EndsWith("More")));
  browser.click(frame_at(1, 0.1));
  EXPECT_EQ(browser.property_of(".methods tbody", "rows.length"), "2") << "put and line 1, but not line 2";

  RecordingBuilder renamed;
  for (int i = 0; i < 100; ++i) renamed.sample(i, "new", {"a.Main.run:1"});
  open({"diff", "--by-thread", folder_ / "c.jfr",
        renamed.next_chunk(10 * kNanosPerSecond).write(folder_ / "e.jfr")});
  EXPECT_THAT(tooltip_at(frame_at(1, 0.5)), AllOf(StartsWith("[new]\nBefore: 0 "), EndsWith("More")));
}

TEST_F(FlamePage, ADiffColoursNothingThatOnlyOneSideRecorded) {
  open({"diff", "--profile", "alloc", record("a.jfr", 10, {{50, {"a.Main.run"}}}), testdata("shop.jfr")});
  EXPECT_THAT(tooltip_at(frame_at(0, 0.5)), EndsWith("No verdict: the sides recorded different things"));
  EXPECT_THAT(method_row(1), EndsWith("no verdict"));
}

TEST_F(FlamePage, ADiffBeginsWithWhatChangedInAnyProfile) {
  Browser& browser = open({"diff", testdata("incidents/Shop-orders-nplus1.jfr.zst"),
                           testdata("incidents/Shop-orders-healthy.jfr.zst")});
  EXPECT_THAT(browser.text_of(".change-summary summary"), HasSubstr("Findings gone: chatty-io."));
  EXPECT_THAT(browser.text_of(".change-tables > :last-child tbody tr"), HasSubstr("loadLines"));
  EXPECT_EQ(browser.text_of(".change-tables > :last-child .shrank"), "less");
  const auto height_of_graph = [&] {
    return std::stoi(browser.property_of(".flame-scroller", "clientHeight"));
  };
  const int below_summary = height_of_graph();
  browser.click(".change-summary summary");
  EXPECT_GT(height_of_graph(), below_summary);
}

TEST_F(FlamePage, ADiffOfSidesThatRecordedDifferentThingsHasNoColours) {
  const auto record_locks = [&](const std::string& threshold, int in_book) {
    RecordingBuilder builder;
    for (int i = 0; i < 100; ++i) {
      builder.event("jdk.JavaMonitorEnter", {.at = i * 20 * kNanosPerMilli,
                                             .duration = 15 * kNanosPerMilli,
                                             .thread = "main",
                                             .stack = {i < in_book ? "a.A.book" : "a.A.pay"}});
    }
    for (const auto& [name, value] :
         {std::pair("enabled", "true"), std::pair("threshold", threshold.c_str())}) {
      builder.event(
          "jdk.ActiveSetting", {},
          {{"id", builder.writer().type_id("jdk.JavaMonitorEnter")}, {"name", name}, {"value", value}});
    }
    return builder.next_chunk(2 * kNanosPerSecond).write(folder_ / (threshold + ".jfr"));
  };
  Browser& browser =
      open({"diff", "--profile", "wait", record_locks("15 ms", 10), record_locks("10 ms", 90)});
  EXPECT_THAT(method_row(1), EndsWith("no verdict"));
  EXPECT_EQ(colour_of_frame(1, 0.5), colour_of_frame(0, 0.5));
  EXPECT_THAT(tooltip_at(frame_at(1, 0.5)), HasSubstr("No verdict"));
  browser.click(frame_at(1, 0.5));
  EXPECT_THAT(method_row(1), EndsWith("no verdict"));
}

TEST_F(FlamePage, HostileNamesStayTextAndWarningsAreShown) {
  const std::string attack = "</script><!--<script><img src=x onerror=alert(1)>{{data}}\"'&amp;";
  const std::string file = "<img src=x onerror=alert(2)>.jfr";
  RecordingBuilder builder;
  Writer& writer = builder.writer();
  writer.add_sample(RecordingBuilder::time_at(0), writer.add_thread(attack, 1),
                    writer.add_stack_trace({{"Evil", attack}}));
  const std::string recording =
      write_file(folder_ / file, builder.next_chunk(kNanosPerSecond).bytes() + "not a chunk");
  const auto expect_warning_and_no_markup = [&] {
    EXPECT_THAT(browser_->text_of(".notes .warns"), HasSubstr("offset"));
    EXPECT_THAT(browser_->text_of(".notes"), HasSubstr("the threads <*"));
    EXPECT_EQ(browser_->evaluate("getComputedStyle(document.querySelector('.notes li'), '::first-letter')"
                                 ".textTransform"),
              "none")
        << "a note may begin with a file's name";
    EXPECT_EQ(read_file(page_).find(folder_.path()), std::string::npos);
    EXPECT_EQ(browser_->evaluate("document.querySelectorAll('img').length"), "0");
    EXPECT_EQ(browser_->evaluate("document.scripts.length"), "2");
  };

  Browser& browser = open({"flamegraph", "--by-thread", "--threads", "<*", recording}, 3);
  EXPECT_EQ(browser.evaluate("document.title"), "CPU: " + file);
  EXPECT_THAT(tooltip_at(frame_at(1, 0.5)), StartsWith('[' + attack + "]\n"));
  EXPECT_THAT(tooltip_at(frame_at(2, 0.5)), StartsWith("Evil." + attack + '\n'));
  browser.click(frame_at(2, 0.5));
  EXPECT_THAT(browser.text_of(".flame-hint"), HasSubstr(attack));
  expect_warning_and_no_markup();

  open({"diff", "--threads", "<*", recording, recording}, 3);
  expect_warning_and_no_markup();

  open({"report", "--threads", "<*", recording}, 3);
  EXPECT_EQ(browser.text_of(".answer code"), "Evil." + attack);
  EXPECT_EQ(browser.property_of(".lanes .name", "textContent"), attack);
  expect_warning_and_no_markup();
}

}  // namespace
}  // namespace jfr

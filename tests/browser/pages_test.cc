#include <gmock/gmock.h>

#include <array>

#include "libformat/base/text/units.h"
#include "tests/browser/browser.h"
#include "tests/support/files.h"
#include "tests/support/recording_builder.h"

namespace jfr {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;

// Starting Chromium takes most of the time, so each test covers much.
class Pages : public ::testing::Test {
 protected:
  void SetUp() override {
    JFR_REQUIRE_CHROMIUM();
    browser_.emplace();
  }
  void TearDown() override {
    if (browser_) {
      EXPECT_THAT(browser_->problems(), IsEmpty());
    }
  }

  Browser& open(std::vector<std::string> arguments, bool dark = false) {
    const std::string page = folder_ / (std::to_string(++page_count_) + ".html");
    arguments.insert(arguments.end(), {"--output", page});
    jfr_output(arguments);
    browser_->open(page, dark);
    return *browser_;
  }

  // A recording of `seconds` with that many samples of each stack.
  std::string record(const std::string& name, int seconds,
                     const std::vector<std::pair<int, RecordingBuilder::Stack>>& stacks,
                     const std::string& thread = "main") {
    RecordingBuilder builder;
    for (const auto& [count, stack] : stacks) {
      for (int i = 0; i < count; ++i) builder.sample(i, thread, stack);
    }
    return builder.next_chunk(seconds * kNanosPerSecond).write(folder_ / name);
  }

  Browser::Point frame_at(int row, double across) {
    return browser_->point_in("canvas", across, 20 * row + 10);
  }

  std::string tooltip_at(int row, double across) {
    browser_->move_to(frame_at(row, across));
    return browser_->evaluate("document.querySelector('.tooltip:not([hidden])')?.innerText ?? ''");
  }

  // Red, green and blue at the top of a frame, where no label is.
  std::array<int, 3> colour_at(int row, double across) {
    std::array<int, 3> colour{};
    for (size_t channel = 0; channel < colour.size(); ++channel) {
      colour[channel] = std::stoi(
          browser_->evaluate("(c => createImageBitmap(c).then(image => {"
                             "  const copy = new OffscreenCanvas(c.width, c.height).getContext('2d');"
                             "  copy.drawImage(image, 0, 0);"
                             "  return copy.getImageData(c.width * " +
                             std::to_string(across) + ", " + std::to_string(20 * row + 1) + ", 1, 1).data[" +
                             std::to_string(channel) +
                             "];"
                             "}))(document.querySelector('canvas'))"));
    }
    return colour;
  }

  TemporaryFolder folder_;
  int page_count_ = 0;
  std::optional<Browser> browser_;
};

TEST_F(Pages, AFlameGraphZoomsSearchesAndReverses) {
  // Under Main.run, from the left: Cart.add 60%, of which half in HashMap.put, and Mail.send 30%.
  const std::string recording = record("a.jfr", 10,
                                       {{30, {"java.util.HashMap.put", "shop.Cart.add", "shop.Main.run"}},
                                        {30, {"shop.Cart.add", "shop.Main.run"}},
                                        {20, {"java.util.HashMap.put", "shop.Mail.send", "shop.Main.run"}},
                                        {10, {"shop.Mail.send", "shop.Mail.send", "shop.Main.run"}},
                                        {10, {"shop.Main.run"}}});
  Browser& browser = open({"flamegraph", recording});
  EXPECT_EQ(browser.text_of("h1"), "CPU: a.jfr");
  EXPECT_EQ(tooltip_at(2, 0.55),
            "shop.Cart.add\nTotal: 60 samples (60.00%)\nSelf: 30 samples (30.00%)\nApplication");
  EXPECT_EQ(tooltip_at(2, 0.95), "");
  EXPECT_NE(colour_at(2, 0.1), colour_at(3, 0.1)) << "the application and the JDK";
  EXPECT_EQ(colour_at(2, 0.1), colour_at(2, 0.7));

  browser.click(frame_at(2, 0.7));
  EXPECT_THAT(browser.text_of(".flame-hint"), StartsWith("Zoomed to shop.Mail.send."));
  EXPECT_THAT(tooltip_at(3, 0.6), StartsWith("java.util.HashMap.put\nTotal: 20 samples"));
  browser.press_escape();
  EXPECT_THAT(tooltip_at(2, 0.1), StartsWith("shop.Cart.add"));

  browser.type("/mail");
  EXPECT_EQ(browser.text_of(".flame-matched"), "Matched 30.00% (30 samples)") << "recursion counts once";
  EXPECT_NE(colour_at(2, 0.1), colour_at(2, 0.7));
  browser.press_escape();
  browser.type("//Cart|put$/");
  EXPECT_EQ(browser.text_of(".flame-matched"), "Matched 80.00% (80 samples)");
  browser.type("(/");
  EXPECT_EQ(browser.text_of(".flame-matched"), "Not a regular expression");
  browser.press_escape();

  browser.click(".reverse");
  EXPECT_THAT(tooltip_at(1, 0.45), StartsWith("java.util.HashMap.put\nTotal: 50 samples"));
  EXPECT_THAT(tooltip_at(2, 0.45), StartsWith("shop.Mail.send\nTotal: 20 samples"));
  browser.type("r");
  EXPECT_THAT(tooltip_at(1, 0.45), StartsWith("shop.Main.run"));

  const std::array<int, 3> light = colour_at(1, 0.5);
  browser.click(".theme");
  const std::array<int, 3> dark = colour_at(1, 0.5);
  EXPECT_LT(dark[1], light[1]);
  open({"flamegraph", "--reverse", recording}, true);
  EXPECT_THAT(tooltip_at(1, 0.6), StartsWith("shop.Cart.add"));
  EXPECT_EQ(colour_at(1, 0.6), dark) << "it follows the system's theme";
}

TEST_F(Pages, ADifferentialGraphShowsWhatGrewAndWhatIsGone) {
  const std::string before = record("a.jfr", 10, {{50, {"a.Gone.run"}}, {50, {"a.Same.run"}}});
  const std::string after = record("b.jfr", 20, {{100, {"a.New.run"}}, {100, {"a.Same.run"}}});
  Browser& browser = open({"diff", before, after});
  EXPECT_EQ(tooltip_at(1, 0.75),
            "a.Same.run()\nBefore: 50 samples (50.00%), 5 samples a second\n"
            "After: 100 samples (50.00%), 5 samples a second");
  const std::array<int, 3> grew = colour_at(1, 0.25);
  EXPECT_GT(grew[0], grew[2] + 100) << "red";
  EXPECT_EQ(colour_at(1, 0.75), colour_at(0, 0.75));

  browser.evaluate("document.querySelector('.widths').focus()");
  browser.type("Widths: b");
  EXPECT_THAT(tooltip_at(1, 0.25), StartsWith("a.Gone.run()"));
  const std::array<int, 3> shrank = colour_at(1, 0.25);
  EXPECT_GT(shrank[2], shrank[0] + 100) << "blue";
}

TEST_F(Pages, TheReportHasAnswersChartsAndGraphs) {
  Browser& browser = open({"report", testdata("shop-leak.jfr")});
  for (const char* planted : {"isEmbargoed", "renderInvoice", "book", "invoiceArchive", "parseAmount"}) {
    EXPECT_THAT(browser.text_of(".answers"), HasSubstr(planted));
  }
  EXPECT_EQ(browser.evaluate("document.querySelectorAll('.chart .series').length"), "4");
  browser.move_to(browser.point_in(".chart:nth-child(2) svg", 0.9, 50));
  EXPECT_THAT(browser.text_of(".tooltip:not([hidden])"), ::testing::ContainsRegex("In use: [0-9.]+ MB"));

  EXPECT_EQ(browser.text_of(".tabs"), "Flame graphs\nCPU\nAllocation\nWaits\nExceptions");
  browser.click(".tab:last-child");
  browser.type("/parseAmount");
  EXPECT_THAT(browser.text_of(".flame-matched"), StartsWith("Matched 9"));
  EXPECT_THAT(tooltip_at(0, 0.5), ::testing::ContainsRegex("^all\nTotal: [0-9]+ exceptions"));
}

TEST_F(Pages, HostileNamesStayText) {
  const std::string attack = "</script><!--<script><img src=x onerror=alert(1)>{{data}}\"'&amp;";
  const std::string file = "<img src=x onerror=alert(2)>.jfr";
  RecordingBuilder builder;
  Writer& writer = builder.writer();
  writer.add_sample(RecordingBuilder::time_at(0), writer.add_thread(attack, 1),
                    writer.add_stack_trace({{"Evil", attack}}));
  const std::string recording = builder.next_chunk(kNanosPerSecond).write(folder_ / file);
  const auto expect_no_markup = [&] {
    EXPECT_EQ(browser_->evaluate("document.querySelectorAll('img').length"), "0");
    EXPECT_EQ(browser_->evaluate("document.scripts.length"), "2");
  };

  Browser& browser = open({"flamegraph", "--by-thread", recording});
  EXPECT_EQ(browser.evaluate("document.title"), "CPU: " + file);
  EXPECT_THAT(tooltip_at(1, 0.5), StartsWith('[' + attack + "]\n"));
  EXPECT_THAT(tooltip_at(2, 0.5), StartsWith("Evil." + attack + '\n'));
  browser.click(frame_at(2, 0.5));
  EXPECT_THAT(browser.text_of(".flame-hint"), HasSubstr(attack));
  expect_no_markup();

  open({"report", recording});
  EXPECT_EQ(browser.text_of(".findings code"), "Evil." + attack);
  EXPECT_THAT(browser.text_of("body"), Not(HasSubstr(folder_.path())));
  expect_no_markup();
}

}  // namespace
}  // namespace jfr

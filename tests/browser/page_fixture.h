#pragma once

#include <gmock/gmock.h>

#include <array>

#include "tests/browser/browser.h"
#include "tests/support/files.h"
#include "tests/support/process.h"

namespace jfr {
inline namespace test {

// Starting a browser takes most of the time, so each test covers much.
class PageTest : public ::testing::Test {
 protected:
  void SetUp() override {
    browser_ = start_chromium();
    if (!browser_) GTEST_SKIP() << "needs chromium on PATH or in JFR_TEST_CHROMIUM";
    browser_->resize(1400, 1000);
  }
  void TearDown() override {
    if (browser_) {
      EXPECT_THAT(browser_->problems(), ::testing::IsEmpty());
    }
  }

  // Opens the page that jfr writes with these arguments.
  Browser& open(std::vector<std::string> arguments, int status = 0) {
    page_ = folder_ / (std::to_string(++page_count_) + ".html");
    arguments.insert(arguments.end(), {"--output", page_});
    const Outcome outcome = run_jfr(arguments);
    if (outcome.status != status) throw std::runtime_error(::testing::PrintToString(outcome));
    browser_->open(page_);
    return *browser_;
  }

  std::string tooltip_at(Browser::Point point) {
    browser_->move_to(point);
    return browser_->tooltip();
  }

  Browser::Point frame_at(int row, double across) {
    return browser_->point_in(".flame canvas", across, 20 * row + 10);
  }

  // Red, green and blue at the top of a frame, where no label is.
  std::array<int, 3> colour_of_frame(int row, double across) {
    return colour_in(".flame canvas", across, 20 * row + 1);
  }

  std::array<int, 3> colour_in(const std::string& canvas, double across, int down) {
    const int colour = std::stoi(
        browser_->evaluate("(canvas => {"
                           "  const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');"
                           "  copy.drawImage(canvas, 0, 0);"
                           "  const [r, g, b] = copy.getImageData(canvas.width * " +
                           std::to_string(across) + ", " + std::to_string(down) +
                           ", 1, 1).data;"
                           "  return r << 16 | g << 8 | b;"
                           "})(document.querySelector('" +
                           canvas + "'))"));
    return {colour >> 16, colour >> 8 & 0xFF, colour & 0xFF};
  }

  // Of the table of methods, with tabs between its cells.
  std::string method_row(int number) {
    return browser_->text_of(".methods tbody tr:nth-child(" + std::to_string(number) + ")");
  }

  TemporaryFolder folder_;
  std::string page_;
  int page_count_ = 0;
  std::unique_ptr<Browser> browser_;
};

}  // namespace test
}  // namespace jfr

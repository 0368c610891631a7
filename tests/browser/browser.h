// Headless Chromium, driven through its DevTools pipe with a real mouse and keyboard.
#pragma once

#include <gtest/gtest.h>

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "tests/support/process.h"

namespace jfr {
inline namespace test {

// JFR_TEST_CHROMIUM, or else the one on PATH. Empty if there is none.
std::string find_chromium();

#define JFR_REQUIRE_CHROMIUM() \
  if (find_chromium().empty()) GTEST_SKIP() << "needs chromium on PATH or in JFR_TEST_CHROMIUM"

class Browser {
 public:
  struct Point {
    double x;
    double y;
  };

  Browser();
  ~Browser();

  // Opens a local file in a window of 1200 by 800, and waits until it is drawn.
  void open(const std::string& path, bool dark = false);

  // The value of a JavaScript expression, as text.
  std::string evaluate(const std::string& expression);
  // That of the first element that the CSS selector finds.
  std::string text_of(const std::string& selector);
  // Scrolls to the element. The point is `across` of its width from its left, and `down` pixels from its top.
  Point point_in(const std::string& selector, double across, double down);

  void move_to(Point point);
  void click(Point point);
  void click(const std::string& selector);
  void type(const std::string& text);
  void press_escape();

  // Exceptions, console messages, dialogs and requests for anything but the page.
  const std::vector<std::string>& problems() const { return problems_; }

 private:
  nlohmann::json call(const std::string& method, const nlohmann::json& parameters);
  nlohmann::json receive();
  void wait_for_drawing();

  TemporaryFolder home_;
  ChildProcess chromium_;
  int last_id_ = 0;
  std::string session_;
  std::string url_;
  bool has_loaded_ = false;
  std::vector<std::string> problems_;
};

}  // namespace test
}  // namespace jfr

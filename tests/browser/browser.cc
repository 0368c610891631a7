#include "tests/browser/browser.h"

#include <unistd.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "libformat/base/text/strings.h"

namespace jfr {
inline namespace test {
namespace {

using nlohmann::json;

std::vector<std::string> chromium_command(const TemporaryFolder& home) {
  // Chromium reads descriptor 3 and writes to 4, and ends each message with a zero byte.
  std::vector<std::string> command{"sh",
                                   "-c",
                                   R"("$@" 3<&0 4>&1 >&2 | stdbuf -oL tr '\0' '\n')",
                                   "sh",
                                   find_chromium(),
                                   "--remote-debugging-pipe",
                                   "--headless",
                                   "--disable-gpu",
                                   "--disable-dev-shm-usage",
                                   "--disable-quic",
                                   "--no-first-run",
                                   "--disable-background-networking",
                                   "--disable-component-update",
                                   "--disable-sync",
                                   "--host-resolver-rules=MAP * ~NOTFOUND",
                                   "--user-data-dir=" + home.path()};
  if (geteuid() == 0) command.emplace_back("--no-sandbox");  // It refuses to start as root otherwise.
  return command;
}

std::string element_expression(const std::string& selector) {
  return "document.querySelector(" + json(selector).dump() + ")";
}

}  // namespace

std::string find_chromium() {
  if (const char* chosen = std::getenv("JFR_TEST_CHROMIUM")) return chosen;
  const char* path = std::getenv("PATH");
  for (const std::string& folder : split_list(path == nullptr ? "" : path, ':')) {
    if (access((folder + "/chromium").c_str(), X_OK) == 0) return folder + "/chromium";
  }
  return "";
}

Browser::Browser() : chromium_(chromium_command(home_), {.env = {"HOME=" + home_.path()}}) {
  const json target = call("Target.createTarget", {{"url", "about:blank"}});
  session_ =
      call("Target.attachToTarget", {{"targetId", target["targetId"]}, {"flatten", true}})["sessionId"];
  for (const char* domain : {"Page", "Runtime", "Log", "Network"})
    call(domain + std::string(".enable"), json::object());
  call("Emulation.setDeviceMetricsOverride",
       {{"width", 1200}, {"height", 800}, {"deviceScaleFactor", 1}, {"mobile", false}});
}

// It ends when its pipe is closed.
Browser::~Browser() { chromium_.wait(); }

json Browser::receive() {
  const std::optional<std::string> line = chromium_.read_line();
  if (!line) throw std::runtime_error("Chromium ended: " + chromium_.read_error_line().value_or(""));
  json message = json::parse(*line);
  const std::string event = message.value("method", "");
  if (event == "Page.loadEventFired") has_loaded_ = true;
  if (event == "Runtime.exceptionThrown" || event == "Runtime.consoleAPICalled" ||
      event == "Log.entryAdded" || event == "Page.javascriptDialogOpening" ||
      (event == "Network.requestWillBeSent" && message["params"]["request"]["url"] != url_ &&
       !message["params"]["request"]["url"].get<std::string>().starts_with("data:"))) {
    problems_.push_back(*line);
  }
  return message;
}

json Browser::call(const std::string& method, const json& parameters) {
  json request{{"id", ++last_id_}, {"method", method}, {"params", parameters}};
  if (!session_.empty()) request["sessionId"] = session_;
  chromium_.write(request.dump() + '\0');
  json reply;
  while (!reply.contains("id")) reply = receive();
  if (reply.contains("error") || reply["result"].contains("exceptionDetails")) {
    throw std::runtime_error(request.dump() + " failed: " + reply.dump());
  }
  return reply["result"];
}

void Browser::open(const std::string& path, bool dark) {
  const json scheme{{"name", "prefers-color-scheme"}, {"value", dark ? "dark" : "light"}};
  call("Emulation.setEmulatedMedia", {{"features", json::array({scheme})}});
  url_ = "file://" + path;
  has_loaded_ = false;
  call("Page.navigate", {{"url", url_}});
  while (!has_loaded_) receive();
  wait_for_drawing();
}

void Browser::wait_for_drawing() {
  evaluate(
      "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done))))");
}

std::string Browser::evaluate(const std::string& expression) {
  const json value =
      call("Runtime.evaluate",
           {{"expression", expression}, {"returnByValue", true}, {"awaitPromise", true}})["result"]["value"];
  return value.is_string() ? value.get<std::string>() : value.dump();
}

std::string Browser::text_of(const std::string& selector) {
  return evaluate(element_expression(selector) + ".innerText");
}

Browser::Point Browser::point_in(const std::string& selector, double across, double down) {
  const std::string element = element_expression(selector);
  evaluate(element + ".scrollIntoView({block: 'nearest'})");
  const json box = json::parse(evaluate(element + ".getBoundingClientRect().toJSON()"));
  return {box["left"].get<double>() + across * box["width"].get<double>(), box["top"].get<double>() + down};
}

void Browser::move_to(Point point) {
  call("Input.dispatchMouseEvent", {{"type", "mouseMoved"}, {"x", point.x}, {"y", point.y}});
}

void Browser::click(Point point) {
  move_to(point);
  for (const char* type : {"mousePressed", "mouseReleased"}) {
    call("Input.dispatchMouseEvent",
         {{"type", type}, {"x", point.x}, {"y", point.y}, {"button", "left"}, {"clickCount", 1}});
  }
  wait_for_drawing();
}

void Browser::click(const std::string& selector) { click(point_in(selector, 0.5, 10)); }

void Browser::type(const std::string& text) {
  for (const char c : text) {
    const std::string key(1, c);
    call("Input.dispatchKeyEvent", {{"type", "keyDown"}, {"key", key}, {"text", key}});
    call("Input.dispatchKeyEvent", {{"type", "keyUp"}, {"key", key}});
  }
}

void Browser::press_escape() {
  for (const char* type : {"keyDown", "keyUp"}) {
    call("Input.dispatchKeyEvent", {{"type", type}, {"key", "Escape"}, {"windowsVirtualKeyCode", 27}});
  }
}

}  // namespace test
}  // namespace jfr

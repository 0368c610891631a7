#include "views/report/report_text.h"

#include <fmt/core.h>

#include <utility>

#include "libformat/base/text/strings.h"
#include "libformat/base/text/unicode.h"
#include "libformat/model/stable_names.h"
#include "views/text/wrapping.h"

namespace jfr {
namespace {

// At most `width` characters, with a space for each control character.
std::string fit_report_text(std::string_view text, size_t width) {
  const bool is_cut = utf16_length(text) > width;
  std::string fitted;
  for (size_t length = is_cut ? 3 : 0; !text.empty() && length < width; ++length) {
    const char32_t c = take_code_point(text);
    append_utf8(fitted, c < 0x20 || (c >= 0x7F && c < 0xA0) ? ' ' : c);
  }
  return is_cut ? fitted + "..." : fitted;
}

class ReportPrinter {
 public:
  ReportPrinter(const ReportScreen& screen, size_t suspects, bool spaced)
      : columns_(std::max<size_t>(screen.columns, 40)),
        has_colour_(screen.has_colour),
        suspects_(suspects),
        spaced_(spaced) {}

  void print(const Report& report, const std::string& operands) {
    for (const Answer& answer : report.answers) {
      for (const Suspect& suspect : shown_suspects(answer)) {
        code_width_ = std::max(code_width_, utf16_length(code_of(suspect)));
      }
    }
    heading(report.title, report.subtitle);
    print_wrapped(report.own_code, kFaint);
    for (const std::string& note : report.notes.all()) print_wrapped(note, kYellow);
    for (const Answer& answer : report.answers) {
      if (spaced_) line("");
      heading(answer.question, answer.summary);
      for (const Suspect& suspect : shown_suspects(answer)) print_suspect(suspect);
      for (const std::string& note : answer.notes) print_wrapped(note, kYellow);
      if (answer.command.empty()) continue;
      // Whole, so that it can be copied.
      const std::string command =
          fit_report_text(fmt::format("  $ {} {}", answer.command, operands), SIZE_MAX);
      rows_ += (utf16_length(command) - 1) / columns_;
      line(styled(kFaint, command));
    }
  }

  const std::string& text() const { return text_; }
  size_t rows() const { return rows_; }

 private:
  static constexpr std::string_view kBold = "1";
  static constexpr std::string_view kFaint = "2";
  static constexpr std::string_view kYellow = "33";
  static constexpr std::string_view kCyan = "36";

  std::vector<Suspect> shown_suspects(const Answer& answer) const {
    constexpr double kLeastShare = 0.01;
    std::vector<Suspect> shown;
    size_t outer = 0;
    size_t inner = 0;
    for (const Suspect& suspect : answer.suspects) {
      const bool has_room = ++(suspect.is_under ? inner : outer) <= suspects_;
      if (has_room && (shown.empty() || suspect.share.value_or(1) >= kLeastShare)) shown.push_back(suspect);
    }
    return shown;
  }

  std::string code_of(const Suspect& suspect) const {
    const size_t widest = columns_ / 2;
    const std::string code =
        suspect.code.size() > widest * 2 / 3 ? without_package(suspect.code) : suspect.code;
    return fit_report_text((suspect.is_under ? "  " : "") + code, widest);
  }

  std::string styled(std::string_view style, const std::string& text) const {
    return has_colour_ ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : text;
  }

  void line(const std::string& text) {
    (text_ += text) += '\n';
    ++rows_;
  }

  void heading(const std::string& title, const std::string& remark) {
    const std::string start = fit_report_text(title, columns_ - 8);
    const std::string rest = fit_report_text(remark, columns_ - utf16_length(start) - 2);
    line(styled(kBold, start) + (rest.empty() ? "" : "  " + rest));
  }

  void print_suspect(const Suspect& suspect) {
    constexpr size_t kShareAndGaps = 10;
    const std::string code = code_of(suspect);
    const std::string padding(code_width_ - std::min(code_width_, utf16_length(code)), ' ');
    line(fmt::format(
        "  {:>4}  {}{}  {}", suspect.share ? fmt::format("{:.0f}%", 100 * *suspect.share) : "",
        styled(kCyan, code), padding,
        fit_report_text(suspect.detail, columns_ - std::min(code_width_, columns_ / 2) - kShareAndGaps)));
  }

  void print_wrapped(const std::string& text, std::string_view style) {
    for (const std::string& row : wrap_words(split_list(fit_report_text(text, SIZE_MAX), ' '), columns_ - 2))
      line(styled(style, "  " + row));
  }

  size_t columns_;
  bool has_colour_;
  size_t suspects_;
  bool spaced_;
  size_t code_width_ = 0;
  std::string text_;
  size_t rows_ = 0;
};

}  // namespace

std::string report_as_text(const Report& report, const std::string& operands, const ReportScreen& screen) {
  constexpr std::pair<size_t, bool> kDensities[] = {{3, true}, {3, false}, {2, false}, {1, false}};
  std::string text;
  for (const auto& [suspects, spaced] : kDensities) {
    ReportPrinter printer(screen, suspects, spaced);
    printer.print(report, operands);
    text = printer.text();
    if (printer.rows() < screen.rows) break;  // The prompt takes a row too.
  }
  return text;
}

}  // namespace jfr

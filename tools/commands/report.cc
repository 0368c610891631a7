#include "views/report/report.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "tools/commands/commands.h"
#include "tools/options/format_option.h"
#include "tools/options/input_options.h"
#include "tools/options/profile_options.h"
#include "tools/options/result_file.h"
#include "views/html/page.h"
#include "views/report/report_page.h"
#include "views/report/report_text.h"

namespace jfr {
namespace {

constexpr OutputFormat kReportFormats[] = {{"text", ".txt", "one screen"}, kPageFormat};

std::string quote_for_shell(const std::string& word) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./:+,@%=-";
  if (word.find_first_not_of(kPlain) == std::string::npos) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + '\'';
}

// What makes a suggested command look at the same events. A page is passed on, so it keeps the user's
// folders to itself.
std::string suggested_arguments(const CommandLine& line, const std::vector<std::string>& files,
                                bool is_page) {
  std::vector<std::string> words = words_that_select_events(line);
  if (files.size() > 1) {
    words.emplace_back("FILE...");
  } else if (!files.empty()) {
    const std::string& path = files[0];
    const std::string shown = is_page ? path.substr(path.rfind('/', path.size() - 2) + 1) : path;
    words.push_back(path == "-" ? "FILE" : shown.starts_with('-') ? "./" + shown : shown);
  }
  std::string text;
  for (const std::string& word : words) text += (text.empty() ? "" : " ") + quote_for_shell(word);
  return text;
}

ReportScreen report_screen_of(const Console& console) {
  ReportScreen screen{.has_colour = console.out_takes_colour()};
  winsize size{};
  if (console.out_is_terminal() && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0) {
    if (size.ws_col > 0) screen.columns = size.ws_col;
    if (size.ws_row > 0) screen.rows = size.ws_row;
  }
  return screen;
}

}  // namespace

ExitStatus run_report(CommandLine& line, Console& console) {
  line.usage("[OPTION...] FILE... [--output PAGE.html]");
  line.about(
      "Says where CPU time goes, which code allocates, what threads wait for, what holds on to memory "
      "and which exceptions are thrown. Each answer names your own code and a command that digs deeper.\n"
      "The report holds no environment variables, system properties or arguments.");
  std::optional<std::string> output;
  line.option("--output", "FILE", output, "Where to write it. A name that ends in .html gives the page.");
  FormatOption<OutputFormat> formats(line, kReportFormats);
  ReportRequest request;
  declare_samples_option(line, request.sample_type);
  OutputRule outputs(line);
  InputOptions options(line, InputOptions::kSelection | InputOptions::kPid);
  line.example("jfr report app.jfr", "Take a first look at a recording.");
  line.example("jfr report --own-code 'com.acme.*' app.jfr", "Say which code is yours.");
  line.example("jfr report app.jfr --output report.html", "Make a page for a colleague.");
  const std::vector<std::string> files = line.parse();
  const OutputFormat& format = formats.format(output);
  const bool is_page = format.name == kPageFormat.name;
  ResultFile result(output, format, is_page ? ResultFile::kPage : ResultFile::kText, outputs.reading(files),
                    console, is_page ? "" : ", or in .html for a page, without --format");
  const std::unique_ptr<Input> input = options.open(files, console);
  PageRedactor redactor;
  if (is_page) redactor.watch(*input);

  request.is_for_page = is_page;
  const Report report = make_report(*input, request);
  const std::string arguments = suggested_arguments(line, files, is_page);
  if (is_page) {
    write_report_page(report, arguments, redactor, input->tasks(), result.out());
  } else if (result.is_standard_output()) {
    console.raw_out().write(report_as_text(report, arguments, report_screen_of(console)));
  } else {
    result.out().write(report_as_text(report, arguments, {}));
  }
  result.commit();
  return finish_reading(*input);
}

}  // namespace jfr

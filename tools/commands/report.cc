#include "views/report/report.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "tools/cli/input_options.h"
#include "tools/cli/profile_options.h"
#include "tools/commands/commands.h"
#include "views/report/report_page.h"
#include "views/report/report_text.h"

namespace jfr {
namespace {

std::string quote_for_shell(const std::string& word) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./:+,@%=-";
  if (word.find_first_not_of(kPlain) == std::string::npos) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + '\'';
}

// A page is passed on, so it keeps the user's folders to itself.
std::string suggested_operands(const std::vector<std::string>& files, bool without_folders) {
  if (files.size() != 1 || files[0] == "-") return files.size() > 1 ? "FILE..." : "FILE";
  const std::string& path = files[0];
  return quote_for_shell(without_folders ? path.substr(path.rfind('/', path.size() - 2) + 1) : path);
}

// So that a suggested command looks at the same events. It keeps to its own frames.
std::string suggested_selection(const std::vector<std::string>& arguments) {
  std::string words;
  for (auto word = arguments.begin(); word != arguments.end() && *word != "--"; ++word) {
    const std::string name = word->substr(0, word->find('='));
    if (name != "--from" && name != "--to" && name != "--threads" && name != "--context") continue;
    words += quote_for_shell(*word) + ' ';
    if (name == *word && word + 1 != arguments.end()) words += quote_for_shell(*++word) + ' ';
  }
  return words;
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
      "Says where CPU time goes, which code allocates, what threads wait for, what holds on to memory and "
      "which "
      "exceptions are thrown. Each answer names your own code and a command that digs deeper.\n"
      "The report holds no environment variables, system properties or arguments.");
  std::optional<std::string> output;
  line.option("--output", "FILE", output, "Write a page, which adds flame graphs and charts over time.");
  InputOptions options(line, InputOptions::kSelection | InputOptions::kPid);
  line.example("jfr report app.jfr", "Take a first look at a recording.");
  line.example("jfr report --app --stack-filter 'org.springframework.*' app.jfr", "Look past a framework.");
  line.example("jfr report app.jfr --output report.html", "Make a page for a colleague.");
  const std::vector<std::string> files = line.parse();

  std::optional<ResultFile> page;
  if (output) page.emplace(output, files, ResultFile::kNotForTerminals, console);
  const std::unique_ptr<Input> input = options.open(files, console);
  const Report report = make_report(*input, page ? ReportStacks::kForFlameGraphs : ReportStacks::kNone);
  const std::string operands =
      suggested_selection(line.arguments()) + suggested_operands(files, page.has_value());
  if (page) {
    write_report_page(report, operands, input->tasks(), page->out());
    page->commit();
  } else {
    console.raw_out().write(report_as_text(report, operands, report_screen_of(console)));
  }
  return finish_reading(*input);
}

}  // namespace jfr

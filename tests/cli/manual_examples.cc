#include "tests/cli/manual_examples.h"

#include <algorithm>
#include <utility>

#include "libformat/base/text/strings.h"
#include "tests/support/text.h"

namespace jfr {
inline namespace test {
namespace {

// As much of a shell's grammar as examples use. No shell ever sees them, so nothing but jfr is run.
struct ShellLine {
  std::vector<std::vector<std::string>> commands{{}};
  std::string comment;
  bool is_unfinished = false;
};

ShellLine split_shell_line(std::string_view text) {
  ShellLine line;
  bool in_word = false;
  char closer = 0;
  const auto word = [&]() -> std::string& {
    if (!std::exchange(in_word, true)) line.commands.back().emplace_back();
    return line.commands.back().back();
  };
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (closer != 0) {
      if (c == closer)
        closer = 0;
      else
        word() += c;
    } else if (c == '\'' || c == '"' || (c == '(' && i > 0 && text[i - 1] == '$')) {
      word();
      closer = c == '(' ? ')' : c;
    } else if (c == '\\') {
      line.is_unfinished = ++i == text.size();
      if (!line.is_unfinished && text[i] != '\n') word() += text[i];
    } else if (c == '#' && !in_word) {
      line.comment = text.substr(i);
      break;
    } else if (c == ' ' || c == '\n' || c == '|' || c == '&' || c == ';') {
      in_word = false;
      if (c != ' ' && c != '\n') line.commands.emplace_back();
    } else {
      word() += c;
    }
  }
  line.is_unfinished |= closer != 0 || text.ends_with('|');
  return line;
}

void add_calls_of_jfr(const std::string& text, std::vector<ManualExample>& examples) {
  ShellLine line = split_shell_line(text);
  for (std::vector<std::string>& words : line.commands) {
    if (words.size() > 1 && words[0] == "./dev" && words[1] == "run") words[1] = "jfr";
    if (words.size() > 1 && words[0] == "mkdir")
      examples.push_back({.text = text, .new_folder = words.back()});
    const auto program = std::find(words.begin(), words.end(), "jfr");
    // A message of jfr's, such as "jfr summary: warning: ...", has a colon.
    if (words.end() - program < 2 || program[1].ends_with(':')) continue;
    const std::set<std::string> starters{"jfr", "./dev", "sudo", "ssh", "kubectl", "docker", "time", "if"};
    if (!starters.contains(words[0]) && words[0].find('=') == std::string::npos) continue;

    ManualExample& example = examples.emplace_back(ManualExample{.text = text});
    const auto redirection = std::find_if(program, words.end(), [](const std::string& word) {
      return word == "<" || word.starts_with('>') || word.starts_with("2>");
    });
    example.arguments.assign(program + 1, redirection);
    if (words.end() - redirection > 1 && *redirection == ">") example.stdout_path = redirection[1];
    if (const size_t at = line.comment.find("exit "); at != std::string::npos)
      example.stated_status = static_cast<int>(parse_integer(line.comment.substr(at + 5, 1)).value_or(0));
  }
}

// Commands may be continued over lines, and may be followed by their output.
std::vector<ManualExample> examples_in_code(const std::vector<std::string>& lines) {
  std::vector<ManualExample> examples;
  for (size_t i = 0; i < lines.size(); ++i) {
    std::string text(trim(lines[i]));
    if (text.starts_with("$ ")) text.erase(0, 2);
    const size_t before = examples.size();
    add_calls_of_jfr(text, examples);
    if (examples.size() == before) continue;
    while (split_shell_line(text).is_unfinished && i + 1 < lines.size()) text += '\n' + lines[++i];
    examples.resize(before);
    add_calls_of_jfr(text, examples);
    const std::string_view next = i + 1 < lines.size() ? trim(lines[i + 1]) : "";
    const std::vector<std::string> words = split_list(next, ' ');
    if (!examples.empty() && words.size() > 1 && words[0] == "jfr" && words[1].ends_with(':'))
      examples.back().stated_message = next;
  }
  return examples;
}

std::string without_roff_escapes(std::string_view roff) {
  constexpr std::pair<std::string_view, std::string_view> kEscapes[] = {
      {"\\-", "-"}, {"\\e", "\\"}, {"\\(aq", "'"}, {"\\(dq", "\""}, {"\\(ha", "^"}, {"\\(ti", "~"},
      {"\\&", ""},  {"\\fB", ""},  {"\\fI", ""},   {"\\fR", ""},    {"\\fP", ""},
  };
  std::string plain;
  while (!roff.empty()) {
    const auto* escape = std::find_if(std::begin(kEscapes), std::end(kEscapes),
                                      [&](const auto& entry) { return roff.starts_with(entry.first); });
    const bool is_escape = escape != std::end(kEscapes);
    plain += is_escape ? escape->second : roff.substr(0, 1);
    roff.remove_prefix(is_escape ? escape->first.size() : 1);
  }
  return plain;
}

void add_option_names(std::string_view text, std::set<std::string>& names) {
  for (size_t at = text.find("--"); at != std::string_view::npos; at = text.find("--")) {
    text.remove_prefix(at);
    const std::string_view name =
        text.substr(0, text.find_first_not_of("-abcdefghijklmnopqrstuvwxyz0123456789"));
    if (name.size() > 2) names.emplace(name);
    text.remove_prefix(name.size());
  }
}

// The lines under `heading`, up to the next empty one.
std::vector<std::string> help_section(std::string_view help, std::string_view heading) {
  const std::vector<std::string> lines = lines_of(help);
  const auto start = std::find(lines.begin(), lines.end(), heading);
  return {start, std::find(start, lines.end(), "")};
}

}  // namespace

std::vector<ManualExample> examples_in_help(std::string_view help) {
  std::vector<std::string> lines = help_section(help, "Examples:");
  std::erase_if(lines, [](const std::string& line) { return line.starts_with("   "); });
  return examples_in_code(lines);
}

std::vector<ManualExample> examples_in_man_page(std::string_view roff) {
  std::vector<std::string> code;
  bool in_code = false;
  bool in_synopsis = false;
  for (const std::string& line : lines_of(without_roff_escapes(roff))) {
    if (line.starts_with(".SH")) in_synopsis = line == ".SH SYNOPSIS";
    if (line == ".nf" || line == ".EX")
      in_code = true;
    else if (line == ".fi" || line == ".EE")
      in_code = false;
    else if (in_code && !in_synopsis)
      code.push_back(line.starts_with(".B ") ? line.substr(3) : line);
  }
  return examples_in_code(code);
}

std::vector<ManualExample> examples_in_markdown(std::string_view markdown) {
  std::vector<std::string> code;
  bool in_fence = false;
  bool is_shell = false;
  for (const std::string& line : lines_of(markdown)) {
    if (line.starts_with("```")) {
      in_fence = !in_fence;
      is_shell = line == "```" || line == "```sh" || line == "```bash" || line == "```console";
    } else if (in_fence ? is_shell : line.starts_with("    ")) {
      code.push_back(line);
    }
  }
  return examples_in_code(code);
}

std::set<std::string> options_in_help(std::string_view help) {
  std::set<std::string> names;
  for (const std::string& row : help_section(help, "Options:")) {
    if (row.starts_with("  --")) names.insert(split_list(row, ' ').front());
  }
  return names;
}

std::set<std::string> options_named_in_man_page(std::string_view roff) {
  std::set<std::string> names;
  add_option_names(without_roff_escapes(roff.substr(0, roff.find(".SH EXAMPLES"))), names);
  return names;
}

std::set<std::string> options_listed_in_man_page(std::string_view roff) {
  std::set<std::string> names;
  std::string section;
  bool is_tag = false;
  for (const std::string& line : lines_of(without_roff_escapes(roff))) {
    if (line.starts_with(".SH")) section = line;
    const bool is_listed = is_tag || section == ".SH SYNOPSIS";
    if (is_listed && section != ".SH EXAMPLES") add_option_names(line, names);
    is_tag = line.starts_with(".TP") || line == ".TQ" || (is_tag && line.ends_with("\\c"));
  }
  return names;
}

}  // namespace test
}  // namespace jfr

// The only file that includes CLI11, which is slow to compile. It has a folder, and so a unit, of its own.
#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "libformat/base/strings.h"
#include "tools/cli/command_line.h"

namespace jfr {
namespace {

// A lone dash is standard input, and a dash before a digit starts a number.
bool looks_like_option(const std::string& word) {
  return word.size() > 1 && word[0] == '-' && (word[1] < '0' || word[1] > '9');
}

// The JDK's commands name a format with a flag, and the newer ones with --format.
std::string other_spelling(const std::string& name, const std::vector<CommandLine::Option>& options) {
  for (const CommandLine::Option& option : options) {
    if (name == "--format" && option.name == "--json") return "; this command has --json";
    for (const std::string& choice : option.choices) {
      if (name == "--" + choice) return fmt::format("; this command has {} {}", option.name, choice);
    }
  }
  return "";
}

}  // namespace

std::vector<std::string> CommandLine::parse() {
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  std::vector<const CLI::Option*> declared;
  std::vector<std::string> names{"--help"};
  for (const Option& entry : options_) {
    declared.push_back(entry.value_name.empty() ? app.add_flag(entry.name)->disable_flag_override()
                                                : app.add_option(entry.name)->take_all());
    names.push_back(entry.name);
  }

  const auto options_end = std::find(arguments_.begin(), arguments_.end(), "--");
  std::vector<std::string> reversed(std::make_reverse_iterator(options_end), arguments_.rend());
  const bool wants_help = std::erase_if(reversed, [](const std::string& word) {
                            return word == "--help" || word == "-h" || word == "-?";
                          }) > 0;
  try {
    app.parse(reversed);
  } catch (const CLI::ParseError& error) {
    if (!wants_help) {
      const auto last = std::find(names.begin() + 1, names.end(), *(options_end - 1));
      throw UsageError(last == names.end() ? error.what() : fmt::format("missing value for {}", *last));
    }
  }

  std::vector<std::string> operands = app.remaining();
  for (const std::string& word : operands) {
    if (!looks_like_option(word) || wants_help) continue;
    const std::string name = word.substr(0, word.find('='));
    const std::string hint = other_spelling(name, options_);
    throw UsageError(
        fmt::format("unknown option {}{}", name, hint.empty() ? did_you_mean(name, names) : hint));
  }
  if (options_end != arguments_.end()) operands.insert(operands.end(), options_end + 1, arguments_.end());

  for (size_t i = 0; i < options_.size(); ++i) {
    for (const std::string& value : declared[i]->results()) options_[i].handler(value);
  }
  if (wants_help) throw HelpRequested(help_text());
  return operands;
}

}  // namespace jfr

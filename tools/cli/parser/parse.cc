// The only file that includes CLI11, which is slow to compile. It has a folder, and so a unit, of its own.
#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <span>

#include "libformat/base/text/ascii.h"
#include "libformat/base/text/strings.h"
#include "tools/cli/command_line.h"

namespace jfr {
namespace {

// A lone dash is standard input, and a dash before a digit starts a number.
bool looks_like_option(const std::string& word) {
  return word.size() > 1 && word[0] == '-' && !is_digit_char(word[1]);
}

std::string option_name_in(const std::string& word) { return word.substr(0, word.find('=')); }

// CLI11 would take the next option for a value that was forgotten, and write a file named "--lines".
void check_values(const CommandLine& line, std::span<const std::string> words) {
  for (size_t i = 0; i < words.size(); ++i) {
    const CommandLine::Option* option = line.find_option(option_name_in(words[i]));
    if (option == nullptr) continue;
    const bool has_value = words[i] != option->name;
    if (option->value_name.empty()) {
      if (has_value) throw UsageError(option->name + " takes no value");
    } else if (has_value ? words[i] == option->name + '='
                         : ++i == words.size() || line.find_option(option_name_in(words[i])) != nullptr) {
      throw UsageError("missing value for " + option->name);
    }
  }
}

std::string advice_on_unknown_option(const CommandLine& line, const std::string& name) {
  std::vector<std::string> names{"--help"};
  for (const CommandLine::Option& option : line.options()) {
    for (const std::string& choice : option.choices) {
      if (name == "--" + choice) return fmt::format("; this command has {} {}", option.name, choice);
    }
    if (name.size() == 2 && option.name.starts_with('-' + name))
      return fmt::format("; did you mean '{}'?", option.name);
    names.push_back(option.name);
  }
  std::string longer;  // As --include-events is for --events.
  for (const std::string& known : names) {
    if (name.size() > 2 && known.ends_with(name.substr(1))) longer += (longer.empty() ? "" : " and ") + known;
  }
  if (name.starts_with("--") && !longer.empty()) return "; this command has " + longer;
  const std::string& synopsis = line.synopses().front();
  const bool asks_for_output = name == "-o" || name == "--output";
  if (asks_for_output && (synopsis.ends_with(" OUT") || synopsis.ends_with("[OUT]")))
    return "; the file to write, OUT, is the last argument";
  const bool only_prints = line.find_option("--format") != nullptr && line.find_option("--output") == nullptr;
  if (only_prints && asks_for_output) return "; to keep the result, add > FILE";
  return did_you_mean(name, names);
}

}  // namespace

std::vector<std::string> CommandLine::parse() {
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  std::vector<const CLI::Option*> declared;
  declared.reserve(options_.size());
  for (const Option& entry : options_) {
    declared.push_back(entry.value_name.empty() ? app.add_flag(entry.name)
                                                : app.add_option(entry.name)->take_all());
  }

  const auto options_end = std::find(arguments_.begin(), arguments_.end(), "--");
  std::vector<std::string> reversed(std::make_reverse_iterator(options_end), arguments_.rend());
  const bool wants_help = std::erase_if(reversed, [](const std::string& word) {
                            return word == "--help" || word == "-h" || word == "-?";
                          }) > 0;
  if (!wants_help) check_values(*this, {arguments_.begin(), options_end});
  try {
    app.parse(reversed);
  } catch (const CLI::ParseError& error) {
    if (!wants_help) throw UsageError(error.what());
  }

  std::vector<std::string> operands = app.remaining();
  for (const std::string& word : operands) {
    if (!looks_like_option(word) || wants_help) continue;
    const std::string name = option_name_in(word);
    throw UsageError(fmt::format("unknown option {}{}", name, advice_on_unknown_option(*this, name)));
  }
  if (options_end != arguments_.end()) operands.insert(operands.end(), options_end + 1, arguments_.end());

  for (size_t i = 0; i < options_.size(); ++i) {
    options_[i].values = declared[i]->results();
    for (const std::string& value : options_[i].values) options_[i].handler(value);
  }
  if (wants_help) throw HelpRequested(help_text());
  return operands;
}

}  // namespace jfr

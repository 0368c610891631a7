// Reads the manual: the options that a man page names, and the calls of jfr in any page's examples.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace jfr {
inline namespace test {

struct ManualExample {
  std::string text;                    // The whole command line, as the page shows it.
  std::vector<std::string> arguments;  // Of one jfr in it, unquoted.
  std::string stdout_path;
  std::string new_folder;      // Set in place of the arguments if the command is mkdir.
  std::string stated_message;  // The line below the command, if that is a message from jfr.
  int stated_status = 0;       // From a comment such as "# exit 1 if there are any".
};

std::vector<ManualExample> examples_in_help(std::string_view help);
std::vector<ManualExample> examples_in_man_page(std::string_view roff);
// In indented blocks, and in fenced ones that name a shell or no language.
std::vector<ManualExample> examples_in_markdown(std::string_view markdown);

std::set<std::string> options_in_help(std::string_view help);
// Anywhere above the examples. Its prose may also name those of other commands.
std::set<std::string> options_named_in_man_page(std::string_view roff);
// Those in the synopsis and in the tags of the option lists.
std::set<std::string> options_listed_in_man_page(std::string_view roff);

}  // namespace test
}  // namespace jfr

#include "tools/cli/print_options.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "libformat/base/strings.h"

namespace jfr {
namespace {

bool path_exists(const std::string& path) { return ::access(path.c_str(), F_OK) == 0; }

void check_filter(std::string_view option, const std::string& list,
                  const std::vector<std::string>& operands) {
  if (list.empty() || list.find(':') != std::string::npos) {
    throw Error(fmt::format("{} takes names or globs separated by commas, not '{}'", option, list));
  }
  if (path_exists(list)) {
    if (operands.empty()) throw UsageError(fmt::format("missing filter after {}", option));
    throw Error(
        fmt::format("{} was given the file '{}'; quote wildcards so that the shell leaves them alone, "
                    "as in {} 'Java*'",
                    option, list, option));
  }
  const bool starts_with_name = operands.size() > 1 && operands[0] != "-" && !path_exists(operands[0]) &&
                                operands[0].find('/') == std::string::npos &&
                                operands[0].find(".jfr") == std::string::npos;
  if (starts_with_name) {
    throw UsageError(fmt::format("there is no file '{}'; if it belongs to the filter, write {} '{},{}'",
                                 operands[0], option,
                                 list.ends_with(',') ? list.substr(0, list.size() - 1) : list, operands[0]));
  }
}

struct FormatFlag {
  PrintFormat format;
  std::string_view name;
  std::string_view help;
};

constexpr std::array<FormatFlag, 4> kFormatFlags{{
    {PrintFormat::kExactText, "--exact", "Write text without rounding times and sizes."},
    {PrintFormat::kJson, "--json", "Write one JSON document."},
    {PrintFormat::kNdjson, "--ndjson", "Write each event as one line of JSON."},
    {PrintFormat::kXml, "--xml", "Write one XML document."},
}};

}  // namespace

TypeFilterOptions::TypeFilterOptions(CommandLine& line) {
  line.option(
      "--events", "LIST", events_,
      "Only these event types: full or simple names, separated by commas, with * and ? as wildcards.");
  line.option("--categories", "LIST", categories_,
              "Only event types in these categories, listed likewise. Initials work too, as in JVM.");
}

TypeFilters TypeFilterOptions::filters(const std::vector<std::string>& operands) const {
  if (events_.size() > 1 || categories_.size() > 1) {
    throw UsageError(fmt::format("give {0} once, with commas between the items: {0} A,B",
                                 events_.size() > 1 ? "--events" : "--categories"));
  }
  TypeFilters filters;
  for (const std::string& list : events_) {
    check_filter("--events", list, operands);
    filters.add(TypeFilter::Subject::kName, list);
  }
  for (const std::string& list : categories_) {
    check_filter("--categories", list, operands);
    filters.add(TypeFilter::Subject::kCategory, list);
  }
  return filters;
}

PrintStyleOptions::PrintStyleOptions(CommandLine& line, std::initializer_list<PrintFormat> formats) {
  for (const FormatFlag& flag : kFormatFlags) {
    if (std::find(formats.begin(), formats.end(), flag.format) == formats.end()) continue;
    const CommandLine::Handler choose = [this, &flag](const std::string&) { chosen_.push_back(flag.format); };
    line.option(flag.name, "", choose, flag.help);
  }
  line.integer("--stack-depth", stack_depth_, 0, INT32_MAX,
               "Frames to show of each stack trace. The default is 5.");
}

PrintStyle PrintStyleOptions::style() const {
  if (chosen_.size() > 1) throw UsageError("only one format can be given");
  PrintStyle style;
  if (!chosen_.empty()) style.format = chosen_.front();
  if (stack_depth_) style.stack_depth = static_cast<size_t>(*stack_depth_);
  return style;
}

}  // namespace jfr

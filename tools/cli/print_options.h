#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "libformat/select/type_filter.h"
#include "tools/cli/command_line.h"
#include "views/print/event_printer.h"

namespace jfr {

// --events and --categories. Construct it before CommandLine::parse().
class TypeFilterOptions {
 public:
  explicit TypeFilterOptions(CommandLine& line);

  // `operands` are the command's, in which it looks for a list that was written with spaces.
  TypeFilters filters(const std::vector<std::string>& operands = {}) const;

 private:
  std::vector<std::string> events_;
  std::vector<std::string> categories_;
};

// --stack-depth, and a flag for each of the given formats. Construct it before CommandLine::parse().
class PrintStyleOptions {
 public:
  PrintStyleOptions(CommandLine& line, std::initializer_list<PrintFormat> formats);

  PrintStyle style() const;

 private:
  std::vector<PrintFormat> chosen_;
  std::optional<int64_t> stack_depth_;
};

}  // namespace jfr

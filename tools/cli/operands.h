// The arguments that are left when the options are parsed.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace jfr {

// Throws UsageError unless there is an operand for each name and no more. The last names may be optional, as
// in {"PID", "[FILE]"}. `advice` ends the message.
void require_operands(const std::vector<std::string>& operands, std::initializer_list<std::string_view> names,
                      std::string_view advice = "");

// Whether it is no file, and hardly a mistyped one: "CPULoad", but not "-", "a/b" or "ap.jfr".
bool is_name_and_not_file(const std::string& operand);

// A process id. Throws UsageError.
int64_t parse_pid(const std::string& text);

}  // namespace jfr

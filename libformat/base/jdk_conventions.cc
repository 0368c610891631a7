#include "libformat/base/jdk_conventions.h"

#include <algorithm>
#include <vector>

#include "libformat/base/files/file.h"
#include "libformat/base/text/strings.h"

namespace jfr {

std::string java_version_in_release(std::string_view release) {
  constexpr std::string_view kLead = "JAVA_VERSION=";
  for (std::string& line : split_list(release, '\n')) {
    if (!line.starts_with(kLead)) continue;
    std::erase(line, '"');
    return line.substr(kLead.size());
  }
  return {};
}

std::optional<int64_t> pid_in_repository_name(std::string_view path) {
  constexpr size_t kTimeParts = 6;
  const std::vector<std::string> parts = split_list(file_name_in(path), '_');
  const auto is_number = [](const std::string& part) { return parse_integer(part).has_value(); };
  // A number may follow, if the name was taken.
  if (parts.size() <= kTimeParts || !std::all_of(parts.begin(), parts.end(), is_number)) return std::nullopt;
  return parse_integer(parts[kTimeParts]);
}

}  // namespace jfr

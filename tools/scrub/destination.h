#pragma once

#include <optional>
#include <string>

namespace jfr {

// Where the copy of a recording goes.
struct ScrubDestination {
  std::string path;
  bool is_stream = false;  // What is written there cannot be taken back.

  // Throws UsageError if `out` is needed and missing, or would replace the input or a part of it.
  static ScrubDestination choose(const std::string& in, const std::optional<std::string>& out);

  // For the report.
  std::string shown_path() const;
};

}  // namespace jfr

#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "libformat/select/type_filter.h"

namespace jfr {

// A misspelt exclusion would leave in the very events that the user believes are gone.
class TypoGuard {
 public:
  void note_type_with_events(const Type& type);

  // The name or category of a type with events that `item`, which matches nothing, is within two edits of.
  std::optional<std::string> intended_by(std::string_view item, TypeFilter::Subject subject) const;

 private:
  std::set<std::string, std::less<>> names_;
  std::set<std::string, std::less<>> categories_;
};

}  // namespace jfr

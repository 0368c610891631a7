#include "libformat/reader/damage_log.h"

#include <fmt/core.h>

namespace jfr {
namespace {
constexpr size_t kListedPlaces = 10;
}  // namespace

void DamageLog::add(const Origin& origin, const FormatError& error, std::string_view loss) {
  std::string message = fmt::format("{}: {}; {}", origin.name, error.what(), loss);
  const std::lock_guard lock(mutex_);
  places_.emplace(origin.index, error.offset(), std::move(message));
  if (places_.size() > kListedPlaces + 1) places_.erase(std::prev(places_.end()));
}

bool DamageLog::empty() const {
  const std::lock_guard lock(mutex_);
  return places_.empty();
}

std::vector<std::string> DamageLog::messages() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> lines;
  for (const Place& place : places_) lines.push_back(std::get<std::string>(place));
  if (lines.size() > kListedPlaces) lines.back() = "there is more damage further on, which is not listed";
  return lines;
}

}  // namespace jfr

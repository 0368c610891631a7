#include "libformat/base/text/units.h"

#include <algorithm>
#include <cmath>

#include "libformat/base/text/strings.h"

namespace jfr {
namespace {

constexpr std::string_view kNumberCharacters = "0123456789.";

std::string_view take_up_to(std::string_view& text, size_t end) {
  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(taken.size());
  return taken;
}

std::optional<int64_t> scale_decimal(std::string_view number, int64_t unit) {
  const std::optional<int64_t> whole = parse_integer(take_up_to(number, number.find('.')));
  int64_t result = 0;
  if (!whole || __builtin_mul_overflow(*whole, unit, &result)) return std::nullopt;
  if (number.empty()) return result;
  const std::string_view decimals = number.substr(1);
  const std::optional<int64_t> fraction = parse_integer(decimals);
  if (!fraction) return std::nullopt;
  const double share = static_cast<double>(*fraction) / std::pow(10.0, static_cast<double>(decimals.size()));
  const int64_t rest = std::llround(share * static_cast<double>(unit));
  if (__builtin_add_overflow(result, rest, &result)) return std::nullopt;
  return result;
}

}  // namespace

std::optional<int64_t> nanos_per_unit(std::string_view unit) {
  if (unit == "ns") return 1;
  if (unit == "us") return kNanosPerMicro;
  if (unit == "ms") return kNanosPerMilli;
  if (unit == "s") return kNanosPerSecond;
  if (unit == "m") return kNanosPerMinute;
  if (unit == "h") return kNanosPerHour;
  if (unit == "d") return kNanosPerDay;
  return std::nullopt;
}

std::optional<int64_t> parse_duration(std::string_view text) {
  text = trim(text);
  int64_t total = 0;
  do {
    const std::string_view number = take_up_to(text, text.find_first_not_of(kNumberCharacters));
    const auto unit = nanos_per_unit(trim(take_up_to(text, text.find_first_of(kNumberCharacters))));
    const auto part = unit ? scale_decimal(number, *unit) : std::nullopt;
    if (!part || __builtin_add_overflow(total, *part, &total)) return std::nullopt;
  } while (!text.empty());
  return total;
}

std::optional<int64_t> parse_size(std::string_view text) {
  text = trim(text);
  const std::string_view number = take_up_to(text, text.find_first_not_of(kNumberCharacters));
  const std::string unit = to_lower_ascii(trim(text));
  if (unit.empty() || unit == "b" || unit == "byte" || unit == "bytes") return scale_decimal(number, 1);
  const size_t prefix = std::string_view("kmgtp").find(unit.front());
  const std::string_view rest = std::string_view(unit).substr(1);
  if (prefix == std::string_view::npos || !(rest.empty() || rest == "b" || rest == "ib")) return std::nullopt;
  return scale_decimal(number, int64_t{1} << (10 * (prefix + 1)));
}

}  // namespace jfr

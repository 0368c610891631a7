#pragma once

#include <cstdint>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "jfr/error.h"
#include "libformat/reader/chunk_header.h"

namespace jfr {

// Collects what could not be read, from any thread. Its content does not depend on the order of the reports,
// or on how often a place was visited.
class DamageLog {
 public:
  // `loss` says what the result lacks because of it, such as "the chunk is left out".
  void add(const Origin& origin, const FormatError& error, std::string_view loss);

  bool empty() const;

  // "FILE: offset N: cause; loss" for the first few places in file order, and a line if there were more.
  std::vector<std::string> messages() const;

 private:
  using Place = std::tuple<size_t, uint64_t, std::string>;  // Origin, offset, message.

  mutable std::mutex mutex_;
  std::set<Place> places_;
};

}  // namespace jfr

#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tests/fuzz/harness/chance.h"

namespace jfr::fuzz {

struct Target {
  std::string_view name;
  // Takes any bytes. Whatever it throws is a finding.
  void (*run)(std::string_view input);
  std::vector<std::string> (*seeds)();
  void (*mutate)(std::string& input, Chance& chance);
};

Target reader_target();
Target rewriter_target();
Target query_target();
Target jfc_target();
Target unpacker_target();
Target legacy_target();
Target wire_target();
Target repository_target();

inline std::span<const Target> targets() {
  static const std::vector<Target> all{reader_target(), rewriter_target(),  query_target(),
                                       jfc_target(),    unpacker_target(),  legacy_target(),
                                       wire_target(),   repository_target()};
  return all;
}

}  // namespace jfr::fuzz

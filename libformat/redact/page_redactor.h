#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace jfr {

class Input;

// Pages are passed on, so their texts lose what `scrub` would take out of free text.
class PageRedactor {
 public:
  PageRedactor();
  ~PageRedactor();

  // Learns the secrets in the configuration of the input's JVMs while others read it, so that their copies go
  // too. Call it before the first pass, and keep this object until the last has ended.
  void watch(Input& input);

  // For use after the last pass, from any number of threads.
  std::string redact(std::string_view text) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace jfr

#pragma once

#include <cstdint>
#include <string_view>

namespace jfr {

// Where the libraries send what is not a result. The base class drops it all.
// Called only from the thread that called the library.
class Diagnostics {
 public:
  virtual ~Diagnostics() = default;

  // Something that helps to read the result.
  virtual void note(std::string_view /*message*/) {}
  // Something that the user probably did not intend.
  virtual void warning(std::string_view /*message*/) {}
  // `total` is 0 when it is unknown.
  virtual void progress(uint64_t /*done*/, uint64_t /*total*/) {}
};

}  // namespace jfr

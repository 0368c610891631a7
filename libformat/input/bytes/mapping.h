#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string_view>

#include "libformat/base/cursor.h"

namespace jfr {

// Part of a file in memory. Touching a page that the file no longer has would end the process with SIGBUS, so
// a handler maps zeros in its place and sets a flag. It passes all other signals to the previous handler.
class Mapping {
 public:
  using LossFlag = std::atomic<bool>;

  // `size` must not be 0. Throws Error.
  Mapping(int fd, uint64_t offset, size_t size, std::shared_ptr<LossFlag> lost, std::string_view name);
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping();

  Bytes bytes() const { return bytes_; }

  // Whether any mapping has lost a page. One check spares checking each.
  static bool has_any_lost_pages();
  // False on file systems that do not support mmap().
  static bool is_possible(int fd);

 private:
  struct Slot;

  Bytes bytes_;
  std::shared_ptr<LossFlag> lost_;
  Slot* slot_;
};

}  // namespace jfr

#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>

namespace jfr {

// Part of a file in memory. Touching a page that the file no longer has would end the process with SIGBUS, so
// a handler maps zeros in its place and sets a flag. It passes all other signals to the previous handler.
// Windows lets nobody shorten a file that is mapped.
class Mapping {
 public:
  using LossFlag = std::atomic<bool>;

  // `size` must not be 0.
  Mapping(int fd, uint64_t offset, size_t size, std::shared_ptr<LossFlag> lost);
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping();

  // Empty if it failed.
  std::span<const uint8_t> bytes() const { return bytes_; }

  // Whether any mapping has lost a page. One check spares checking each.
  static bool has_any_lost_pages();
  // False on file systems that do not support it.
  static bool is_possible(int fd) { return !Mapping(fd, 0, 1, nullptr).bytes().empty(); }

 private:
  struct Slot;

  std::span<const uint8_t> bytes_;
  std::shared_ptr<LossFlag> lost_;
  [[maybe_unused]] Slot* slot_ = nullptr;
};

}  // namespace jfr

#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>

namespace jfr {

// A memory-mapped part of a file. If the file is truncated, touching a lost page would kill the process with
// SIGBUS. So a signal handler maps zeros in its place and sets the `lost` flag, and passes any other SIGBUS
// to the previous handler. Windows needs none of this, since it lets nobody truncate a mapped file.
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

  // Whether any mapping has lost a page. This is cheaper than checking the flag of each mapping.
  static bool has_any_lost_pages();
  // A hint that `bytes` need no memory until they are read again. It has no effect unless they lie in a
  // mapping.
  static void evict(std::span<const uint8_t> bytes);
  // False on file systems that do not support it.
  static bool is_possible(int fd) { return !Mapping(fd, 0, 1, nullptr).bytes().empty(); }

 private:
  struct Slot;

  std::span<const uint8_t> bytes_;
  std::shared_ptr<LossFlag> lost_;
  [[maybe_unused]] Slot* slot_ = nullptr;
};

}  // namespace jfr

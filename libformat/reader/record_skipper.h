#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace jfr::reader {

inline constexpr size_t kRecordPrefetchDistance = 1024;

// Passes over the records of unwanted types with one comparison for each. It stops at any other record, at
// one whose size takes several bytes or is too small, and near the end.
class RecordSkipper {
 public:
  // Ids that take over two bytes are never skipped.
  void add(uint64_t type_id) {
    if (type_id < 0x80) {
      std::fill_n(&too_small_[type_id << 8], 0x100, 1);
    } else if (type_id < 0x4000) {
      too_small_[(type_id & 0xFF) << 8 | 0x8000 | type_id >> 7] = 2;
    }
  }

  // `at` is the start of a record, and so is the result.
  [[gnu::always_inline]] const uint8_t* skip(const uint8_t* at, const uint8_t* end) const {
    const int8_t* const too_small = too_small_.data();
    while (end - at > INT8_MAX && static_cast<int8_t>(at[0]) > too_small[at[1] << 8 | at[2]]) {
      __builtin_prefetch(at + kRecordPrefetchDistance);
      at += at[0];
    }
    return at;
  }

 private:
  // By the two bytes after a record's size: the greatest size with which the record is not skipped.
  std::vector<int8_t> too_small_ = std::vector<int8_t>(0x10000, INT8_MAX);
};

}  // namespace jfr::reader

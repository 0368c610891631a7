#include "libformat/reader/record_skipper.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace jfr::reader {
namespace {

TEST(RecordSkipper, PassesOnlyWholeRecordsOfItsTypes) {
  const std::vector<uint64_t> skipped{2, 0x7F, 0x80, 0x105, 0x3FFF};
  RecordSkipper skipper;
  for (const uint64_t id : skipped) skipper.add(id);
  skipper.add(0x4002);
  std::vector<uint8_t> bytes(300);  // A record of size 0 follows the first.
  for (const uint8_t size : {0, 1, 2, 3, 0x7F, 0x80, 0x83}) {
    for (uint64_t id = 0; id < 0x4100; ++id) {
      std::fill_n(bytes.begin(), 4, 0);
      bytes[0] = size;
      size_t head = 1;
      for (uint64_t rest = id; rest > 0 || head == 1; rest >>= 7)
        bytes[head++] = static_cast<uint8_t>((rest & 0x7F) | (rest > 0x7F ? 0x80 : 0));
      const bool is_passed = size >= head && size < 0x80 && std::ranges::count(skipped, id) > 0;
      ASSERT_EQ(skipper.skip(bytes.data(), bytes.data() + bytes.size()) - bytes.data(), is_passed ? size : 0)
          << "id " << id << ", size " << int{size};
    }
  }
  bytes = {0x7F, 2, 0};
  EXPECT_EQ(skipper.skip(bytes.data(), bytes.data() + bytes.size()), bytes.data()) << "it is cut off";
}

}  // namespace
}  // namespace jfr::reader

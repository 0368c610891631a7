#include "libformat/base/key_map.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace jfr {
namespace {

TEST(KeyMap, AgreesWithAStandardMapAsItGrows) {
  KeyMap keys;
  std::map<uint64_t, uint32_t> expected;
  std::mt19937_64 random(1);
  for (uint32_t index = 0; index < 5000; ++index) {
    // Keys that recur, and that differ only in their high bits.
    const uint64_t small = random() % 64;
    const uint64_t key = small << random() % 64;
    ASSERT_EQ(keys.find(key), expected.contains(key) ? expected[key] : KeyMap::kAbsent);
    ASSERT_EQ(keys.insert(key, index), expected.emplace(key, index).first->second);
  }
  EXPECT_EQ(keys.size(), expected.size());
}

TEST(KeyMap, NoKeyIsSpecial) {
  KeyMap keys(2);
  for (const uint64_t key : {uint64_t{0}, uint64_t{UINT32_MAX}, UINT64_MAX}) {
    EXPECT_EQ(keys.find(key), KeyMap::kAbsent);
    keys.insert(key, 0);
    EXPECT_EQ(keys.find(key), 0U);
  }
}

}  // namespace
}  // namespace jfr

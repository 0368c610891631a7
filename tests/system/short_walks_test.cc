// The short cuts over records and values, each against a plain Cursor.
#include <gtest/gtest.h>

#include <random>

#include "libformat/reader/record_skipper.h"
#include "libformat/reader/types/skip.h"
#include "libformat/reader/types/value_shapes.h"

namespace jfr::reader {
namespace {

// For each key and string: its field, place, size and encoded key.
using FoundSites = std::vector<std::tuple<size_t, size_t, size_t, uint64_t>>;

std::optional<FoundSites> sites_by_cursor(const Type& type, Bytes value) try {
  FoundSites sites;
  Cursor cursor(value, 0);
  for (size_t i = 0; i < type.fields.size(); ++i) {
    const Field& field = type.fields[i];
    const size_t at = cursor.offset();
    skip_field(field, cursor);
    if (!field.is_pooled && field.type->kind != Kind::kString) continue;
    const bool has_key = field.is_pooled || value[at] == static_cast<uint8_t>(StringTag::kPooled);
    uint64_t key = has_key ? 0 : UINT64_MAX;
    for (size_t byte = cursor.offset(); has_key && byte-- > at + (field.is_pooled ? 0 : 1);)
      key = key << 8 | value[byte];
    sites.emplace_back(i, at, cursor.offset() - at, key);
  }
  return cursor.remaining() == 0 ? std::optional(sites) : std::nullopt;
} catch (const FormatError&) {
  return std::nullopt;
}

// Most bytes are small, so that many values have the same top bits and differ in their strings.
TEST(ValueShapes, HaveTheSitesThatACursorFinds) {
  std::vector<Type> types(6);
  for (uint32_t i = 0; i < types.size(); ++i) types[i].index = i;
  std::tie(types[0].kind, types[1].kind, types[2].kind) = std::tuple(Kind::kLong, Kind::kString, Kind::kByte);
  const Field number{.type = types.data()};
  const Field text{.type = &types[1]};
  const Field byte{.type = &types[2]};
  const Field key{.type = &types[3], .is_pooled = true};
  types[4].fields = {number, key, text, byte, text};
  types[5].fields = {text, number, number, key};
  plan_skipping(types, 0);

  std::mt19937 random(4);
  std::array<uint8_t, 3 * kMaskedBlock> bytes{};
  ValueShapes shapes(bytes);
  int found = 0;
  int missed = 0;
  for (int round = 0; round < 30'000; ++round) {
    const size_t size = 4 + random() % 9;
    const unsigned one_large_in = round % 8 == 0 ? 2 : 12;
    for (size_t i = 0; i <= size; ++i)
      bytes[i] = static_cast<uint8_t>(random() % 7 + (random() % one_large_in == 0 ? 0x80 : 0));
    const Type& type = types[4 + random() % 2];
    const Bytes value(bytes.data(), size);
    const std::optional<FoundSites> expected = sites_by_cursor(type, value);
    const ValueShapes::Shape* shape = shapes.find(type, value);
    missed += shape == nullptr && expected ? 1 : 0;
    if (shape == nullptr) continue;
    FoundSites sites;
    for (const ValueShapes::Site& site : shape->sites())
      sites.emplace_back(site.field_index, site.at, site.size, site.key_in(value));
    std::ranges::sort(sites);
    ASSERT_EQ(std::optional(sites), expected) << round;
    ++found;
  }
  EXPECT_GT(found, 1000);
  EXPECT_LT(missed, found / 20) << "only padded lengths and keys of nine bytes";
}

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

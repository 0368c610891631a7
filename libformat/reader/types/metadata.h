#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "libformat/base/cursor.h"
#include "libformat/base/key_map.h"
#include "libformat/reader/types/type.h"

namespace jfr::reader {

class ElementTree;

// The types of a chunk, with plans for reading them. It is immutable, and chunks with the same types share
// it.
class Metadata {
 public:
  // `cursor` covers a metadata record from its count of strings on. The bytes are copied.
  explicit Metadata(Cursor cursor);
  Metadata(const Metadata&) = delete;
  Metadata& operator=(const Metadata&) = delete;
  ~Metadata();

  // In the order of the record.
  std::span<const Type> types() const { return types_; }

  [[gnu::always_inline]] const Type* find(uint64_t id) const {
    if (id < by_small_id_.size()) return by_small_id_[id];
    return find_large_id(id);
  }
  const Type* find(std::string_view name) const;
  const Type* string_type() const { return string_type_; }

  // The recording machine's offset from UTC, daylight saving included.
  int32_t zone_seconds() const { return zone_seconds_; }

  // What the constructor was given.
  Bytes bytes() const { return bytes_; }

 private:
  class Builder;

  const Type* find_large_id(uint64_t id) const;

  std::vector<uint8_t> bytes_;
  std::unique_ptr<ElementTree> tree_;
  std::vector<Type> types_;
  std::vector<Annotation> annotations_;
  std::vector<const Type*> by_small_id_;
  KeyMap by_id_;
  const Type* string_type_ = nullptr;
  int32_t zone_seconds_ = 0;
};

// A set of one Metadata's types.
class TypeSet {
 public:
  explicit TypeSet(const Metadata& metadata) : members_(metadata.types().size()) {}

  // The event types for which `wanted(type)` holds.
  template <class Wanted>
  static TypeSet events(const Metadata& metadata, Wanted&& wanted) {
    TypeSet set(metadata);
    for (const Type& type : metadata.types()) {
      if (type.is_event && wanted(type)) set.add(type);
    }
    return set;
  }
  static TypeSet all_events(const Metadata& metadata) {
    return events(metadata, [](const Type&) { return true; });
  }

  void add(const Type& type) {
    members_[type.index] = 1;
    empty_ = false;
  }
  bool contains(const Type& type) const { return members_[type.index] != 0; }
  bool empty() const { return empty_; }

 private:
  std::vector<uint8_t> members_;
  bool empty_ = true;
};

}  // namespace jfr::reader

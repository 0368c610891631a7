#pragma once

#include <cstdint>
#include <deque>
#include <utility>

#include "libformat/base/key_map.h"

namespace jfr {

// Values by an id, such as a thread's, in order of appearance. Values never move. Unlike in a std::map, a
// lookup among very many costs no more than among a few.
template <class Value>
class IdMap {
 public:
  using Entry = std::pair<const int64_t, Value>;

  // Also returns whether the id was new.
  std::pair<Value&, bool> add(int64_t id) {
    const uint32_t place = places_.insert(static_cast<uint64_t>(id), static_cast<uint32_t>(entries_.size()));
    const bool is_new = place == entries_.size();
    return {is_new ? entries_.emplace_back(id, Value()).second : entries_[place].second, is_new};
  }
  Value& operator[](int64_t id) { return add(id).first; }
  // Null if the id was never added.
  const Value* find(int64_t id) const {
    const uint32_t place = places_.find(static_cast<uint64_t>(id));
    return place == KeyMap::kAbsent ? nullptr : &entries_[place].second;
  }

  auto begin() { return entries_.begin(); }
  auto end() { return entries_.end(); }
  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }

 private:
  KeyMap places_;
  std::deque<Entry> entries_;
};

}  // namespace jfr

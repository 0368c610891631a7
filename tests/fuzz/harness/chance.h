#pragma once

#include <cstdint>
#include <iterator>
#include <random>
#include <string>
#include <vector>

namespace jfr::fuzz {

// The randomness of a mutator. The same seed makes the same choices everywhere.
class Chance {
 public:
  using ByteMutator = void (*)(std::string& bytes);

  // Without a `byte_mutator`, mutate_bytes() changes, adds or removes one byte.
  explicit Chance(uint32_t seed, ByteMutator byte_mutator = nullptr)
      : random_(seed), byte_mutator_(byte_mutator) {}

  size_t below(size_t limit) { return random_() % limit; }
  bool one_in(size_t cases) { return below(cases) == 0; }
  template <class Items>
  auto& pick(Items& items) {
    return items[below(std::size(items))];
  }

  void mutate_bytes(std::string& bytes);
  // Replaces, inserts or removes a few words and signs, and takes the new ones from one of `texts`.
  void mutate_words(std::string& text, const std::vector<std::string>& texts);

  // Removes an item, or copies one to another place.
  template <class Item>
  void rearrange(std::vector<Item>& items) {
    if (items.empty()) return;
    const auto place = items.begin() + static_cast<ptrdiff_t>(below(items.size()));
    if (one_in(2)) {
      items.erase(place);
    } else {
      items.insert(place, Item(pick(items)));
    }
  }

 private:
  std::mt19937 random_;
  ByteMutator byte_mutator_;
};

}  // namespace jfr::fuzz

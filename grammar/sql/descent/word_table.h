#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace guard::sql::descent {

template <class Traits>
struct WordGroup {
  Traits traits;
  std::string_view words;  // in lower case, joined by single spaces
};

// A hash table of keywords, built by the compiler. `Slots` is a power of two, well above the number of words.
template <class Traits, size_t Slots>
class WordTable {
 public:
  consteval explicit WordTable(std::span<const WordGroup<Traits>> groups) : groups_(groups) {
    for (size_t group = 0; group < groups.size(); ++group) {
      const std::string_view words = groups[group].words;
      for (size_t begin = 0, end = 0; begin < words.size(); begin = ++end) {
        while (end < words.size() && words[end] != ' ') ++end;
        size_t slot = first_slot(words.substr(begin, end - begin));
        while (slots_[slot].size != 0) slot = (slot + 1) % Slots;
        slots_[slot] = {static_cast<uint16_t>(begin), static_cast<uint8_t>(end - begin), static_cast<uint8_t>(group)};
      }
    }
  }

  // The default Traits for a word that is in no group.
  constexpr Traits operator[](std::string_view word) const {
    if (word.empty()) return {};
    for (size_t slot = first_slot(word); slots_[slot].size != 0; slot = (slot + 1) % Slots) {
      const auto [begin, size, group] = slots_[slot];
      if (size == word.size() && groups_[group].words.substr(begin, size) == word) return groups_[group].traits;
    }
    return {};
  }

 private:
  // Offsets, where pointers would each need relocating when the program starts.
  struct Slot {
    uint16_t begin = 0;
    uint8_t size = 0;
    uint8_t group = 0;
  };

  static constexpr size_t first_slot(std::string_view word) {
    const auto at = [&](size_t index) -> size_t { return static_cast<unsigned char>(word[index]); };
    return (at(0) * 613 + at(word.size() / 2) * 131 + at(word.size() - 1) * 29 + word.size() * 7) % Slots;
  }

  std::span<const WordGroup<Traits>> groups_;
  std::array<Slot, Slots> slots_{};
};

}  // namespace guard::sql::descent

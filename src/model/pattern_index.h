#pragma once

#include <algorithm>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "src/base/text.h"

namespace guard {

// Nearly every name is, which spares it fold_name().
inline bool is_plain_lower_case(std::string_view name) {
  return std::ranges::none_of(name, [](char c) { return (c >= 'A' && c <= 'Z') || (c & 0x80) != 0; });
}

// Whether a part of a name in a policy covers this name, however that is spelt.
inline bool matches_name(std::string_view pattern, std::string_view name) {
  if (same_word(pattern, name) || pattern == "*") return true;
  return is_plain_lower_case(name) ? matches_wildcard(pattern, name) : matches_wildcard(pattern, fold_name(name));
}

// Narrows a policy's entries down to those that could be about a name. The entries must outlive it.
template <class Entry>
class PatternIndex {
 public:
  void add(std::string_view pattern, const Entry& entry) {
    (is_pattern(pattern) ? with_wildcard_ : by_name_[pattern]).push_back(&entry);
  }

  // The first such entry that passes the test. Those that spell the name out come first.
  const Entry* find(std::string_view name, const auto& test) const {
    const Entry* found = find_spelt(name, test);
    if (found == nullptr && !by_name_.empty() && !is_plain_lower_case(name)) {
      if (const std::string folded = fold_name(name); folded != name) found = find_spelt(folded, test);
    }
    return found != nullptr ? found : first_among(with_wildcard_, test);
  }

  void for_each(std::string_view name, const auto& visit) const {
    find(name, [&](const Entry& entry) {
      visit(entry);
      return false;
    });
  }

 private:
  using Entries = std::vector<const Entry*>;

  const Entry* find_spelt(std::string_view name, const auto& test) const {
    const auto named = by_name_.find(name);
    return named != by_name_.end() ? first_among(named->second, test) : nullptr;
  }

  static const Entry* first_among(const Entries& entries, const auto& test) {
    for (const Entry* entry : entries) {
      if (test(*entry)) return entry;
    }
    return nullptr;
  }

  std::unordered_map<std::string_view, Entries> by_name_;
  Entries with_wildcard_;
};

}  // namespace guard

#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "src/base/dialect.h"

namespace guard::sql::mysql {

// How a server reads a word, as scripts/derive-keywords observed it. The defaults are those of any ordinary name.
struct Keyword {
  enum Flag : uint8_t {
    Reserved = 1,
    NoTableAlias = 2,
    Charset = 4,     // introduces a string: _utf8mb4'text'
    Bare = 8,        // a value with no parentheses: CURRENT_DATE
    Attached = 16,   // a keyword only where "(" follows at once, and an ordinary name elsewhere
    Quotable = 32,   // names the built-in function even in backticks
    Distinct = 64,   // an aggregate that takes DISTINCT
    Precision = 128  // its argument is a plain number: NOW(6)
  };

  // Bit n stands for a call with n arguments, and the last bit for any more too.
  static constexpr uint8_t count_bit(size_t count) { return static_cast<uint8_t>(1U << std::min<size_t>(count, 6)); }

  uint8_t flags = 0;
  uint8_t plain_counts = 0b1111111;  // that parse without OVER
  uint8_t builtin_counts = 0;        // of those, the ones that cannot call a stored function
  uint8_t window_counts = 0;         // that parse with OVER

  bool is(Flag flag) const { return (flags & flag) != 0; }
};

// `word` is in lower case.
Keyword find_keyword(Dialect dialect, std::string_view word);

}  // namespace guard::sql::mysql

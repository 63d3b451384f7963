#pragma once

// Places the tokens for which libpg_query gives no location. Only carets depend on it, so a miss gives a place nearby.

#include <string_view>

#include "src/base/span.h"

namespace guard::sql::postgres {

class Locator {
 public:
  explicit Locator(std::string_view text) : text_(text) {}

  Span keyword_before(std::string_view keyword, uint32_t offset) const;
  // These search from the token at `offset` on.
  Span keyword_from(std::string_view keyword, uint32_t offset);
  Span field_from(std::string_view name, uint32_t offset);
  Span name_from(std::string_view name, uint32_t offset);
  // The whole of a FOR UPDATE, or of one of its kin.
  Span lock_from(uint32_t offset);

 private:
  template <class Matches>
  Span find(uint32_t offset, Matches matches);

  std::string_view text_;
  Span last_found_;
};

}  // namespace guard::sql::postgres

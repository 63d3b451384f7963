#pragma once

// SQL as tokens, so that layout, comments and the case of words make no difference.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "src/base/dialect.h"

namespace guard::audit {

using Tokens = std::vector<std::string>;

// With `param_names`, each placeholder stands as the name of its param; otherwise as its number.
Tokens canonical_tokens(Dialect dialect, std::string_view sql, std::span<const std::string> param_names = {});

// Whether a view may show rows that it did not. It errs towards yes: the answer is no only where the query is the
// same from FROM on, or has one more condition at its end.
bool may_show_more_rows(const Tokens& before, const Tokens& after);

// The names, in lower case, of the view's columns that were computed, as a mask is, and now give a column as it is.
std::vector<std::string> unmasked_columns(const Tokens& before, const Tokens& after);

// For display, with tabs as spaces.
std::vector<std::string> lines_of(std::string_view sql);

}  // namespace guard::audit

#pragma once

#include <optional>
#include <string_view>

#include "grammar/kdl/document.h"

namespace guard::kdl {

// Integer, Decimal, or Missing for a word that is no number.
Kind number_kind(std::string_view word);

// Nothing for another kind of value, or for one that does not fit.
std::optional<int64_t> to_integer(const Value& value);
// Nothing for a value that is not a finite number.
std::optional<double> to_double(const Value& value);
// Whether a double holds this finite decimal with no rounding.
bool is_exact_as_double(const Value& decimal);

}  // namespace guard::kdl

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "src/drivers/driver.h"

namespace simdjson::dom {
class element;
}

namespace guard {

// A call's parsed arguments, or null where it gave none.
using Arguments = const simdjson::dom::element*;

struct Binding {
  std::vector<BoundValue> values;  // one for each param
  std::optional<std::string> idempotency_key;
};

// "unknown tool `x`; did you mean `y`?"
std::string unknown_name(std::string_view kind, std::string_view name, std::span<const std::string_view> known);

// Checks every argument, and fills in defaults and pinned values.
Fallible<Binding> bind_arguments(const manifest::Tool& tool, Dialect dialect, Arguments arguments);

// For built-in tools, whose arguments are all optional strings: one value for each of `names`.
Fallible<std::vector<std::optional<std::string>>> string_arguments(std::span<const std::string_view> names,
                                                                   Arguments arguments);

}  // namespace guard

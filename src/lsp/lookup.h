#pragma once

#include <optional>
#include <string>

#include "src/compile/analyze.h"
#include "src/lsp/cursor.h"

namespace guard::lsp {

// What is under the cursor, for hover and go to definition.
struct Found {
  Location location;
  std::string description;  // plain text
  Location definition;
};

std::optional<Found> look_up(const Cursor& cursor, const compile::Analysis& analysis);

}  // namespace guard::lsp

#pragma once

// What an editor may ask about an open document.

#include "src/lsp/encoding.h"

namespace guard::lsp {

struct Request {
  const Workspace& workspace;
  const Document& document;  // it has a `source`
  const Json& params;
};

using Handler = Json (*)(const Request&);

// Null for a method that we lack.
Handler handler_of(std::string_view method);

// The answer to `initialize`.
Json capabilities();

}  // namespace guard::lsp

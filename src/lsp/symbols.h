#pragma once

#include <string>
#include <vector>

#include "grammar/kdl/document.h"

namespace guard::lsp {

// The protocol's SymbolKind.
enum class SymbolKind : uint8_t { Namespace = 3, Function = 12, Variable = 13 };

struct Symbol {
  std::string name;
  SymbolKind kind = SymbolKind::Namespace;
  Location whole;
  Location head;
  std::vector<Symbol> children;
};

// The top-level nodes, the tools in `wrap`, and their params.
std::vector<Symbol> outline(const kdl::Document& document);

}  // namespace guard::lsp

#include "src/lsp/symbols.h"

#include <fmt/core.h>

#include "src/base/text.h"

namespace guard::lsp {
namespace {

// Clients refuse a symbol whose name is blank.
Symbol symbol_of(const kdl::Node& node, std::string_view name, SymbolKind kind) {
  return {std::string(trim(name).empty() ? node.name_location().text() : name), kind, node.location(), node.head()};
}

Symbol tool_of(const kdl::Node& grant) {
  const bool proxy = grant.name() == "proxy";
  Symbol tool = symbol_of(grant,
                          proxy ? std::string(grant.argument(0).text)
                                : fmt::format("{}_{}", grant.argument(0).text, grant.argument(1).text),
                          SymbolKind::Function);
  for (const kdl::Node& param : grant.child("sql").children("param")) {
    tool.children.push_back(symbol_of(param, param.argument(0).text, SymbolKind::Variable));
  }
  return tool;
}

}  // namespace

std::vector<Symbol> outline(const kdl::Document& document) {
  std::vector<Symbol> symbols;
  for (const kdl::Node node : document.root().children()) {
    if (node.name_location().span.empty()) continue;
    Symbol& symbol = symbols.emplace_back(symbol_of(node, node.name(), SymbolKind::Namespace));
    for (const kdl::Node child : node.children()) {
      if (node.name() == "wrap" && (child.name() == "can" || child.name() == "proxy"))
        symbol.children.push_back(tool_of(child));
    }
  }
  return symbols;
}

}  // namespace guard::lsp

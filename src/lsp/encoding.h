#pragma once

// Between our data and the protocol's JSON.

#include <map>
#include <nlohmann/json.hpp>

#include "src/lsp/completion.h"
#include "src/lsp/positions.h"
#include "src/lsp/symbols.h"
#include "src/lsp/workspace.h"

namespace guard::lsp {

using Json = nlohmann::json;

// These throw a Json::exception for JSON of another shape.
Position position_in(const Json& position);
Span span_in(const Source& source, const Json& range);
std::string path_in(const Json& params);

// Lives for the length of one answer.
class Encoder {
 public:
  explicit Encoder(const Workspace& workspace) : workspace_(workspace) {}

  // An open document keeps the spelling that the client gave it.
  const std::string& uri(const Source& source);
  Json range(const Location& location);
  Json place(const Location& location);
  Json diagnostic(const Diagnostic& finding);
  Json quick_fix(const Diagnostic& finding);
  Json symbols(const std::vector<Symbol>& list);
  Json completions(const Source& source, const Completions& found);

 private:
  const Workspace& workspace_;
  Positions positions_;
  std::map<const Source*, std::string> uris_;
};

}  // namespace guard::lsp

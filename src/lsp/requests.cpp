#include "src/lsp/requests.h"

#include "grammar/kdl/parser.h"
#include "src/lsp/lookup.h"

namespace guard::lsp {
namespace {

kdl::Document tree_of(const Request& request) {
  Diagnostics published_already;
  return kdl::parse(*request.document.source, published_already);
}

Cursor cursor_of(const Request& request, const kdl::Document& tree) {
  return cursor_at(tree, offset_at(*request.document.source, position_in(request.params.at("position"))));
}

std::optional<Found> found_at_cursor(const Request& request) {
  return look_up(cursor_of(request, tree_of(request)), request.document.analysis);
}

Json answer_completion(const Request& request) {
  const Source& source = *request.document.source;
  return Encoder(request.workspace)
      .completions(source, complete(source, cursor_of(request, tree_of(request)), request.document.analysis));
}

Json answer_hover(const Request& request) {
  const std::optional<Found> found = found_at_cursor(request);
  if (!found) return nullptr;
  return {{"contents", {{"kind", "plaintext"}, {"value", found->description}}},
          {"range", Encoder(request.workspace).range(found->location)}};
}

Json answer_definition(const Request& request) {
  const std::optional<Found> found = found_at_cursor(request);
  return found && found->definition ? Encoder(request.workspace).place(found->definition) : Json();
}

Json answer_symbols(const Request& request) { return Encoder(request.workspace).symbols(outline(tree_of(request))); }

Json answer_quick_fixes(const Request& request) {
  const Span selected = span_in(*request.document.source, request.params.at("range"));
  Encoder encoder(request.workspace);
  Json actions = Json::array();
  for (const Diagnostic& finding : request.workspace.diagnostics()) {
    const Location& at = finding.location;
    if (!finding.fix || !at || at.span.end < selected.begin || at.span.begin > selected.end) continue;
    if (encoder.uri(*at.source) == request.document.uri) actions.push_back(encoder.quick_fix(finding));
  }
  return actions;
}

}  // namespace

Handler handler_of(std::string_view method) {
  if (method == "textDocument/completion") return answer_completion;
  if (method == "textDocument/hover") return answer_hover;
  if (method == "textDocument/definition") return answer_definition;
  if (method == "textDocument/documentSymbol") return answer_symbols;
  if (method == "textDocument/codeAction") return answer_quick_fixes;
  return nullptr;
}

Json capabilities() {
  constexpr int incremental = 2;
  return {{"capabilities",
           {{"textDocumentSync", {{"openClose", true}, {"change", incremental}, {"save", true}}},
            {"completionProvider", {{"triggerCharacters", {".", "="}}}},
            {"hoverProvider", true},
            {"definitionProvider", true},
            {"documentSymbolProvider", true},
            {"codeActionProvider", {{"codeActionKinds", Json::array({"quickfix"})}}}}},
          {"serverInfo", {{"name", "guardc"}}}};
}

}  // namespace guard::lsp

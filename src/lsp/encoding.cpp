#include "src/lsp/encoding.h"

#include <fmt/core.h>

#include <algorithm>

namespace guard::lsp {

Position position_in(const Json& position) {
  // Clients ask for the end of a line or a file with any huge number.
  const auto count = [&](const char* key) {
    return static_cast<uint32_t>(std::clamp<double>(position.at(key), 0, INT32_MAX));
  };
  return {count("line"), count("character")};
}

Span span_in(const Source& source, const Json& range) {
  const uint32_t begin = offset_at(source, position_in(range.at("start")));
  return {begin, std::max(begin, offset_at(source, position_in(range.at("end"))))};
}

std::string path_in(const Json& params) { return path_of_uri(params.at("textDocument").at("uri").get<std::string>()); }

const std::string& Encoder::uri(const Source& source) {
  std::string& uri = uris_[&source];
  if (uri.empty()) {
    const auto& documents = workspace_.documents();
    const std::string path = documents.contains(source.path()) ? source.path() : absolute_path(source.path());
    const auto open = documents.find(path);
    uri = open != documents.end() ? open->second.uri : uri_of_path(path);
  }
  return uri;
}

Json Encoder::range(const Location& location) {
  const auto position = [&](uint32_t offset) {
    const Position at = positions_.at(*location.source, offset);
    return Json{{"line", at.line}, {"character", at.character}};
  };
  return {{"start", position(location.span.begin)}, {"end", position(location.span.end)}};
}

Json Encoder::place(const Location& location) { return {{"uri", uri(*location.source)}, {"range", range(location)}}; }

Json Encoder::diagnostic(const Diagnostic& finding) {
  Json related = Json::array();
  for (const Related& note : finding.related) {
    if (note.location) related.push_back({{"location", place(note.location)}, {"message", note.message}});
  }
  return {
      {"range", range(finding.location)},
      {"severity", finding.severity == Severity::Error ? 1 : 2},
      {"code", finding.rule},
      {"source", "guardc"},
      {"message", finding.help.empty() ? finding.message : fmt::format("{}\nhelp: {}", finding.message, finding.help)},
      {"relatedInformation", std::move(related)}};
}

Json Encoder::quick_fix(const Diagnostic& finding) {
  Json changes = Json::object();
  for (const Edit& edit : finding.fix->edits) {
    changes[uri(*edit.location.source)].push_back({{"range", range(edit.location)}, {"newText", edit.replacement}});
  }
  return {{"title", finding.fix->title},
          {"kind", "quickfix"},
          {"isPreferred", finding.fix->safe},
          {"diagnostics", Json::array({diagnostic(finding)})},
          {"edit", {{"changes", std::move(changes)}}}};
}

Json Encoder::symbols(const std::vector<Symbol>& list) {
  Json encoded = Json::array();
  for (const Symbol& symbol : list) {
    encoded.push_back({{"name", symbol.name},
                       {"kind", symbol.kind},
                       {"range", range(symbol.whole)},
                       {"selectionRange", range(symbol.head)},
                       {"children", symbols(symbol.children)}});
  }
  return encoded;
}

Json Encoder::completions(const Source& source, const Completions& found) {
  const Json replaced = range({&source, found.replaced});
  Json encoded = Json::array();
  for (const Completion& item : found.items) {
    encoded.push_back(
        {{"label", item.label},
         {"kind", item.kind},
         {"detail", item.detail},
         {"documentation", item.documentation},
         {"textEdit", {{"range", replaced}, {"newText", item.insertion.empty() ? item.label : item.insertion}}}});
  }
  return encoded;
}

}  // namespace guard::lsp

#include "src/lsp/server.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "grammar/kdl/parser.h"
#include "src/base/input_limits.h"
#include "src/lsp/completion.h"
#include "src/lsp/lookup.h"
#include "src/lsp/positions.h"
#include "src/lsp/symbols.h"
#include "src/lsp/workspace.h"

namespace guard::lsp {
namespace {

using Json = nlohmann::json;

enum class Code : int16_t {
  Parse = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  NotInitialized = -32002,
};

struct Failure {
  Code code;
  std::string message;
};

// No editor shows more, and each one is sent again at every keystroke.
constexpr size_t most_diagnostics_a_file = 1000;

Json parse_message(std::string_view text) {
  const auto within_depth = [](int depth, Json::parse_event_t, Json&) {
    if (depth > limits::json_depth)
      throw Failure{Code::InvalidRequest, fmt::format("nested deeper than the limit of {}", limits::json_depth)};
    return true;
  };
  Json message = Json::parse(text, within_depth, false);
  if (message.is_discarded()) throw Failure{Code::Parse, "not JSON"};
  if (!message.is_object()) throw Failure{Code::InvalidRequest, "not a JSON-RPC message"};
  return message;
}

Position position_in(const Json& position) { return {position.at("line"), position.at("character")}; }

Span span_in(const Source& source, const Json& range) {
  const uint32_t begin = offset_at(source, position_in(range.at("start")));
  return {begin, std::max(begin, offset_at(source, position_in(range.at("end"))))};
}

std::string path_in(const Json& params) { return path_of_uri(params.at("textDocument").at("uri").get<std::string>()); }

// Our data as the protocol's, for the length of one answer.
class Encoder {
 public:
  explicit Encoder(const Workspace& workspace) : workspace_(workspace) {}

  // An open document keeps the spelling that the client gave it.
  const std::string& uri(const Source& source) {
    std::string& uri = uris_[&source];
    if (uri.empty()) {
      const std::string path = absolute_path(source.path());
      const auto open = workspace_.documents().find(path);
      uri = open != workspace_.documents().end() ? open->second.uri : uri_of_path(path);
    }
    return uri;
  }

  Json range(const Location& location) {
    const auto position = [&](uint32_t offset) {
      const Position at = positions_.at(*location.source, offset);
      return Json{{"line", at.line}, {"character", at.character}};
    };
    return {{"start", position(location.span.begin)}, {"end", position(location.span.end)}};
  }

  Json place(const Location& location) { return {{"uri", uri(*location.source)}, {"range", range(location)}}; }

  Json diagnostic(const Diagnostic& finding) {
    Json related = Json::array();
    for (const Related& note : finding.related) {
      if (note.location) related.push_back({{"location", place(note.location)}, {"message", note.message}});
    }
    return {{"range", range(finding.location)},
            {"severity", finding.severity == Severity::Error ? 1 : 2},
            {"code", finding.rule},
            {"source", "guardc"},
            {"message",
             finding.help.empty() ? finding.message : fmt::format("{}\nhelp: {}", finding.message, finding.help)},
            {"relatedInformation", std::move(related)}};
  }

  Json quick_fix(const Diagnostic& finding) {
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

  Json symbols(const std::vector<Symbol>& list) {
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

  Json completions(const Source& source, const Completions& found) {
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

 private:
  const Workspace& workspace_;
  Positions positions_;
  std::map<const Source*, std::string> uris_;
};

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

class JsonRpcServer final : public Server {
 public:
  JsonRpcServer(const compile::Outside& outside, Send send) : workspace_(outside), send_(std::move(send)) {}

  void handle(std::string_view text) override {
    std::optional<Json> id = Json();
    const auto fail = [&](Code code, std::string_view message) {
      if (id) send({{"id", *id}, {"error", {{"code", code}, {"message", message}}}});
    };
    try {
      Json message = parse_message(text);
      id = message.contains("id") ? std::optional(message["id"]) : std::nullopt;
      if (!message.contains("method")) return;
      const auto method = message["method"].get<std::string>();
      if (!id) return notice(method, message["params"]);
      Json result = answer(method, message["params"]);
      send({{"id", *id}, {"result", std::move(result)}});
    } catch (const Failure& failure) {
      fail(failure.code, failure.message);
    } catch (const Json::exception& error) {
      fail(Code::InvalidParams, error.what());
    }
  }

  void refuse_oversized() override {
    const std::string message =
        fmt::format("the message is larger than the limit of {} MiB", limits::editor_message_bytes >> 20);
    send({{"id", nullptr}, {"error", {{"code", Code::InvalidRequest}, {"message", message}}}});
  }

  void publish() override {
    if (state_ != State::Running) return;
    std::map<std::string, const Document*> edited;
    for (const auto& [path, document] : workspace_.documents()) {
      if (document.edited) edited[document.uri] = &document;
    }
    if (!workspace_.refresh()) return;

    Encoder encoder(workspace_);
    std::map<std::string, Json> current;
    for (const auto& [uri, document] : edited) current[uri] = Json::array();
    for (const auto& [uri, findings] : published_) current[uri] = Json::array();
    for (const Diagnostic& finding : workspace_.diagnostics()) {
      if (!finding.location) continue;
      Json& list = current[encoder.uri(*finding.location.source)];
      if (list.size() < most_diagnostics_a_file) list.push_back(encoder.diagnostic(finding));
    }
    for (const auto& [uri, findings] : current) {
      const auto document = edited.find(uri);
      if (document == edited.end() && findings == published_[uri]) continue;
      Json params = {{"uri", uri}, {"diagnostics", findings}};
      if (document != edited.end() && document->second->version) params["version"] = *document->second->version;
      send({{"method", "textDocument/publishDiagnostics"}, {"params", std::move(params)}});
    }
    std::erase_if(current, [](const auto& entry) { return entry.second.empty(); });
    published_ = std::move(current);
  }

  void poll_disk() override { workspace_.poll_disk(); }

  std::optional<int> exit_status() const override { return exit_status_; }

 private:
  enum class State : uint8_t { New, Running, ShutDown };

  void send(Json message) {
    message["jsonrpc"] = "2.0";
    send_(message.dump(-1, ' ', false, Json::error_handler_t::replace));
  }

  void notice(const std::string& method, const Json& params) {
    if (method == "exit") exit_status_ = state_ == State::ShutDown ? 0 : 1;
    if (state_ != State::Running) return;
    if (method == "textDocument/didOpen") {
      const Json& opened = params.at("textDocument");
      workspace_.open(path_in(params), {opened.at("uri"), opened.at("text"), version_in(params)});
    } else if (method == "textDocument/didChange") {
      change(params);
    } else if (method == "textDocument/didClose") {
      workspace_.close(path_in(params));
    } else if (method == "textDocument/didSave") {
      workspace_.poll_disk();
    } else if (method == "workspace/didChangeWatchedFiles") {
      workspace_.assume_disk_changed();
    }
  }

  static std::optional<int64_t> version_in(const Json& params) {
    const Json version = params.at("textDocument").value("version", Json());
    return version.is_number_integer() ? std::optional(version.get<int64_t>()) : std::nullopt;
  }

  void change(const Json& params) {
    Document* document = workspace_.edit(path_in(params));
    if (document == nullptr) return;
    document->version = version_in(params);
    for (const Json& edit : params.at("contentChanges")) {
      const Span replaced = edit.contains("range") ? span_in(Source({}, document->text), edit["range"])
                                                   : Span{0, static_cast<uint32_t>(document->text.size())};
      document->text.replace(replaced.begin, replaced.size(), edit.at("text").get<std::string>());
    }
  }

  Json answer(const std::string& method, const Json& params) {
    if (method == "initialize" && state_ == State::New) {
      state_ = State::Running;
      return capabilities();
    }
    if (state_ == State::New) throw Failure{Code::NotInitialized, "`initialize` must come first"};
    if (state_ == State::ShutDown || method == "initialize")
      throw Failure{Code::InvalidRequest, "too late for this request"};
    publish();
    if (method == "shutdown") {
      state_ = State::ShutDown;
      return nullptr;
    }
    const bool at_position =
        method == "textDocument/completion" || method == "textDocument/hover" || method == "textDocument/definition";
    if (!at_position && method != "textDocument/documentSymbol" && method != "textDocument/codeAction") {
      throw Failure{Code::MethodNotFound, "no such method"};
    }
    const auto open = workspace_.documents().find(path_in(params));
    if (open == workspace_.documents().end() || open->second.source == nullptr) return nullptr;
    const Document& document = open->second;
    if (method == "textDocument/codeAction")
      return quick_fixes(document, span_in(*document.source, params.at("range")));

    Encoder encoder(workspace_);
    Diagnostics published_already;
    const kdl::Document tree = kdl::parse(*document.source, published_already);
    if (!at_position) return encoder.symbols(outline(tree));
    const Cursor cursor = cursor_at(tree, offset_at(*document.source, position_in(params.at("position"))));
    if (method == "textDocument/completion")
      return encoder.completions(*document.source, complete(*document.source, cursor, document.analysis));
    const std::optional<Found> found = look_up(cursor, document.analysis);
    if (!found) return nullptr;
    if (method == "textDocument/definition") return found->definition ? encoder.place(found->definition) : Json();
    return {{"contents", {{"kind", "plaintext"}, {"value", found->description}}},
            {"range", encoder.range(found->location)}};
  }

  Json quick_fixes(const Document& document, Span selected) {
    Encoder encoder(workspace_);
    Json actions = Json::array();
    for (const Diagnostic& finding : workspace_.diagnostics()) {
      const Location& at = finding.location;
      if (!finding.fix || !at || at.span.end < selected.begin || at.span.begin > selected.end) continue;
      if (encoder.uri(*at.source) == document.uri) actions.push_back(encoder.quick_fix(finding));
    }
    return actions;
  }

  Workspace workspace_;
  Send send_;
  State state_ = State::New;
  std::optional<int> exit_status_;
  std::map<std::string, Json> published_;
};

}  // namespace

std::unique_ptr<Server> Server::create(const compile::Outside& outside, Send send) {
  return std::make_unique<JsonRpcServer>(outside, std::move(send));
}

}  // namespace guard::lsp

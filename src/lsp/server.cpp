#include "src/lsp/server.h"

#include <fmt/core.h>

#include <unordered_set>

#include "src/base/input_limits.h"
#include "src/lsp/requests.h"

namespace guard::lsp {
namespace {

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

// The parser's own hook for this takes quadratic time over an array of objects.
bool nests_too_deep(std::string_view json) {
  int depth = 0;
  bool in_string = false;
  for (size_t at = 0; at < json.size() && depth <= limits::json_depth; ++at) {
    const char c = json[at];
    if (c == '\\') ++at;
    if (c == '"') in_string = !in_string;
    if (!in_string && (c == '[' || c == '{')) ++depth;
    if (!in_string && (c == ']' || c == '}')) --depth;
  }
  return depth > limits::json_depth;
}

Json parse_message(std::string_view text) {
  if (nests_too_deep(text))
    throw Failure{Code::InvalidRequest, fmt::format("nested deeper than the limit of {}", limits::json_depth)};
  Json message = Json::parse(text, nullptr, false);
  if (message.is_discarded()) throw Failure{Code::Parse, "not JSON"};
  if (!message.is_object()) throw Failure{Code::InvalidRequest, "not a JSON-RPC message"};
  return message;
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

    std::unordered_set<std::string_view> unchanged;
    for (const auto& [path, document] : workspace_.documents()) {
      if (document.same_findings) unchanged.insert(document.uri);
    }
    Encoder encoder(workspace_);
    std::map<std::string, Json> current;
    for (const auto& [uri, document] : edited) current[uri] = Json::array();
    for (const auto& [uri, findings] : published_) {
      if (!unchanged.contains(uri)) current[uri] = Json::array();
    }
    for (const Diagnostic& finding : workspace_.diagnostics()) {
      if (!finding.location) continue;
      const std::string& uri = encoder.uri(*finding.location.source);
      if (unchanged.contains(uri)) continue;
      Json& list = current[uri];
      if (list.size() < most_diagnostics_a_file) list.push_back(encoder.diagnostic(finding));
    }
    for (auto& [uri, findings] : current) {
      const auto document = edited.find(uri);
      if (document == edited.end() && findings == published_[uri]) continue;
      Json params = {{"uri", uri}, {"diagnostics", findings}};
      if (document != edited.end() && document->second->version) params["version"] = *document->second->version;
      send({{"method", "textDocument/publishDiagnostics"}, {"params", std::move(params)}});
      published_[uri] = std::move(findings);
    }
    std::erase_if(published_, [](const auto& entry) { return entry.second.empty(); });
  }

  void poll_disk() override { workspace_.poll_disk(); }

  std::optional<int> exit_status() const override { return exit_status_; }

 private:
  enum class State : uint8_t { New, Running, ShutDown };

  void send(Json message) {
    message["jsonrpc"] = "2.0";
    send_(message.dump(-1, ' ', false, Json::error_handler_t::replace));
  }

  void notice(const std::string& method, Json& params) {
    if (method == "exit") exit_status_ = state_ == State::ShutDown ? 0 : 1;
    if (state_ != State::Running) return;
    if (method == "textDocument/didOpen") {
      Json& opened = params.at("textDocument");
      auto& text = opened.at("text").get_ref<std::string&>();
      workspace_.open(path_in(params), {opened.at("uri"), EditedText(std::move(text)), version_in(params)});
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
      const auto& text = edit.at("text").get_ref<const std::string&>();
      if (const auto range = edit.find("range"); range != edit.end()) {
        document->text.replace(position_in(range->at("start")), position_in(range->at("end")), text);
      } else {
        document->text = EditedText(text);
      }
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
    const Handler handler = handler_of(method);
    if (handler == nullptr) throw Failure{Code::MethodNotFound, "no such method"};
    const auto open = workspace_.documents().find(path_in(params));
    if (open == workspace_.documents().end() || open->second.source == nullptr) return nullptr;
    return handler({workspace_, open->second, params});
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

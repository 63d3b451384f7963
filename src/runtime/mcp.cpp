#include "src/runtime/mcp.h"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <list>

#include "src/base/input_limits.h"
#include "src/base/scalar_text.h"
#include "src/base/text.h"
#include "src/runtime/json_text.h"
#include "src/runtime/service.h"
#include "src/runtime/tool_list.h"

namespace guard {
namespace {

using simdjson::SUCCESS;
using simdjson::dom::element;

constexpr std::string_view stateless_version = "2026-07-28";
constexpr std::array<std::string_view, 4> handshake_versions = {"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"};
// A manifest never changes under a running server, but the server may be restarted with another.
constexpr std::string_view cache_hints = R"("ttlMs":60000,"cacheScope":"private")";
constexpr size_t max_batch = 64;

enum RpcError : int16_t {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  HeaderMismatch = -32020,
  UnsupportedVersion = -32022,
};

enum HttpStatus : int16_t { Ok = 200, Accepted = 202, BadRequest = 400, NotFound = 404 };

bool is_handshake_version(std::string_view version) {
  return std::find(handshake_versions.begin(), handshake_versions.end(), version) != handshake_versions.end();
}

std::string supported_versions() {
  std::string list = "[" + json_string(stateless_version);
  for (const std::string_view version : handshake_versions) append_json_string(list += ',', version);
  return list + ']';
}

std::string error_json(std::string_view id, RpcError code, std::string_view message, std::string_view data = {}) {
  return fmt::format(R"({{"jsonrpc":"2.0","id":{},"error":{{"code":{},"message":{}{}{}}}}})", id,
                     static_cast<int>(code), json_string(message), data.empty() ? "" : R"(,"data":)", data);
}

template <class T>
std::optional<T> member(const std::optional<element>& object, std::string_view key) {
  T value{};
  if (!object || (*object)[key].get(value) != SUCCESS) return std::nullopt;
  return value;
}

// As JSON text, or empty if it cannot be an id.
std::string id_text(element id) {
  std::string text;
  if (int64_t integer = 0; id.get(integer) == SUCCESS) {
    append_number(text, integer);
  } else if (id.is_string() || id.is_number()) {
    text = simdjson::minify(id);
  }
  return text;
}

// A huge number, half a surrogate pair or deep nesting spoils the whole parse. The id still lets a client stop waiting.
std::string salvaged_id(std::string_view message) {
  simdjson::ondemand::parser parser;
  const simdjson::padded_string padded(message);
  auto document = parser.iterate(padded);
  auto id = document["id"];
  if (int64_t integer = 0; id.get(integer) == SUCCESS) return std::to_string(integer);
  std::string_view text;
  return id.get(text) == SUCCESS ? json_string(text) : "null";
}

}  // namespace

// One request and its reply.
class McpServer::Exchange {
 public:
  // Lists a call, or cancels one, at once. All else waits for `answer`.
  Exchange(const McpServer& server, McpChannel& channel, element message, std::string& reply)
      : server_(server),
        channel_(channel),
        headers_(channel.headers()),
        message_(message),
        reply_(reply),
        given_id_(member<element>(message, "id")),
        id_(given_id_ ? id_text(*given_id_) : ""),
        method_(member<std::string_view>(message, "method")),
        params_(member<element>(message, "params")) {
    // Over HTTP, only a session tells one client's ids from another's.
    if (headers_ != nullptr && !headers_->session) return;
    const std::string_view client = headers_ != nullptr ? std::string_view(*headers_->session) : "";
    if (method_ == "tools/call" && !id_.empty()) {
      listed_.emplace(server_.running_, RunningCalls::Key{client, id_});
    } else if (method_ == "notifications/cancelled" && !given_id_) {
      if (const auto id = member<element>(params_, "requestId")) server_.running_.cancel({client, id_text(*id)});
    }
  }

  int answer() {
    // We send no requests, so a response needs no attention.
    if (!method_ && (member<element>(message_, "result") || member<element>(message_, "error"))) return Accepted;
    if (member<std::string_view>(message_, "jsonrpc") != "2.0" || !method_ || (given_id_ && id_.empty())) {
      return refuse(BadRequest, InvalidRequest, "not a JSON-RPC 2.0 request with a string or number as its id");
    }
    if (!given_id_) return Accepted;
    if (const auto refused = negotiate()) return *refused;

    if (method_ == "tools/call") return call_tool();
    if (method_ == "tools/list") return list_tools();
    if (stateless_ && method_ == "server/discover") {
      return succeed(
          fmt::format(R"("supportedVersions":{},{},{})", supported_versions(), server_.introduction_, cache_hints));
    }
    if (!stateless_ && method_ == "initialize") return initialize();
    if (!stateless_ && method_ == "ping") return succeed("");
    return refuse(stateless_ ? NotFound : Ok, MethodNotFound, "method not found");
  }

  // Only 2025-03-26 has batches.
  static int answer_batch(const McpServer& server, McpChannel& channel, simdjson::dom::array batch,
                          std::string& reply) {
    const McpHeaders* headers = channel.headers();
    if (batch.size() == 0 || batch.size() > max_batch ||
        (headers != nullptr && headers->protocol_version.value_or("2025-03-26") != "2025-03-26")) {
      reply += refusal(fmt::format("a batch takes protocol version 2025-03-26 and 1 to {} messages", max_batch));
      return BadRequest;
    }
    std::string one;
    std::list<Exchange> exchanges;
    for (const element message : batch) exchanges.emplace_back(server, channel, message, one);
    channel.on_listed();
    int status = Accepted;
    char separator = '[';
    for (Exchange& exchange : exchanges) {
      one.clear();
      if (exchange.answer() != Accepted) status = Ok;
      if (!one.empty()) (reply += std::exchange(separator, ',')) += one;
    }
    if (separator != '[') reply += ']';
    return status;
  }

 private:
  // Tells the era from the request, and gives a status if it had to refuse.
  std::optional<int> negotiate() {
    const auto meta = member<element>(params_, "_meta");
    const auto stated = member<std::string_view>(meta, "io.modelcontextprotocol/protocolVersion");
    std::optional<std::string_view> in_header;
    if (headers_ != nullptr) in_header = headers_->protocol_version;
    if (headers_ != nullptr && stated && stated != in_header) return mismatch("MCP-Protocol-Version");

    const auto version = stated ? stated : in_header;
    if (method_ == "initialize" && !stated) return std::nullopt;
    if (version && version != stateless_version && !is_handshake_version(*version)) {
      return refuse(BadRequest, UnsupportedVersion, "unsupported protocol version",
                    fmt::format(R"({{"supported":{},"requested":{}}})", supported_versions(), json_string(*version)));
    }
    stateless_ = version == stateless_version || method_ == "server/discover";
    if (!stateless_) return std::nullopt;
    if (!stated || !member<simdjson::dom::object>(meta, "io.modelcontextprotocol/clientCapabilities")) {
      return refuse(
          BadRequest, InvalidParams,
          "_meta needs io.modelcontextprotocol/protocolVersion and io.modelcontextprotocol/clientCapabilities");
    }
    if (headers_ == nullptr) return std::nullopt;
    if (headers_->method != method_) return mismatch("Mcp-Method");
    if (const auto name = member<std::string_view>(params_, "name"); name && method_ == "tools/call") {
      if (headers_->name != name && headers_->name != fmt::format("=?base64?{}?=", base64(*name))) {
        return mismatch("Mcp-Name");
      }
    }
    return std::nullopt;
  }

  int initialize() {
    channel_.on_initialize();
    const auto asked = member<std::string_view>(params_, "protocolVersion");
    const std::string_view version = asked && is_handshake_version(*asked) ? *asked : handshake_versions.front();
    return succeed(fmt::format(R"("protocolVersion":"{}","serverInfo":{},{})", version, server_.server_info_,
                               server_.introduction_));
  }

  int list_tools() {
    if (member<std::string_view>(params_, "cursor")) return refuse(Ok, InvalidParams, "unknown cursor");
    begin_result();
    reply_.append(R"("tools":)").append(tool_list_json(*server_.service_.manifest()));
    if (stateless_) reply_.append(",").append(cache_hints);
    return end_result();
  }

  // To the handshake versions, a lost connection is no cancellation.
  bool cancelled() const { return (listed_ && listed_->cancelled()) || (stateless_ && channel_.closed()); }

  int call_tool() {
    const auto name = member<std::string_view>(params_, "name");
    if (!name) return refuse(Ok, InvalidParams, "tools/call needs the name of a tool");
    const auto arguments = member<element>(params_, "arguments");
    Outcome outcome = server_.service_.call(*name, arguments ? &*arguments : nullptr, [this] { return cancelled(); });
    if (cancelled()) return Ok;
    if (!outcome && !server_.service_.serves(*name)) return refuse(Ok, InvalidParams, outcome.error().message);

    const std::string json = outcome ? std::move(outcome->json) : failure_json(outcome.error());
    begin_result();
    append_json_string(reply_ += R"("content":[{"type":"text","text":)", json);
    reply_.append(R"(}],"structuredContent":)")
        .append(json)
        .append(outcome ? R"(,"isError":false)" : R"(,"isError":true)");
    return end_result();
  }

  void begin_result() {
    reply_.append(R"({"jsonrpc":"2.0","id":)").append(id_).append(R"(,"result":{)");
    if (!stateless_) return;
    reply_.append(R"("resultType":"complete","_meta":{"io.modelcontextprotocol/serverInfo":)")
        .append(server_.server_info_)
        .append("},");
  }

  int end_result() {
    reply_ += "}}";
    return Ok;
  }

  int succeed(std::string_view members) {
    begin_result();
    reply_ += members;
    return end_result();
  }

  int refuse(HttpStatus status, RpcError code, std::string_view message, std::string_view data = {}) {
    reply_ += error_json(id_.empty() ? "null" : id_, code, message, data);
    return status;
  }

  int mismatch(std::string_view header) {
    return refuse(BadRequest, HeaderMismatch, fmt::format("the {} header is missing or differs from the body", header));
  }

  const McpServer& server_;
  McpChannel& channel_;
  const McpHeaders* headers_;
  const element message_;
  std::string& reply_;
  const std::optional<element> given_id_;
  const std::string id_;
  const std::optional<std::string_view> method_;
  const std::optional<element> params_;
  std::optional<RunningCalls::Entry> listed_;
  bool stateless_ = false;
};

McpServer::McpServer(Service& service, std::string_view version)
    : service_(service),
      server_info_(fmt::format(R"({{"name":{},"version":{}}})", json_string(manifest::view(service.manifest()->name())),
                               json_string(version))),
      introduction_(R"("capabilities":{"tools":{}})") {
  const std::string_view instructions = manifest::view(service.manifest()->instructions());
  if (!instructions.empty()) append_json_string(introduction_ += R"(,"instructions":)", instructions);
}

std::string McpServer::refusal(std::string_view reason) { return error_json("null", InvalidRequest, reason); }

std::string McpServer::too_large() {
  return refusal(fmt::format("the message is larger than the limit of {} MiB", limits::mcp_message_bytes >> 20));
}

int McpServer::handle(std::string_view message, std::string& reply, McpChannel& channel) const {
  constexpr size_t usual_message_bytes = 4096;
  constexpr size_t largest_kept_bytes = size_t{256} << 10;
  if (message.size() > limits::mcp_message_bytes) {
    reply += too_large();
    return BadRequest;
  }
  if (message.starts_with(byte_order_mark)) message.remove_prefix(byte_order_mark.size());
  // A parser never shrinks, so a large message gets one of its own.
  thread_local simdjson::dom::parser kept;
  simdjson::dom::parser passing;
  simdjson::dom::parser& parser = message.size() > largest_kept_bytes ? passing : kept;
  element root;
  auto error = parser.capacity() > 0 ? SUCCESS : parser.allocate(usual_message_bytes, limits::json_depth);
  if (error == SUCCESS) error = parser.parse(message.data(), message.size()).get(root);
  if (error != SUCCESS) {
    reply += error_json(salvaged_id(message), ParseError,
                        error == simdjson::DEPTH_ERROR
                            ? fmt::format("the message nests deeper than the limit of {} levels", limits::json_depth)
                            : fmt::format("cannot read the message as JSON: {}", simdjson::error_message(error)));
    return BadRequest;
  }

  if (root.is_array()) return Exchange::answer_batch(*this, channel, root.get_array().value_unsafe(), reply);
  Exchange exchange(*this, channel, root, reply);
  channel.on_listed();
  return exchange.answer();
}

}  // namespace guard

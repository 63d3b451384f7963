#include "src/guardrun/http_transport.h"

#include <fmt/core.h>
#include <httplib.h>
#include <poll.h>
#include <sodium.h>

#include "src/base/input_limits.h"
#include "src/base/scalar_text.h"
#include "src/base/text.h"
#include "src/drivers/dsn_text.h"
#include "src/guardrun/http_channel.h"

namespace guard {
namespace {

using httplib::Request;
using httplib::Response;

constexpr const char* json_type = "application/json";

struct Refusal {
  int status;
  std::string_view reason;
};

// Only by its spelling: what another name resolves to can change.
bool is_loopback(const std::string& host) {
  in_addr address{};
  return host == "localhost" || host == "::1" ||
         (::inet_pton(AF_INET, host.c_str(), &address) == 1 && ntohl(address.s_addr) >> 24 == IN_LOOPBACKNET);
}

bool is_endpoint(std::string_view path) { return is_one_of(path, {"/mcp", "/mcp/", "/"}); }

bool origin_allowed(std::string_view origin, const HttpOptions& options) {
  const auto& allowed = options.allowed_origins;
  if (std::any_of(allowed.begin(), allowed.end(),
                  [&](const auto& one) { return equal_ignoring_ascii_case(one, origin); })) {
    return true;
  }
  const auto [scheme, rest] = split_at(origin, ':');
  if (!is_one_of(scheme, {"http", "https"}) || !rest.starts_with("//")) return false;
  const auto [host, port] = split_host_and_port(rest.substr(2));
  return is_loopback(std::string(host)) && (port.empty() || parse_number<uint16_t>(port));
}

bool authorized(const Request& request, const std::string& token) {
  const std::string header = request.get_header_value("Authorization");
  const auto [scheme, rest] = split_at(header, ' ');
  const std::string_view given = trim(rest);
  return token.empty() || (equal_ignoring_ascii_case(scheme, "Bearer") && given.size() == token.size() &&
                           sodium_memcmp(given.data(), token.data(), token.size()) == 0);
}

std::optional<Refusal> refusal_of(const Request& request, const HttpOptions& options) {
  if (request.has_header("Origin") && !origin_allowed(request.get_header_value("Origin"), options)) {
    return Refusal{403, "this Origin is not allowed"};
  }
  if (!authorized(request, options.bearer_token)) return Refusal{401, "a valid bearer token is required"};
  if (!is_endpoint(request.path)) return Refusal{404, "the endpoint is /mcp"};
  if (request.method != "POST") return Refusal{405, "the endpoint takes only POST"};
  if (!equal_ignoring_ascii_case(trim(split_at(request.get_header_value("Content-Type"), ';').first), json_type)) {
    return Refusal{415, "the Content-Type must be application/json"};
  }
  return std::nullopt;
}

void refuse(const Refusal& refusal, Response& response) {
  response.status = refusal.status;
  if (refusal.status == 401) response.set_header("WWW-Authenticate", "Bearer");
  if (refusal.status == 405) response.set_header("Allow", "POST");
  response.set_content(McpServer::refusal(refusal.reason), json_type);
}

void answer_post(const McpServer& server, const HttpOptions& options, const Request& request, Response& response,
                 const httplib::ContentReader& read_body) {
  const auto refusal = refusal_of(request, options);
  // A refused body is read too, within reason: closing on unread data would cost the client our answer.
  std::string body;
  size_t size = 0;
  const bool complete = !request.is_multipart_form_data() && read_body([&](const char* data, size_t count) {
    size += count;
    if (!refusal && size <= limits::mcp_message_bytes) body.append(data, count);
    return size <= 4 * limits::mcp_message_bytes;
  });
  if (refusal) return refuse(*refusal, response);
  if (size > limits::mcp_message_bytes) {
    response.status = 413;
    return response.set_content(McpServer::too_large(), json_type);
  }
  if (!complete) return refuse({400, "the body is incomplete"}, response);

  // Otherwise httplib compresses the answer, with Brotli at its slowest.
  const_cast<Request&>(request).headers.erase("Accept-Encoding");
  // It would also send each part that a Range names, thousands of times over, though HTTP has ranges only for GET.
  const_cast<Request&>(request).ranges.clear();
  HttpChannel channel(request, response);
  response.status = server.handle(body, response.body, channel);
  // A request must get JSON or a stream. That of a cancelled call ends with no event.
  if (response.status != 202)
    response.set_header("Content-Type", response.body.empty() ? "text/event-stream" : json_type);
}

tl::expected<void, std::string> serve(const McpServer& server, const HttpOptions& options, size_t threads,
                                      int stop_signal) {
  auto [host_text, port_text] = split_host_and_port(options.address);
  if (port_text.empty()) std::swap(host_text, port_text);
  const std::string host(host_text.empty() ? "127.0.0.1" : host_text);
  const auto wanted_port = parse_number<uint16_t>(port_text);
  if (!wanted_port) return tl::unexpected<std::string>("--http takes HOST:PORT or PORT");
  if (!is_loopback(host) && options.bearer_token.empty()) {
    return tl::unexpected(
        fmt::format("{} is not a loopback address, so it needs a bearer token: set GUARDRUN_TOKEN", host));
  }

  httplib::Server http;
  http.new_task_queue = [&] { return new httplib::ThreadPool(threads); };
  // One request a connection. An idle connection would hold a thread, and httplib would take the unread body of a
  // request that it refuses for another request, with whatever Origin that body claims.
  http.set_keep_alive_max_count(1);
  http.set_tcp_nodelay(true);
  int listener = -1;
  // httplib's default, SO_REUSEPORT, would let a second server share the port in silence.
  http.set_socket_options([&](int socket) {
    const int yes = 1;
    ::setsockopt(listener = socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  http.set_pre_routing_handler([&](const Request& request, Response& response) {
    if (request.method == "POST" && is_endpoint(request.path)) {
      return httplib::Server::HandlerResponse::Unhandled;
    }
    refuse(*refusal_of(request, options), response);
    return httplib::Server::HandlerResponse::Handled;
  });
  http.Post(".*", [&](const Request& request, Response& response, const httplib::ContentReader& read_body) {
    answer_post(server, options, request, response, read_body);
  });

  const int port = *wanted_port == 0                       ? http.bind_to_any_port(host)
                   : http.bind_to_port(host, *wanted_port) ? *wanted_port
                                                           : -1;
  if (port < 0) return tl::unexpected(fmt::format("cannot listen on {}: {}", options.address, std::strerror(errno)));
  // httplib's backlog of 5 would stall a burst of calls.
  ::listen(listener, SOMAXCONN);
  const bool ipv6 = host.find(':') != std::string::npos;
  fmt::print(stderr, "guardrun: listening on http://{}:{}/mcp\n", ipv6 ? "[" + host + "]" : host, port);

  std::atomic<bool> finished = false;
  std::thread accepting([&] {
    http.listen_after_bind();
    finished = true;
  });
  constexpr int check_interval_ms = 500;
  pollfd stop{.fd = stop_signal, .events = POLLIN};
  bool stopped = false;
  while (!finished && !stopped) stopped = ::poll(&stop, 1, check_interval_ms) > 0 && http.is_running();
  if (stopped) http.stop();
  accepting.join();
  if (!stopped) return tl::unexpected<std::string>("the listening socket failed");
  return {};
}

}  // namespace

extern "C" const HttpTransport guard_module{serve};

}  // namespace guard

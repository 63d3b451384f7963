#include "src/guardrun/http_channel.h"

#include <fmt/core.h>
#include <netdb.h>
#include <poll.h>

#include <random>

#include "src/base/scalar_text.h"

namespace guard {
namespace {

std::optional<std::string> header_of(const httplib::Request& request, const char* name) {
  return request.has_header(name) ? std::optional(request.get_header_value(name)) : std::nullopt;
}

bool has_address(int socket, decltype(::getpeername) end, std::string_view host, int port) {
  sockaddr_storage storage{};
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof storage;
  std::array<char, NI_MAXHOST> its_host{};
  std::array<char, NI_MAXSERV> its_port{};
  return end(socket, address, &size) == 0 &&
         ::getnameinfo(address, size, its_host.data(), its_host.size(), its_port.data(), its_port.size(),
                       NI_NUMERICHOST | NI_NUMERICSERV) == 0 &&
         its_host.data() == host && parse_number<int>(its_port.data()) == port;
}

// httplib keeps the socket to itself, but it is among the lowest descriptors. None if the client has reset it.
int socket_of(const httplib::Request& request) {
  constexpr int most_descriptors = 1 << 16;
  for (int socket = 0; socket < most_descriptors; ++socket) {
    if (has_address(socket, ::getpeername, request.remote_addr, request.remote_port) &&
        has_address(socket, ::getsockname, request.local_addr, request.local_port)) {
      return socket;
    }
  }
  return -1;
}

}  // namespace

HttpChannel::HttpChannel(const httplib::Request& request, httplib::Response& response)
    : request_(request),
      response_(response),
      headers_{header_of(request, "MCP-Protocol-Version"), header_of(request, "Mcp-Method"),
               header_of(request, "Mcp-Name"), header_of(request, "Mcp-Session-Id")} {}

// The server keeps no record of it. The client repeats it, and so can cancel its own calls and nobody else's.
void HttpChannel::on_initialize() {
  std::random_device random;
  response_.set_header("Mcp-Session-Id",
                       fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random()));
}

bool HttpChannel::closed() const {
  // This spares a quick call the search.
  if (Clock::now() - arrival_ < cancellation_interval) return false;
  std::call_once(socket_found_, [&] { socket_ = socket_of(request_); });
  pollfd watched{.fd = socket_, .events = POLLRDHUP};
  return socket_ < 0 || ::poll(&watched, 1, 0) > 0;
}

}  // namespace guard

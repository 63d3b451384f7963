#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace guard {

class Service;

// The HTTP headers that repeat parts of a message.
struct McpHeaders {
  std::optional<std::string> protocol_version;
  std::optional<std::string> method;
  std::optional<std::string> name;
};

// The Model Context Protocol, apart from its transport: the handshake versions and 2026-07-28, side by side.
// It keeps nothing between messages. Safe to share between threads.
class McpServer {
 public:
  McpServer(Service& service, std::string_view version);

  // Appends the reply, if `message` calls for one, as a single line without its line break. Gives the HTTP status.
  int handle(std::string_view message, std::string& reply, const McpHeaders* headers = nullptr) const;

  // The reply to a message that its transport refuses unread.
  static std::string refusal(std::string_view reason);
  static std::string too_large();

 private:
  class Exchange;

  Service& service_;
  std::string server_info_;
  std::string introduction_;  // the members that `initialize` and `server/discover` share
};

}  // namespace guard

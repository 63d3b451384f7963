#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "src/runtime/running_calls.h"

namespace guard {

class Service;

// The HTTP headers that the protocol defines.
struct McpHeaders {
  std::optional<std::string> protocol_version;
  std::optional<std::string> method;
  std::optional<std::string> name;
  std::optional<std::string> session;
};

// What the protocol needs of the transport that brought one message.
class McpChannel {
 public:
  virtual ~McpChannel() = default;

  // None outside HTTP.
  virtual const McpHeaders* headers() const { return nullptr; }
  // The message has had its effect on the list of running calls, so those after it may now overtake it.
  virtual void on_listed() {}
  // The message is a client's handshake.
  virtual void on_initialize() {}
  // Whether the client has hung up. Any thread may ask.
  virtual bool closed() const { return false; }
};

// The Model Context Protocol, apart from its transport: the handshake versions and 2026-07-28, side by side.
// It keeps nothing of a message that has been answered. Safe to share between threads.
class McpServer {
 public:
  McpServer(Service& service, std::string_view version);

  // Appends the reply, if `message` calls for one, as a single line without its line break. Gives the HTTP status,
  // which is 200 without a reply for a cancelled call.
  int handle(std::string_view message, std::string& reply, McpChannel& channel) const;

  // The reply to a message that its transport refuses unread.
  static std::string refusal(std::string_view reason);
  static std::string too_large();

 private:
  class Exchange;

  Service& service_;
  std::string server_info_;
  std::string introduction_;  // the members that `initialize` and `server/discover` share
  mutable RunningCalls running_;
};

}  // namespace guard

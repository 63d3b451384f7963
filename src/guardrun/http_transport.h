#pragma once

#include <string>
#include <tl/expected.hpp>
#include <vector>

#include "src/runtime/mcp.h"

namespace guard {

struct HttpOptions {
  std::string address;  // HOST:PORT, [IPv6]:PORT, or a port alone for 127.0.0.1
  std::string bearer_token;
  std::vector<std::string> allowed_origins;
};

struct HttpTransport {
  // Serves Streamable HTTP until `stop_signal` is readable, and answers all that was asked by then.
  tl::expected<void, std::string> (*serve)(const McpServer& server, const HttpOptions& options, size_t threads,
                                           int stop_signal);
};

}  // namespace guard

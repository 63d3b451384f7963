#pragma once

#include "src/runtime/mcp.h"

namespace guard {

struct StdioThreads {
  size_t most;
  size_t for_quick_calls;  // how many share a burst of calls, even if each is quick
};

// Serves standard input until it ends or `stop_signal` is readable, and answers all that was asked by then.
// False if the answers could not be written.
bool serve_stdio(const McpServer& server, StdioThreads threads, int stop_signal);

}  // namespace guard

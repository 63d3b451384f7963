#pragma once

#include "src/runtime/mcp.h"

namespace guard {

// Serves standard input until it ends or `stop_signal` is readable, and answers all that was asked by then.
// False if the answers could not be written.
bool serve_stdio(const McpServer& server, size_t max_threads, int stop_signal);

}  // namespace guard

#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "src/compile/analyze.h"

namespace guard::lsp {

// The language server, one JSON-RPC message at a time.
class Server {
 public:
  using Send = std::function<void(std::string_view message)>;

  static std::unique_ptr<Server> create(const compile::Outside& outside, Send send);
  virtual ~Server() = default;

  virtual void handle(std::string_view message) = 0;
  // Answers a message that was too large to read.
  virtual void refuse_oversized() = 0;
  // Publishes what the messages so far have changed. Call it when none is waiting, so that a burst of edits is checked
  // once.
  virtual void publish() = 0;
  virtual void poll_disk() = 0;
  // Set once the client has said `exit`.
  virtual std::optional<int> exit_status() const = 0;
};

// Serves standard input and output, and gives the exit status.
int serve(const compile::Outside& outside);

}  // namespace guard::lsp

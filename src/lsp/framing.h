#pragma once

#include <string>
#include <string_view>

#include "src/lsp/server.h"

namespace guard::lsp {

// Cuts a stream of bytes into messages, by their Content-Length headers.
class Framing {
 public:
  // Hands each complete message to the server. False if the stream is not the protocol's.
  bool feed(std::string_view bytes, Server& server);

 private:
  std::string pending_;
  size_t to_skip_ = 0;  // what is left of the last message, which may be too large to keep
};

}  // namespace guard::lsp

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <stdexcept>

#include "src/lsp/framing.h"
#include "src/lsp/server.h"

namespace guard::lsp {
namespace {

// Few editors watch files that are not open, so the server looks whenever it has been idle this long.
constexpr int disk_poll_milliseconds = 300;

bool input_within(int milliseconds) {
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  return ::poll(&input, 1, milliseconds) > 0;
}

void write_message(std::string_view message) {
  fmt::print("Content-Length: {}\r\n\r\n{}", message.size(), message);
  if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write to the editor");
}

}  // namespace

int serve(const compile::Outside& outside) {
  const std::unique_ptr<Server> server = Server::create(outside, write_message);
  Framing framing;
  std::array<char, size_t{64} << 10> buffer{};
  while (!server->exit_status()) {
    if (!input_within(0)) server->publish();
    if (!input_within(disk_poll_milliseconds)) {
      server->poll_disk();
      continue;
    }
    const ssize_t count = ::read(STDIN_FILENO, buffer.data(), buffer.size());
    if (count <= 0) {
      server->publish();
      return 1;
    }
    if (!framing.feed({buffer.data(), static_cast<size_t>(count)}, *server)) {
      throw std::runtime_error("the input is not the language server protocol: a message has no Content-Length");
    }
  }
  return *server->exit_status();
}

}  // namespace guard::lsp

#include "src/lsp/framing.h"

#include <charconv>

#include "src/base/input_limits.h"
#include "src/base/text.h"

namespace guard::lsp {
namespace {

constexpr size_t most_header_bytes = 4096;

std::optional<size_t> content_length(std::string_view headers) {
  constexpr std::string_view name = "content-length:";
  const size_t found = ascii_lower(headers).find(name);
  if (found == std::string::npos) return std::nullopt;
  const std::string_view value = trim(headers.substr(found + name.size()));
  size_t length = 0;
  if (std::from_chars(value.data(), value.data() + value.size(), length).ec != std::errc()) return std::nullopt;
  return length;
}

}  // namespace

bool Framing::feed(std::string_view bytes, Server& server) {
  constexpr std::string_view end_of_headers = "\r\n\r\n";
  pending_.append(bytes);
  std::string_view rest = pending_;
  while (!server.exit_status()) {
    const size_t skipped = std::min(to_skip_, rest.size());
    rest.remove_prefix(skipped);
    to_skip_ -= skipped;
    const size_t headers = rest.substr(0, most_header_bytes).find(end_of_headers);
    if (headers == std::string_view::npos) {
      if (rest.size() >= most_header_bytes) return false;
      break;
    }
    const std::optional<size_t> length = content_length(rest.substr(0, headers));
    if (!length) return false;
    const std::string_view body = rest.substr(headers + end_of_headers.size());
    if (*length > limits::editor_message_bytes) {
      server.refuse_oversized();
    } else if (body.size() >= *length) {
      server.handle(body.substr(0, *length));
    } else {
      break;
    }
    rest = body;
    to_skip_ = *length;
  }
  pending_.erase(0, pending_.size() - rest.size());
  // One large message should not hold its memory for good.
  if (pending_.empty()) pending_.shrink_to_fit();
  return true;
}

}  // namespace guard::lsp

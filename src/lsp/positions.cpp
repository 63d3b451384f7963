#include "src/lsp/positions.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "src/base/files.h"
#include "src/base/scalar_text.h"
#include "src/base/text.h"

namespace guard::lsp {
namespace {

// The UTF-16 code units of the character that this byte of UTF-8 starts.
uint32_t units_of(char byte) {
  const auto value = static_cast<unsigned char>(byte);
  return !starts_code_point(byte) ? 0 : value >= 0xF0 ? 2 : 1;
}

}  // namespace

Position Positions::at(const Source& source, uint32_t offset) {
  const uint32_t line = source.line_of(offset);
  if (source_ != &source || position_.line != line) {
    source_ = &source;
    offset_ = source.line_span(line).begin;
    position_ = {line, 0};
  }
  const std::string_view text = source.text();
  offset = std::clamp<uint32_t>(offset, source.line_span(line).begin, text.size());
  while (offset_ < offset) position_.character += units_of(text[offset_++]);
  while (offset_ > offset) position_.character -= units_of(text[--offset_]);
  return position_;
}

uint32_t offset_at(const Source& source, Position position) {
  const std::string_view text = source.text();
  if (position.line >= source.line_count()) return text.size();
  const Span line = source.line_span(position.line);
  uint32_t offset = line.begin;
  for (uint32_t units = 0; offset < line.end && (units < position.character || units_of(text[offset]) == 0); ++offset) {
    units += units_of(text[offset]);
  }
  return offset;
}

std::string path_of_uri(std::string_view uri) {
  if (!uri.starts_with("file:")) return absolute_path(std::string(uri));
  uri.remove_prefix(std::string_view("file:").size());
  if (uri.starts_with("//")) uri.remove_prefix(std::min(uri.find('/', 2), uri.size()));
  return absolute_path(percent_decoded(uri));
}

std::string uri_of_path(const std::string& path) {
  std::string uri = "file://";
  for (const char c : path) {
    const auto byte = static_cast<unsigned char>(c);
    const bool plain = std::isalnum(byte) != 0 || std::string_view("/-._~").find(c) != std::string_view::npos;
    uri += plain ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

}  // namespace guard::lsp

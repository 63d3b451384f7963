#include "src/lsp/positions.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "src/base/files.h"
#include "src/base/scalar_text.h"
#include "src/base/text.h"

namespace guard::lsp {
namespace {

constexpr uint32_t block_bytes = 256;

// The UTF-16 code units of the character that this byte of UTF-8 starts.
uint32_t units_of(char byte) {
  const auto value = static_cast<unsigned char>(byte);
  return !starts_code_point(byte) ? 0 : value >= 0xF0 ? 2 : 1;
}

}  // namespace

uint32_t units_in(std::string_view text) {
  uint32_t units = 0;
  for (const char byte : text) units += units_of(byte);
  return units;
}

uint32_t Positions::units_before(const Source& source, uint32_t offset) {
  std::vector<uint32_t>& before = units_before_block_.try_emplace(&source, 1, 0).first->second;
  const size_t block = offset / block_bytes;
  while (before.size() <= block) {
    before.push_back(before.back() + units_in(source.text().substr((before.size() - 1) * block_bytes, block_bytes)));
  }
  return before[block] + units_in(source.text().substr(block * block_bytes, offset % block_bytes));
}

Position Positions::at(const Source& source, uint32_t offset) {
  const uint32_t line = source.line_of(offset);
  const uint32_t begin = source.line_span(line).begin;
  offset = std::clamp<uint32_t>(offset, begin, source.text().size());
  if (offset - begin <= block_bytes) return {line, units_in(source.text().substr(begin, offset - begin))};
  return {line, units_before(source, offset) - units_before(source, begin)};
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

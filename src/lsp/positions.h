#pragma once

// How the protocol names places: file URIs, and lines and UTF-16 code units from 0.

#include <compare>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "src/base/source.h"

namespace guard::lsp {

struct Position {
  uint32_t line = 0;
  uint32_t character = 0;
  friend auto operator<=>(const Position&, const Position&) = default;
};

// The UTF-16 code units of the characters that start in this UTF-8.
uint32_t units_in(std::string_view text);

// The sources must outlive it. It indexes those with long lines.
class Positions {
 public:
  Position at(const Source& source, uint32_t offset);

 private:
  uint32_t units_before(const Source& source, uint32_t offset);

  std::map<const Source*, std::vector<uint32_t>> units_before_block_;
};

// A position past the end of its line or file is that end.
uint32_t offset_at(const Source& source, Position position);

// Another kind of URI, such as that of an unsaved buffer, is its own path.
std::string path_of_uri(std::string_view uri);
std::string uri_of_path(const std::string& path);

}  // namespace guard::lsp

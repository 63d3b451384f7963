#pragma once

// How the protocol names places: file URIs, and lines and UTF-16 code units from 0.

#include <string>
#include <string_view>

#include "src/base/source.h"

namespace guard::lsp {

struct Position {
  uint32_t line = 0;
  uint32_t character = 0;
};

// Cheapest when asked in order: it counts on from the last offset of the same line.
class Positions {
 public:
  Position at(const Source& source, uint32_t offset);

 private:
  const Source* source_ = nullptr;
  uint32_t offset_ = 0;
  Position position_;
};

// A position past the end of its line or file is that end.
uint32_t offset_at(const Source& source, Position position);

// Another kind of URI, such as that of an unsaved buffer, is its own path.
std::string path_of_uri(std::string_view uri);
std::string uri_of_path(const std::string& path);

}  // namespace guard::lsp

#pragma once

#include <optional>

#include "grammar/guardfile/nodes.h"
#include "grammar/kdl/document.h"

namespace guard::lsp {

// What stands at an offset of a guardfile. It points into the document.
struct Cursor {
  uint32_t offset = 0;
  guardfile::Place place = guardfile::Place::File;  // of the innermost block
  kdl::Node parent;
  kdl::Node node;  // whose head it is in; null between nodes
  const guardfile::NodeSpec* spec = nullptr;
  kdl::Entry entry;  // that it touches, if any

  // Inside the string of a `statement`.
  std::optional<EmbeddedText> statement;
  uint32_t statement_offset = 0;

  bool touches(const Location& location) const {
    return location && location.span.begin <= offset && offset <= location.span.end;
  }
};

Cursor cursor_at(const kdl::Document& document, uint32_t offset);

}  // namespace guard::lsp

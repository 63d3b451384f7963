#include "src/lsp/cursor.h"

#include "src/base/text.h"

namespace guard::lsp {
namespace {

bool in_block(const kdl::Node& node, uint32_t offset) {
  if (!node.has_block() || offset <= node.opening_brace().span.begin) return false;
  const Location whole = node.location();
  // A block that is never closed runs to the end of the file.
  return offset < whole.span.end ||
         (node.document().misshapen && trim(whole.source->text().substr(whole.span.end)).empty());
}

// The head goes on over the blanks after its last entry, where the next one would be typed.
bool in_head(const kdl::Node& node, uint32_t offset) {
  const Location head = node.head();
  if (offset < head.span.begin) return false;
  if (offset <= head.span.end) return true;
  const std::string_view gap = head.source->text().substr(head.span.end, offset - head.span.end);
  // A half-typed entry, such as `type=`, is missing from the head.
  return (node.damaged() ? gap.find_first_of("\r\n;{}") : gap.find_first_not_of(" \t")) == std::string_view::npos;
}

void enter_statement(Cursor& cursor, const kdl::Document& document) {
  const kdl::Value string = cursor.entry.value;
  if (cursor.node.name() != "statement" || !string.is_string() || cursor.offset == string.location.span.begin) return;
  const EmbeddedText& text = cursor.statement.emplace(document.embedded(string));
  uint32_t& at = cursor.statement_offset;
  while (at < text.text.size() && text.locate({at, at + 1}).span.end <= cursor.offset) ++at;
}

}  // namespace

Cursor cursor_at(const kdl::Document& document, uint32_t offset) {
  Cursor cursor{.offset = offset, .parent = document.root()};
  for (bool descended = true; descended;) {
    descended = false;
    kdl::Node last;
    for (const kdl::Node child : cursor.parent.children()) {
      if (child.head().span.begin <= offset) last = child;
    }
    if (!last) break;
    const guardfile::NodeSpec* spec =
        cursor.place == guardfile::Place::Nowhere ? nullptr : guardfile::find_node(cursor.place, last.name());
    if (in_block(last, offset)) {
      cursor.parent = last;
      cursor.place = spec != nullptr ? spec->block : guardfile::Place::Nowhere;
      descended = true;
    } else if (in_head(last, offset)) {
      cursor.node = last;
      cursor.spec = spec;
    }
  }
  for (const kdl::Entry entry : cursor.node.entries()) {
    if (cursor.touches(entry.key.location) || cursor.touches(entry.value.location)) cursor.entry = entry;
  }
  if (cursor.node) enter_statement(cursor, document);
  return cursor;
}

}  // namespace guard::lsp

#pragma once

#include <string>
#include <vector>

#include "src/compile/analyze.h"
#include "src/lsp/cursor.h"

namespace guard::lsp {

// The protocol's CompletionItemKind.
enum class ItemKind : uint8_t { Column = 5, Table = 7, Property = 10, Word = 12, Node = 14 };

struct Completion {
  std::string label;
  ItemKind kind = ItemKind::Word;
  std::string detail;
  std::string documentation;
  std::string insertion;  // where it differs from the label
};

struct Completions {
  Span replaced;  // the part of a word that is typed already
  std::vector<Completion> items;
};

Completions complete(const Source& source, const Cursor& cursor, const compile::Analysis& analysis);

// Tables and columns that the policy lets a statement name.
std::vector<Completion> complete_sql(const Cursor& cursor, const compile::Analysis& analysis);

}  // namespace guard::lsp

#include "grammar/sql/postgres/expansion.h"

#include <vector>

#include "grammar/sql/postgres/lexer.h"
#include "src/base/input_limits.h"

namespace guard::sql::postgres {
namespace {

constexpr size_t most_written_tokens = 2 * limits::statement_bytes;

// Whether some `)` could have `=` as its next token. Most statements stop here.
bool may_assign_to_list(std::string_view text) {
  for (size_t at = text.find(')'); at != std::string_view::npos; at = text.find(')', at + 1)) {
    const size_t next = text.find_first_not_of(" \t\n\r\f\v", at + 1);
    if (next != std::string_view::npos && (text[next] == '=' || text[next] == '-' || text[next] == '/')) return true;
  }
  return false;
}

struct Brackets {
  size_t copies = 1;       // of all that is inside
  size_t item_copies = 1;  // of the present item
  size_t items = 1;
  bool may_be_targets = false;
};

}  // namespace

bool expands_too_far(std::string_view text) {
  if (!may_assign_to_list(text)) return false;
  std::vector<Brackets> open(1);
  size_t written = 0;
  Lexer lexer(text);
  for (Lexeme previous, token = lexer.next(); token; previous = token, token = lexer.next()) {
    const size_t copies = open.back().item_copies;
    written += copies * (1 + token.text.size() / 16);
    if (written > most_written_tokens) return true;
    if (token.kind != TokenKind::Symbol) continue;
    const char symbol = token.text.front();
    if (symbol == '(' || symbol == '[') {
      open.push_back({copies, copies, 1, previous.is("set") || previous.is(",")});
    } else if (symbol == ',') {
      ++open.back().items;
      open.back().item_copies = open.back().copies;
    } else if ((symbol == ')' || symbol == ']') && open.size() > 1) {
      const Brackets closed = open.back();
      open.pop_back();
      if (closed.may_be_targets && lexer.peek().text.starts_with('=')) open.back().item_copies *= closed.items;
    }
  }
  return false;
}

}  // namespace guard::sql::postgres

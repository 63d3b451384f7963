#include "grammar/sql/descent/parser.h"

#include <fmt/core.h>

#include <array>

#include "grammar/sql/descent/list_builder.h"
#include "src/base/input_limits.h"

namespace guard::sql::descent {

Name Parser::name(std::string_view what) {
  if (!at_name()) fail_expecting(what);
  return take_name();
}

Name Parser::take_name() {
  const Lexeme& lexeme = advance();
  // In the tree an empty name means that there is none.
  if (lexeme.text.empty()) refuse(FaultKind::Unsupported, lexeme.span, "this name is empty", "give it a name");
  if (lexeme.text.size() > limits::name_bytes) {
    give_up(lexeme.span, fmt::format("this name is longer than {} bytes", limits::name_bytes), "shorten it");
  }
  return {lexeme.text, lexeme.span};
}

Path Parser::path(std::string_view what) {
  std::array<Name, 3> parts{name(what)};
  size_t count = 1;
  while (count < parts.size() && at(".") && !at(".", "*")) {
    advance();
    parts.at(count++) = name();
  }
  return arena().list(std::span(parts).first(count));
}

List<Name> Parser::name_list() {
  ListBuilder<Name> names(arena());
  expect("(");
  do {
    names.add(name("a column name"));
  } while (accept(","));
  close_list();
  return names.list();
}

void Parser::close_list() {
  if (!accept(")")) fail_expecting_any({",", ")"});
}

}  // namespace guard::sql::descent

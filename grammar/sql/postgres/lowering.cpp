#include "grammar/sql/postgres/lowering.h"

#include <fmt/core.h>

#include "grammar/sql/postgres/lexer.h"
#include "grammar/sql/postgres/postgres.h"

namespace guard::sql::postgres {

const Query* Lowering::whole_query(const Raw& node) {
  const Query* lowered = query(node);
  node.expect_all_read();
  return lowered;
}

const Expr* Lowering::whole_expr(const Raw& node) {
  const Expr* lowered = expr(node);
  node.expect_all_read();
  return lowered;
}

// A node that the grammar made up has no location, and takes that of the one before it.
Span Lowering::place(const Raw& fields) {
  const int location = fields.location();
  if (location > 0) last_place_ = {static_cast<uint32_t>(location), static_cast<uint32_t>(location)};
  return last_place_;
}

// Where the part after this one starts, if the name is spelt in the usual way.
Span Lowering::next_part(const Name& part) const {
  size_t dot = part.span.begin + part.text.size();
  if (dot < text_.size() && text_[part.span.begin] == '"') dot += 2;
  if (dot >= text_.size() || text_[dot] != '.') return part.span;
  return {static_cast<uint32_t>(dot + 1), static_cast<uint32_t>(dot + 1)};
}

Path Lowering::path(const Raw& strings, Span start) {
  if (strings.size() == 0) strings.refuse_unknown("name");
  return each(strings, [&](const Raw& string) {
    const Name part{string.string(), start};
    start = next_part(part);
    return part;
  });
}

Path Lowering::relation_name(const Raw& fields) {
  Span start = place(fields);
  const std::array<std::string_view, 3> written = {fields["catalogname"].text(), fields["schemaname"].text(),
                                                   fields["relname"].text()};
  const std::span<Name> parts = arena_.array<Name>(!written[0].empty() ? 3 : !written[1].empty() ? 2 : 1);
  for (size_t i = 0; i < parts.size(); ++i) {
    parts[i] = Name{written.at(written.size() - parts.size() + i), start};
    start = next_part(parts[i]);
  }
  return parts;
}

List<Name> Lowering::names_from(const Raw& strings, uint32_t offset) {
  return each(strings,
              [&](const Raw& string) { return Name{string.string(), locator_.name_from(string.string(), offset)}; });
}

TypeName Lowering::type_name(const Raw& fields) {
  const Span span = place(fields);
  for (const Raw& modifier : fields["typmods"]) {
    // The server takes only constants and bare words here, and never evaluates them.
    if (modifier.kind() != "A_Const" && modifier.kind() != "ColumnRef") modifier.refuse_kind();
  }
  fields.ignore({"typemod", "typmods", "arrayBounds"});
  return {path(fields["names"], span), fields["typmods"].size() > 0, fields["arrayBounds"].size() > 0};
}

// To this grammar it is a name like any other; a newer server calls a function.
void Lowering::refuse_newer_keyword(Path path) const {
  if (path.front().text != "system_user") return;
  const Lexeme token = Lexer(text_, path.front().span.begin).next();
  if (token.kind != TokenKind::Word) return;
  refuse(FaultKind::Unsupported, token.span,
         fmt::format("`system_user` is a keyword from PostgreSQL 16 on, and guardc has the grammar of {}",
                     grammar_version()),
         "if it names a column or a table, write \"system_user\"");
}

}  // namespace guard::sql::postgres

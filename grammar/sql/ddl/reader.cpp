#include "grammar/sql/ddl/reader.h"

#include "src/base/text.h"

namespace guard::sql::ddl {

std::vector<Change> Reader::read() {
  while (in_.next_statement()) {
    for (bool command = true; command && !in_.at_end();) {
      read_or_give_up([&] { command = client_command(); });
    }
    if (!in_.at_end()) read_or_give_up([&] { statement(); });
  }
  return std::move(changes_);
}

void Reader::emit_quoted(std::vector<Change> changes, const Condition* condition) {
  for (Change& change : changes) {
    change.condition = both(both(condition_here(), condition, arena()), change.condition, arena());
    changes_.push_back(change);
  }
}

void Reader::skip_rest() {
  while (!in_.at_end()) in_.skip();
}

// A missing `;` or quote must not swallow the statements that follow.
void Reader::skip_data() {
  for (; !in_.at_end(); in_.advance()) {
    if (in_.at(Lex::Invalid) || in_.at_any("create", "alter", "drop")) expect_end();
  }
}

std::string_view Reader::rest_of_line() {
  const uint32_t begin = in_.previous().span.end;
  std::string_view line = in_.source({begin, UINT32_MAX});
  line = line.substr(0, line.find_first_of("\n;"));
  while (!in_.at_end() && in_.peek().span.begin < begin + line.size()) in_.advance();
  return trim(line);
}

void Reader::expect_end() {
  if (!in_.at_end()) in_.fail_expecting("the end of the statement");
}

void Reader::skip_item() {
  while (!at_item_end()) {
    if (in_.at(Lex::Invalid)) in_.fail_expecting("`,` or `)`");
    in_.skip();
  }
}

std::optional<ObjectKind> Reader::accept_object_kind() {
  if (in_.accept("table")) return ObjectKind::Relation;
  if (in_.accept("view")) return ObjectKind::View;
  if (in_.accept("index")) return ObjectKind::Index;
  return in_.accept("trigger") ? std::optional(ObjectKind::Trigger) : std::nullopt;
}

IfExists Reader::if_not_exists(IfExists otherwise) {
  return in_.accept("if", "not", "exists") ? IfExists::Skip : otherwise;
}

const Query* Reader::select(const Expr* expression) const {
  if (expression == nullptr) return nullptr;
  return arena().make(Query{.span = expression->span, .body = Select{.outputs = arena().list({Output{expression}})}});
}

const Query* Reader::final_query() {
  const Query* query = attempt([&] {
    const Query* read = in_.query();
    if (in_.accept("with")) {
      in_.accept_any("cascaded", "local");
      in_.expect("check", "option");
    }
    expect_end();
    return read;
  });
  skip_data();
  return query;
}

const Query* Reader::whole_statement() {
  const Query* statement = attempt([&] {
    const Query* read = in_.query_or_write();
    expect_end();
    return read;
  });
  skip_rest();
  return statement;
}

void Reader::view_query(CreateView& view) {
  in_.expect("as");
  const Span first = in_.peek().span;
  view.query = final_query();
  view.text = in_.source(in_.since(first));
}

void Reader::trigger_event(CreateTrigger& trigger) {
  do {
    trigger.on_insert |= in_.at("insert");
    trigger.on_update |= in_.at("update");
    trigger.on_delete |= in_.at("delete");
    in_.expect_any("insert", "update", "delete");
  } while (in_.accept("or"));
}

void Reader::column_type(ColumnSpec& column) {
  const Span first = in_.peek().span;
  column.type = in_.type_name();
  if (!column.type.path.empty()) column.declared_type = in_.source(in_.since(first));
}

void Reader::generated_expression(ColumnSpec& column) {
  if (!in_.at("(")) in_.fail_expecting("`(`");
  column.generated = select(attempt([&] {
    in_.expect("(");
    const Expr* expression = in_.expression();
    in_.expect(")");
    return expression;
  }));
  column.generated_unreadable = column.generated == nullptr;
  if (column.generated_unreadable) in_.skip();
}

List<Name> Reader::key_columns() {
  std::vector<Name> columns;
  in_.expect("(");
  do {
    const Name name = in_.at_name() ? in_.name() : Name();
    const bool whole = at_item_end() || in_.at_any("asc", "desc", "collate", "autoincrement");
    columns.push_back(whole ? name : Name());
    skip_item();
  } while (in_.accept(","));
  in_.expect(")");
  return arena().list(columns);
}

KeyAction Reader::key_action() {
  if (in_.accept("cascade")) return KeyAction::Cascade;
  if (in_.accept("set", "null")) return KeyAction::SetNull;
  if (in_.accept("set", "default")) return KeyAction::SetDefault;
  if (!in_.accept("restrict")) in_.expect("no", "action");
  return KeyAction::None;
}

AddForeignKey Reader::references(Name name, List<Name> columns) {
  AddForeignKey key{.name = name, .columns = columns, .parent = in_.path("a table name")};
  if (in_.at("(")) key.parent_columns = key_columns();
  while (true) {
    if (in_.accept("match")) {
      in_.advance();
    } else if (in_.accept("on", "delete")) {
      key.on_delete = key_action();
    } else if (in_.accept("on", "update")) {
      key.on_update = key_action();
    } else {
      return key;
    }
  }
}

}  // namespace guard::sql::ddl

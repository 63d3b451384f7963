#include "grammar/sql/ddl/sqlite_reader.h"

#include "grammar/sql/sqlite/sqlite.h"
#include "src/base/text.h"

namespace guard::sql::ddl {

SqliteReader::SqliteReader(std::string_view text, Arena& arena, bool quoted)
    : Reader(sqlite::open_script(text, arena)), quoted_(quoted) {}

bool SqliteReader::client_command() {
  if (!in_.accept(".")) return false;
  const bool reads = in_.accept("read");
  std::string_view argument = rest_of_line();
  if (argument.size() > 1 && (argument[0] == '"' || argument[0] == '\''))
    argument = argument.substr(1, argument.size() - 2);
  if (reads) emit(Include{argument});
  return true;
}

void SqliteReader::statement() {
  if (in_.accept("create")) return create();
  if (in_.accept("alter", "table")) return alter_table();
  if (in_.accept("drop")) return drop();
  if (in_.accept("pragma")) return pragma();
  if (in_.accept("begin")) return emit(Transaction::Begin);
  if (in_.accept_any("commit", "end")) return emit(Transaction::Commit);
  if (in_.accept("rollback")) {
    in_.accept("transaction");
    if (in_.at("to")) in_.fail(in_.peek().span, "what a rollback to a savepoint undoes is not followed");
    return emit(Transaction::Rollback);
  }
  if (in_.at_any("insert", "update", "replace")) return write();
  if (!in_.at_any("select", "values", "with", "delete", "analyze", "vacuum", "reindex", "attach", "detach", "savepoint",
                  "release", "explain")) {
    in_.fail_expecting("a statement");
  }
  skip_data();
}

void SqliteReader::write() {
  const auto is_schema_table = [&](size_t ahead) {
    return equal_ignoring_ascii_case(in_.peek(ahead).text, "sqlite_master") ||
           equal_ignoring_ascii_case(in_.peek(ahead).text, "sqlite_schema");
  };
  if (in_.at("update") && is_schema_table(1)) in_.fail(in_.peek().span, "it edits the schema table");
  if (!is_schema_table(2)) return skip_data();
  // This is how .dump creates a virtual table.
  while (!in_.at_end()) {
    const descent::Lexeme& value = in_.advance();
    if (value.kind == Lex::String && !quoted_ && equal_ignoring_ascii_case(value.text.substr(0, 7), "create ")) {
      emit_quoted(SqliteReader(value.text, arena(), true).read(), nullptr);
    }
  }
}

void SqliteReader::pragma() {
  if (in_.accept("legacy_alter_table") && in_.accept_any("=", "(")) {
    const std::string value = ascii_lower(in_.peek().text);
    emit(SetLegacyRenames{value == "1" || value == "on" || value == "true" || value == "yes"});
  }
  skip_data();
}

void SqliteReader::create() {
  const bool temporary = in_.accept_any("temp", "temporary");
  if (in_.accept("table")) return create_table(temporary);
  if (in_.accept("virtual", "table")) return create_virtual_table();
  if (in_.accept("view")) return create_view(temporary);
  if (in_.accept("trigger")) {
    const size_t emitted = changes_.size();
    create_trigger();
    if (temporary) changes_.resize(emitted);
    return;
  }
  if (in_.accept("index")) return skip_data();
  if (!in_.accept("unique", "index")) in_.fail_expecting_any({"table", "view", "index", "trigger"});
  if_not_exists();
  AddKey key{.name = in_.path("an index name").back(), .is_index = true};
  in_.expect("on");
  const Path table = in_.path("a table name");
  key.columns = key_columns();
  key.partial = in_.at("where");
  skip_data();
  emit(AlterTable{.name = table, .parts = arena().list<TablePart>({key})});
}

void SqliteReader::create_table(bool temporary) {
  CreateTable table{.if_exists = if_not_exists(), .temporary = temporary};
  table.name = in_.path("a table name");
  if (in_.accept("as")) {
    table.from_query = true;
    table.query = final_query();
    return emit(table);
  }
  Parts parts;
  in_.expect("(");
  do {
    if (in_.at_any("constraint", "primary", "unique", "check", "foreign")) {
      table_constraints(parts);
    } else {
      column(parts);
    }
  } while (in_.accept(","));
  in_.expect(")");
  do {
    table.without_rowid |= in_.accept("without", "rowid");
    table.strict |= in_.accept("strict");
  } while (in_.accept(","));
  expect_end();
  table.parts = arena().list(parts);
  // Dumps show SQLite's own tables too.
  if (!equal_ignoring_ascii_case(table.name.back().text.substr(0, 7), "sqlite_")) emit(table);
}

bool SqliteReader::conflict_replaces() {
  in_.accept_any("asc", "desc");
  return in_.accept("on", "conflict") && in_.advance().key == "replace";
}

void SqliteReader::column(Parts& parts) {
  ColumnSpec spec{.name = in_.name("a column name")};
  if (quoted_) spec.name.span = {};
  column_type(spec);
  const size_t place = parts.size();
  parts.emplace_back();
  const auto itself = [&] { return arena().list({spec.name}); };
  while (!at_item_end()) {
    if (in_.at("primary", "key") || in_.at("unique")) {
      const bool primary = in_.accept("primary");
      in_.advance();
      // DESC keeps an INTEGER PRIMARY KEY from being the rowid.
      if (in_.at("desc") && equal_ignoring_ascii_case(spec.declared_type, "integer")) spec.declared_type = "INT";
      parts.emplace_back(AddKey{.columns = itself(), .primary = primary, .replaces = conflict_replaces()});
    } else if (in_.accept("not", "null")) {
      spec.not_null = true;
    } else if (in_.accept("references")) {
      parts.emplace_back(references({}, itself()));
    } else if (in_.accept("as")) {
      generated_expression(spec);
    } else if (in_.at(Lex::Invalid) || in_.at_any("create", "alter", "drop")) {
      in_.fail_expecting("`,` or `)`");
    } else {
      in_.skip();
    }
  }
  parts[place] = AddColumn{spec};
}

// SQLite needs no comma between them.
void SqliteReader::table_constraints(Parts& parts) {
  while (!at_item_end()) {
    if (in_.at("primary", "key") || in_.at("unique")) {
      const bool primary = in_.accept("primary");
      in_.advance();
      parts.emplace_back(AddKey{.columns = key_columns(), .primary = primary, .replaces = conflict_replaces()});
    } else if (in_.accept("foreign", "key")) {
      const List<Name> columns = key_columns();
      in_.expect("references");
      parts.emplace_back(references({}, columns));
    } else {
      in_.skip();
    }
  }
}

void SqliteReader::create_virtual_table() {
  CreateTable table{.if_exists = if_not_exists()};
  table.name = in_.path("a table name");
  in_.expect("using");
  table.module = in_.name("a module name");
  std::vector<std::string_view> arguments;
  if (in_.accept("(")) {
    do {
      const Span first = in_.peek().span;
      if (at_item_end()) continue;
      skip_item();
      arguments.push_back(in_.source(in_.since(first)));
    } while (in_.accept(","));
    in_.expect(")");
  }
  expect_end();
  table.module_arguments = arena().list(arguments);
  emit(table);
}

void SqliteReader::create_view(bool temporary) {
  CreateView view{.if_exists = if_not_exists(), .temporary = temporary};
  view.name = in_.path("a view name");
  if (in_.at("(")) view.columns = in_.name_list();
  view_query(view);
  emit(view);
}

void SqliteReader::create_trigger() {
  CreateTrigger trigger{.if_exists = if_not_exists()};
  trigger.name = in_.path("a trigger name").back();
  trigger.instead = in_.accept("instead", "of");
  in_.accept_any("before", "after");
  trigger_event(trigger);
  std::vector<Name> columns;
  if (in_.accept("of")) {
    do {
      columns.push_back(in_.name("a column name"));
    } while (in_.accept(","));
  }
  trigger.update_columns = arena().list(columns);
  in_.expect("on");
  trigger.table = in_.path("a table name");
  in_.accept("for", "each", "row");
  const Span first = in_.peek().span;
  const bool conditional = in_.accept("when");
  const Query* when = conditional ? select(attempt([&] { return in_.expression(); })) : nullptr;
  while (conditional && when == nullptr && !in_.at_end() && !in_.at("begin")) in_.skip();
  in_.expect("begin");
  trigger.code = trigger_body(when);
  trigger.code.opaque |= conditional && when == nullptr;
  trigger.code.text = in_.source(in_.since(first));
  emit(trigger);
}

Code SqliteReader::trigger_body(const Query* when) {
  Code code;
  std::vector<const Query*> statements;
  if (when != nullptr) statements.push_back(when);
  while (!in_.accept("end")) {
    if (in_.at_any("create", "alter", "drop")) in_.fail_expecting("`END`");
    const Query* statement = whole_statement();
    if (statement != nullptr) statements.push_back(statement);
    code.opaque |= statement == nullptr;
    if (!in_.next_statement()) in_.fail_expecting("`END`");
  }
  expect_end();
  code.statements = arena().list(statements);
  return code;
}

void SqliteReader::alter_table() {
  const Path table = in_.path("a table name");
  if (in_.accept("rename", "to")) {
    emit(Rename{.object = {.name = table}, .name = in_.name("a table name")});
    return expect_end();
  }
  Parts parts;
  if (in_.accept("rename")) {
    in_.accept("column");
    const Name from = in_.name("a column name");
    in_.expect("to");
    parts.emplace_back(RenameColumn{from, in_.name("a column name")});
  } else if (in_.accept("drop")) {
    in_.accept("column");
    parts.emplace_back(DropColumn{in_.name("a column name")});
  } else {
    in_.expect("add");
    in_.accept("column");
    column(parts);
  }
  expect_end();
  emit(AlterTable{.name = table, .parts = arena().list(parts)});
}

void SqliteReader::drop() {
  const std::optional<ObjectKind> kind = accept_object_kind();
  if (!kind) in_.fail_expecting_any({"table", "view", "index", "trigger"});
  in_.accept("if", "exists");
  const Object object{*kind, in_.path()};
  expect_end();
  emit(Drop{object});
}

}  // namespace guard::sql::ddl

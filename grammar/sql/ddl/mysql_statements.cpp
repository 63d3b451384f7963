#include "grammar/sql/ddl/mysql_reader.h"
#include "grammar/sql/ddl/script.h"
#include "grammar/sql/mysql/mysql.h"
#include "src/base/text.h"

namespace guard::sql::ddl {
namespace {

// Prepared statements share the table of variables, under names that no variable has.
std::string prepared(Name name) { return " " + std::string(name.text); }

std::string_view as_constant(std::string_view text, Arena& arena) {
  std::string constant = "'";
  for (const char c : text) constant.append(c == '\'' ? 2 : 1, c);
  return arena.text(constant + "'");
}

}  // namespace

MysqlReader::MysqlReader(Dialect dialect, std::string_view text, Arena& arena, bool quoted)
    : Reader(mysql::open_script(dialect, text, arena)),
      dialect_(dialect),
      quoted_(quoted),
      variables_(text, arena, changes_) {}

void MysqlReader::Draft::add(const Query* statement) {
  if (statement != nullptr) statements.push_back(statement);
  opaque |= statement == nullptr;
}

bool MysqlReader::client_command() {
  if (in_.accept("source") || in_.accept("\\", ".")) {
    emit(Include{rest_of_line()});
  } else if (in_.accept("use")) {
    emit(SetSearchPath{arena().list({in_.name("a database name").text})});
  } else if (in_.accept_any("-", "\\")) {
    // The client takes `--` for a comment even with no space after it, as in Drizzle's `--> statement-breakpoint`.
    rest_of_line();
  } else {
    return false;
  }
  return true;
}

void MysqlReader::statement() {
  Draft unused;
  const size_t emitted = changes_.size();
  if (in_.accept("create")) {
    create();
  } else if (in_.accept("alter")) {
    alter();
  } else if (in_.accept("drop")) {
    drop();
  } else if (in_.accept("rename")) {
    rename_tables();
  } else if (in_.accept("set")) {
    set(unused);
  } else if (in_.accept("call")) {
    call(unused);
  } else if (in_.accept("prepare")) {
    const Name name = in_.name();
    in_.expect("from");
    variables_.assign(prepared(name), variables_.value_of(in_.expression()), nullptr);
  } else if (in_.accept("execute", "immediate")) {
    execute(variables_.value_of(in_.expression()));
  } else if (in_.accept("execute")) {
    execute(variables_.value_of(prepared(in_.name())));
  } else if (in_.at("select")) {
    query_or_write(unused);
  } else if (!in_body_ && (in_.at("begin", "not", "atomic") || in_.at_any("if", "case", "while", "repeat", "for"))) {
    compound(unused);
  } else if (in_.at_any("insert", "replace", "update")) {
    write();
  } else if (in_.at_any("delete", "with", "(", "do", "load", "truncate", "lock", "unlock", "start", "begin", "commit",
                        "rollback", "savepoint", "release", "deallocate")) {
    skip_data();
  } else if (!in_.at_any("grant", "revoke", "show", "describe", "desc", "explain", "flush", "analyze", "optimize",
                         "repair", "check", "checksum", "install", "uninstall", "change", "reset", "stop")) {
    in_.fail_expecting("a statement");
  }
  skip_rest();
  if (changes_.size() > emitted && !is_any_of<const Lookup*, Write>(changes_.back()))
    last_change_end_ = in_.previous().span.end;
}

// The variables of dynamic SQL get their values there.
std::string_view MysqlReader::since_last_change() const { return in_.source(in_.since({last_change_end_, 0})); }

MysqlReader::Preamble MysqlReader::preamble() {
  Preamble found;
  if (in_.accept("or", "replace")) found.if_exists = IfExists::Replace;
  if (in_.accept("algorithm", "=")) in_.advance();
  if (in_.accept("definer", "=")) {
    in_.advance();
    if (in_.at("(") || in_.at(Lex::Variable)) in_.skip();
  }
  if (in_.accept("sql", "security")) found.as_caller = in_.advance().key == "invoker";
  return found;
}

void MysqlReader::create() {
  const Preamble options = preamble();
  const bool temporary = in_.accept("temporary");
  if (in_.accept("table")) return create_table(options.if_exists, temporary);
  if (in_.accept("view")) return view(options);
  if (in_.accept("unique", "index")) return create_unique_index();
  if (in_.at_any("trigger", "function", "aggregate", "procedure", "event") && in_body_) in_.fail_expecting("a table");
  if (in_.accept("trigger")) return create_trigger(options.if_exists);
  if (in_.accept("procedure")) return create_routine(options.if_exists, true);
  if (in_.accept("function") || in_.accept("aggregate", "function")) return create_routine(options.if_exists, false);
  if (in_.accept("sequence")) {
    if_not_exists();
    return emit(CreateSequence{in_.path("a sequence name")});
  }
  if (in_.accept_any("database", "schema")) {
    if_not_exists();
    return emit(CreateSchema{in_.name("a database name")});
  }
  if (in_.accept("event")) {
    while (!in_.at_end() && !in_.accept("do")) in_.skip();
    body();
    return;
  }
  in_.expect_any("index", "fulltext", "spatial", "vector", "user", "role", "server", "tablespace");
  skip_data();
}

void MysqlReader::view(Preamble preamble) {
  CreateView view{.if_exists = if_not_exists(preamble.if_exists), .as_caller = preamble.as_caller};
  view.name = in_.path("a view name");
  if (in_.at("(")) view.columns = in_.name_list();
  view_query(view);
  emit(view);
}

void MysqlReader::alter() {
  Preamble options = preamble();
  options.if_exists = IfExists::Replace;
  in_.accept("online");
  in_.accept("ignore");
  if (in_.accept("table")) return alter_table();
  if (in_.accept("view")) return view(options);
  if (in_.accept("function")) {
    const Path name = in_.path("a function name");
    while (!in_.at_end() && !in_.accept("sql", "security")) in_.skip();
    if (!in_.at_end()) emit(AlterFunction{.name = name, .as_caller = in_.at("invoker")});
    return;
  }
  in_.expect_any("database", "schema", "user", "procedure", "event", "sequence", "server", "tablespace", "instance");
}

void MysqlReader::drop() {
  Drop drop{.temporary_only = in_.accept("temporary")};
  Object& object = drop.object;
  if (in_.accept_any("user", "role", "event", "prepare", "server", "tablespace")) return;
  if (const std::optional<ObjectKind> kind = accept_object_kind()) {
    object.kind = *kind;
  } else if (in_.accept("function")) {
    object.kind = ObjectKind::Function;
  } else if (in_.accept("procedure")) {
    object.kind = ObjectKind::Procedure;
  } else if (in_.accept_any("database", "schema")) {
    object.kind = ObjectKind::Schema;
    drop.cascade = true;
  } else {
    in_.expect_any("tables", "sequence", "table");
  }
  in_.accept("if", "exists");
  do {
    object.name = in_.path();
    if (in_.accept("on")) object.table = in_.path("a table name");
    emit(drop);
  } while (in_.accept(","));
  skip_data();
}

void MysqlReader::rename_tables() {
  if (in_.accept("user")) return;
  in_.expect_any("table", "tables");
  in_.accept("if", "exists");
  do {
    const Path from = in_.path("a table name");
    if (in_.accept("wait")) in_.advance();
    in_.accept("nowait");
    in_.expect("to");
    emit(rename_to(from, in_.path("a table name")));
  } while (in_.accept(","));
  expect_end();
}

void MysqlReader::set(Draft& draft) {
  if (in_.accept("statement")) {
    while (!in_.at_end() && !in_.accept("for")) in_.skip();
    draft.opaque = true;
    const descent::Cursor::Level level(in_);
    return statement();
  }
  do {
    std::string variable;
    if (in_.at(Lex::Variable)) {
      variable = "@" + std::string(in_.advance().text);
    } else if (in_.at_name()) {
      const Path target = in_.path();
      variable = target.size() == 1 ? target[0].text : "";
      if (target.size() == 2) draft.assigned_columns.push_back(target[1].text);
    }
    const Expr* value = in_.accept_any("=", ":=") ? attempt([&] { return in_.expression(); }) : nullptr;
    if (!at_item_end()) value = nullptr;
    draft.add(select(value));
    variables_.assign(variable, variables_.value_of(value), condition_);
    while (!at_item_end() && !in_.at(Lex::Invalid) && !in_.at_any("create", "alter", "drop")) in_.skip();
  } while (in_.accept(","));
  skip_data();
}

void MysqlReader::query_or_write(Draft& draft) {
  const size_t start = in_.position();
  const Query* query = whole_statement();
  draft.add(query);
  in_.rewind(start);
  for (bool in_into = false; !in_.at_end(); in_.advance()) {
    if (in_.at(Lex::Invalid) || in_.at_any("create", "alter", "drop")) expect_end();
    const bool assigned = (in_into && !in_.at(",")) || in_.peek(1).key == ":=";
    const std::string variable = (in_.at(Lex::Variable) ? "@" : "") + std::string(assigned ? in_.peek().text : "");
    if (assigned) variables_.select_into(variable, query, condition_);
    in_into = in_.at("into") || (in_into && (in_.at(",") || in_.peek(1).key == ","));
  }
}

void MysqlReader::call(Draft& draft) {
  Invoke invoke{.name = in_.path("a procedure name")};
  const bool may_set_arguments = !without_outputs_.contains(ascii_lower(invoke.name.back().text));
  std::vector<std::string_view> arguments;
  for (bool more = in_.accept("(") && !in_.at(")"); more; more = in_.accept(",")) {
    const Expr* argument = attempt([&] { return in_.expression(); });
    draft.add(at_item_end() ? select(argument) : nullptr);
    // It may be an OUT parameter.
    const auto* column = argument != nullptr ? std::get_if<ColumnRef>(&argument->node) : nullptr;
    if (column != nullptr && column->path.size() == 2 && equal_ignoring_ascii_case(column->path[0].text, "new")) {
      draft.assigned_columns.push_back(column->path[1].text);
    }
    const auto values = variables_.value_of(argument).strings;
    arguments.push_back(values.size() == 1 && values[0].constant ? arena().text(values[0].text) : "");
    if (argument != nullptr && may_set_arguments) variables_.lend(*argument);
    skip_item();
  }
  skip_data();
  invoke.arguments = arena().list(arguments);
  variables_.forget_after_call();
  draft.procedures.push_back(invoke.name);
  emit(invoke);
}

// MySQL lets no trigger or function define anything, so a write matters only for the SQL that it may store.
void MysqlReader::write() {
  const Span first = in_.peek().span;
  skip_data();
  if (const Write write{in_.source(in_.since(first))}; may_store_ddl(write)) emit(write);
}

void MysqlReader::execute(const Variables::Value& statements) {
  const std::string_view context = since_last_change();
  for (const auto& [text, constant, chosen] : statements.strings) {
    if (constant && !quoted_) {
      // With no other string to prepare, the script would fail.
      const Condition* condition = statements.strings.size() > 1 ? chosen : nullptr;
      MysqlReader quoted(dialect_, arena().text(text), arena(), true);
      emit_quoted(quoted.read(), condition);
      variables_.forget_those_of(quoted.variables_);
    } else {
      emit(Unreadable{"it runs SQL that is built at run time", as_constant(text, arena()), true, context});
    }
  }
}

}  // namespace guard::sql::ddl

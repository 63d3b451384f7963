#include "grammar/sql/ddl/mysql_reader.h"

namespace guard::sql::ddl {
namespace {

constexpr Name primary_key_name{"PRIMARY"};

// MariaDB adds these, unless the table names its own.
void add_versioning_columns(std::vector<TablePart>& parts) {
  for (const std::string_view name : {"row_start", "row_end"}) {
    parts.emplace_back(AddColumn{{.name = {name}, .declared_type = "timestamp(6)", .hidden = true}, true});
  }
}

}  // namespace

Rename MysqlReader::rename_to(Path from, Path to) {
  return {.object = {.name = from}, .schema = to.size() > 1 ? to[0] : Name(), .name = to.back()};
}

void MysqlReader::create_table(IfExists if_exists, bool temporary) {
  CreateTable table{.if_exists = if_not_exists(if_exists), .temporary = temporary};
  table.name = in_.path("a table name");
  Parts parts;
  const auto at_query = [&] {
    size_t ahead = 0;
    while (in_.peek(ahead).key == "(") ++ahead;
    const std::string_view word = in_.peek(ahead).key;
    return word == "select" || word == "table" || word == "values" ||
           (word == "with" && in_.peek(ahead + 1).key != "system");
  };
  bool names_its_period = false;
  if (in_.accept("like") || in_.accept("(", "like")) {
    parts.emplace_back(Like{in_.path("a table name"), true, true, true, true});
  } else if (!at_query() && in_.accept("(")) {
    do {
      names_its_period |= in_.at("period", "for", "system_time");
      if (!constraint(parts)) add_column(parts, false);
    } while (in_.accept(","));
    in_.expect(")");
  }
  while (!in_.at_end() && !at_query()) {
    if (in_.at(Lex::Invalid) || in_.at_any("create", "alter", "drop", "insert")) expect_end();
    if (in_.accept("with", "system", "versioning")) {
      if (!names_its_period) add_versioning_columns(parts);
    } else {
      in_.skip();
    }
  }
  table.from_query = !in_.at_end();
  if (table.from_query) table.query = final_query();
  if (parts.empty() && !table.from_query) in_.fail_expecting("`(`");
  table.parts = arena().list(parts);
  emit(table);
}

// False at a column.
bool MysqlReader::constraint(Parts& parts) {
  const auto optional_name = [&] {
    if_not_exists();
    return in_.at_name() ? in_.name() : Name();
  };
  const bool introduced = in_.accept("constraint");
  const Name symbol = introduced ? optional_name() : Name();
  if (in_.at_any("primary", "unique")) {
    AddKey key{.primary = in_.advance().key == "primary"};
    in_.accept_any("key", "index");
    key.name = optional_name();
    if (!key.name) key.name = symbol;
    if (in_.accept_any("using", "type")) in_.advance();
    key.columns = key_columns();
    parts.emplace_back(key);
  } else if (in_.accept("foreign", "key")) {
    const Name index = optional_name();
    const List<Name> columns = key_columns();
    in_.expect("references");
    parts.emplace_back(references(symbol || dialect_ == Dialect::Mysql ? symbol : index, columns));
  } else if (!in_.at_any("key", "index", "fulltext", "spatial", "check") && !in_.at("period", "for") &&
             !in_.at("vector", "index") && !in_.at("vector", "key")) {
    if (introduced) in_.fail_expecting_any({"primary", "unique", "foreign", "check"});
    return false;
  }
  skip_item();
  return true;
}

const Expr* MysqlReader::default_value() {
  // Only a sequence matters, and no constant names one.
  if (!in_.at_any("(", "nextval", "next")) {
    in_.skip();
    return nullptr;
  }
  return attempt([&] { return in_.operand(); });
}

ColumnSpec MysqlReader::column(Parts& constraints) {
  ColumnSpec spec{.name = in_.path("a column name").back()};
  if (quoted_) spec.name.span = {};
  const auto itself = [&] { return arena().list({spec.name}); };
  const auto make_serial = [&] {
    spec.auto_increment = true;
    constraints.emplace_back(AddKey{.columns = itself()});
  };
  if (in_.at("serial")) make_serial();
  column_type(spec);
  while (!at_item_end()) {
    if (in_.accept("not", "null")) {
      spec.not_null = true;
    } else if (in_.accept("auto_increment")) {
      spec.auto_increment = true;
    } else if (in_.accept("serial", "default", "value")) {
      make_serial();
    } else if (in_.accept("default")) {
      spec.default_value = default_value();
    } else if (in_.at_any("primary", "unique", "key")) {
      constraints.emplace_back(AddKey{.columns = itself(), .primary = !in_.accept("unique")});
      in_.accept("primary");
      in_.accept("key");
    } else if (in_.accept("references")) {
      constraints.emplace_back(references({}, itself()));
    } else if (in_.at("as", "(")) {
      in_.advance();
      generated_expression(spec);
    } else if (in_.accept("invisible")) {
      spec.hidden = true;
    } else if (in_.accept("first")) {
      spec.first = true;
    } else if (in_.accept("after")) {
      spec.after = in_.name("a column name");
    } else if (in_.at("partition", "by") || in_.at("remove", "partitioning")) {
      skip_rest();
    } else if (in_.at(Lex::Invalid) || in_.at_any("create", "alter", "drop", "add")) {
      in_.fail_expecting("`,` or `)`");
    } else {
      in_.skip();
    }
  }
  return spec;
}

void MysqlReader::add_column(Parts& parts, bool if_not_exists) {
  const size_t place = parts.size();
  parts.emplace_back();
  const ColumnSpec spec = column(parts);
  parts[place] = AddColumn{spec, if_not_exists};
}

void MysqlReader::create_unique_index() {
  if_not_exists();
  AddKey key{.name = in_.name("an index name"), .is_index = true};
  if (in_.accept_any("using", "type")) in_.advance();
  in_.expect("on");
  const Path table = in_.path("a table name");
  key.columns = key_columns();
  skip_data();
  emit(AlterTable{.name = table, .parts = arena().list<TablePart>({key})});
}

void MysqlReader::alter_table() {
  AlterTable alter{.if_exists = in_.accept("if", "exists")};
  alter.name = in_.path("a table name");
  if (in_.accept("wait")) in_.advance();
  in_.accept("nowait");
  Parts parts;
  Path new_name;
  do {
    if (!in_.at_end()) alter_clause(parts, new_name);
  } while (in_.accept(","));
  expect_end();
  alter.parts = arena().list(parts);
  if (!parts.empty()) emit(alter);
  if (!new_name.empty()) emit(rename_to(alter.name, new_name));
}

void MysqlReader::alter_clause(Parts& parts, Path& new_name) {
  if (in_.peek(1).key == "partition" && in_.at_any("add", "drop", "truncate", "coalesce", "reorganize", "exchange",
                                                   "analyze", "check", "optimize", "rebuild", "repair", "discard")) {
    return skip_rest();
  }
  if (in_.at("partition", "by") || in_.at("order", "by")) return skip_rest();
  if (in_.accept("add")) return add_clause(parts);
  if (in_.accept("drop")) return drop_clause(parts);
  if (in_.accept("alter")) return alter_column_clause(parts);
  if (in_.at_any("change", "modify")) {
    const bool renames = in_.advance().key == "change";
    in_.accept("column");
    in_.accept("if", "exists");
    const Name from = renames ? in_.path("a column name").back() : Name();
    const ColumnSpec spec = column(parts);
    parts.emplace_back(RedefineColumn{renames ? from : spec.name, spec});
  } else if (in_.at("rename", "column") || in_.at("rename", "index") || in_.at("rename", "key")) {
    in_.advance();
    const bool is_column = in_.advance().key == "column";
    in_.accept("if", "exists");
    const Name from = in_.name();
    in_.expect("to");
    const Name to = in_.name();
    parts.push_back(is_column ? TablePart(RenameColumn{from, to}) : RenameConstraint{from, to});
  } else if (in_.accept("rename")) {
    in_.accept_any("to", "as", "=");
    new_name = in_.path("a table name");
  } else if (in_.at("convert", "partition") || in_.at("convert", "table")) {
    in_.fail(in_.peek().span, "it turns a partition into a table, or a table into a partition");
  } else {
    if (in_.peek(1).key != "=") {
      in_.expect_any("algorithm", "lock", "force", "convert", "default", "character", "charset", "collate", "comment",
                     "engine", "auto_increment", "row_format", "disable", "enable", "with", "without", "discard",
                     "import", "remove", "tablespace", "key_block_size", "max_rows", "avg_row_length");
    }
    skip_item();
  }
}

void MysqlReader::add_clause(Parts& parts) {
  if (in_.accept("system", "versioning")) return add_versioning_columns(parts);
  if (!in_.accept("column") && constraint(parts)) return;
  const bool unless_there = if_not_exists() == IfExists::Skip;
  if (!in_.accept("(")) return add_column(parts, unless_there);
  do {
    if (!constraint(parts)) add_column(parts, unless_there);
  } while (in_.accept(","));
  in_.expect(")");
}

void MysqlReader::drop_clause(Parts& parts) {
  const auto name = [&] {
    in_.accept("if", "exists");
    return in_.path().back();
  };
  if (in_.accept("primary", "key")) {
    parts.emplace_back(DropConstraint{primary_key_name, ConstraintKind::Key});
  } else if (in_.accept_any("index", "key")) {
    parts.emplace_back(DropConstraint{name(), ConstraintKind::Key});
  } else if (in_.accept("foreign", "key")) {
    parts.emplace_back(DropConstraint{name(), ConstraintKind::ForeignKey});
  } else if (in_.accept("constraint")) {
    parts.emplace_back(DropConstraint{name()});
  } else if (in_.at("check") || in_.at("period", "for") || in_.at("system", "versioning")) {
    skip_item();
  } else {
    in_.accept("column");
    parts.emplace_back(DropColumn{name()});
    in_.accept_any("restrict", "cascade");
  }
}

void MysqlReader::alter_column_clause(Parts& parts) {
  if (in_.at_any("index", "key", "check", "constraint")) return skip_item();
  in_.accept("column");
  in_.accept("if", "exists");
  AlterColumn alter{ColumnProperty::Default, {.name = in_.name("a column name")}};
  if (in_.accept("set", "default")) {
    alter.column.default_value = default_value();
  } else if (!in_.accept("drop", "default")) {
    in_.expect("set");
    alter.property = ColumnProperty::Hidden;
    alter.column.hidden = in_.at("invisible");
    in_.expect_any("visible", "invisible");
  }
  skip_item();
  parts.emplace_back(alter);
}

}  // namespace guard::sql::ddl

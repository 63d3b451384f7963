#include "grammar/sql/mysql/grammar.h"

namespace guard::sql::mysql {

bool Grammar::at_query_or_write() const {
  return at_any("select", "with", "values", "(", "insert", "replace", "update", "delete") ||
         (at("table") && !mariadb());
}

const Query* Grammar::query_or_write() {
  const Level level(*this);
  in_upsert_ = false;
  if (at_any("insert", "replace")) return insert();
  const With with = with_clause();
  if (mariadb() && !with.ctes.empty()) return query_after(with);
  if (at("update")) return with.attach(update());
  if (at("delete")) return with.attach(delete_from());
  return query_after(with);
}

Query* Grammar::insert() {
  const Lexeme& keyword = advance();
  const bool replaces = keyword.key == "replace";
  Insert node{.on_conflict = replaces ? OnConflict::Replace : OnConflict::Unstated};
  if (!accept_any("low_priority", "delayed") && !replaces) accept("high_priority");
  if (!replaces && accept("ignore")) node.on_conflict = OnConflict::Other;
  accept("into");
  if (mariadb() && at("value")) fail_expecting("a table name");
  node.table.name = table_name();
  partitions();
  insert_source(node);
  if (const Span first = peek().span; !replaces && accept("on", "duplicate")) {
    expect("key", "update");
    const Span span = since(first);
    in_upsert_ = true;
    node.upserts = arena().list({Upsert{.span = span, .assignments = assignments()}});
    in_upsert_ = false;
  }
  node.returning = returning();
  return make_query(keyword.span, node);
}

void Grammar::insert_source(Insert& node) {
  const bool has_columns = at("(") && !at_subquery();
  if (has_columns) node.columns = insert_columns();
  const Span keyword = peek().span;
  const bool has_rows = at("value") || (at("values") && peek(1).key != "row" && !mariadb());
  const bool takes_alias = !mariadb() && node.on_conflict != OnConflict::Replace && (has_rows || at("set"));
  if (has_rows) {
    advance();
    node.source = make_query(keyword, Values{comma_list([&] { return row(); })});
  } else if (!has_columns && accept("set")) {
    descent::ListBuilder<Name> columns(arena());
    ExprsBuilder fields(arena());
    for (const Assignment& assignment : assignments()) {
      columns.add(assignment.targets.front().back());
      fields.add(assignment.value);
    }
    node.columns = columns.list();
    node.source = make_query(keyword, Values{arena().list({fields.list()})});
  } else {
    if (!at_any("values", "select", "with", "table", "(")) fail_expecting("VALUES, SET or a query");
    node.source = mariadb() && at("(", "with") ? query_in_parentheses() : query();
  }

  const auto* rows = std::get_if<Values>(&node.source->body);
  if (rows == nullptr) return;
  // VALUES () fills in every default.
  if (node.columns.empty() && node.source->ctes.empty() && node.source->order_by.empty() &&
      node.source->limit == nullptr && node.source->offset == nullptr &&
      std::ranges::all_of(rows->rows, &Exprs::empty)) {
    node.source = nullptr;
  }
  if (takes_alias && accept("as")) {
    node.row_alias.name = name("an alias");
    if (at("(")) node.row_alias.columns = name_list();
  }
}

// A qualifier there can only name the table itself.
List<Name> Grammar::insert_columns() {
  expect("(");
  const List<Name> columns = at(")") ? List<Name>{} : comma_list([&] { return path("a column name").back(); });
  close_list();
  return columns;
}

Query* Grammar::update() {
  const Span keyword = advance().span;
  Update node;
  accept("low_priority");
  if (accept("ignore")) node.on_conflict = OnConflict::Other;
  node.tables = table_references();
  expect("set");
  node.assignments = assignments();
  node.where = clause("where");
  return limited(make_query(keyword, node));
}

Query* Grammar::delete_from() {
  Query* statement = make_query(advance().span, Delete{});
  auto& node = std::get<Delete>(statement->body);
  while (accept_any("low_priority", "quick", "ignore")) {
  }
  const bool from_first = accept("from");
  if (!from_first || at_delete_targets()) {
    node.targets = table_targets();
    expect(from_first ? "using" : "from");
    node.tables = table_references();
    node.where = clause("where");
    return statement;
  }

  const Span first = peek().span;
  TableRef table{.name = table_name()};
  if (!mariadb()) table.alias.name = table_alias();
  partitions();
  refuse_portion();
  const FromItem* item = make_item(first, table);
  node.tables = arena().list({item});
  node.where = clause("where");
  limited(statement);
  node.returning = returning();
  return statement;
}

// After DELETE FROM: whether a list of targets and USING come next, and not the one table.
bool Grammar::at_delete_targets() const {
  size_t ahead = 1;
  while (peek(ahead).key == ".") ahead += 2;
  return peek(ahead).key == "," || peek(ahead).key == "using";
}

Query* Grammar::limited(Query* write) {
  write->order_by = order_by();
  if (accept("limit")) write->limit = row_count();
  return write;
}

void Grammar::refuse_portion() {
  if (!mariadb() || !at("for", "portion")) return;
  give_up(peek().span, "FOR PORTION OF also inserts rows, and copies every column into them",
          "write the UPDATE or DELETE and the INSERT as separate tools");
}

List<Assignment> Grammar::assignments() {
  return comma_list([&] {
    const Path target = path("a column name");
    if (!accept(":=")) expect("=");
    return Assignment{.targets = arena().list({target}), .value = value_or_default()};
  });
}

List<Output> Grammar::returning() { return mariadb() && accept("returning") ? star_first(outputs()) : List<Output>{}; }

}  // namespace guard::sql::mysql

#include "grammar/sql/sqlite/grammar.h"

namespace guard::sql::sqlite {

bool Grammar::at_query_or_write() const {
  return at_any("select", "with", "values", "insert", "replace", "update", "delete");
}

const Query* Grammar::query_or_write() {
  const Level level(*this);
  const With with = with_clause();
  if (at_any("insert", "replace")) return with.attach(insert());
  if (at("update")) return with.attach(update());
  if (at("delete")) return with.attach(delete_from());
  return with.attach(compound());
}

Query* Grammar::insert() {
  const Lexeme& keyword = advance();
  Insert node;
  node.on_conflict = keyword.key == "replace" ? OnConflict::Replace : conflict_choice();
  expect("into");
  node.table = written_table();
  if (at("(")) node.columns = name_list();
  if (accept("default")) {
    expect("values");
  } else {
    node.source = query();
    descent::ListBuilder<Upsert> upserts(arena());
    while (at("on")) upserts.add(upsert());
    node.upserts = upserts.list();
  }
  node.returning = returning();
  return make_query(keyword.span, node);
}

Upsert Grammar::upsert() {
  const Span first = advance().span;
  expect("conflict");
  Upsert node{.span = since(first)};
  if (accept("(")) {
    node.target = sort_list();
    close_list();
    node.target_where = clause("where");
  }
  expect("do");
  if (accept("nothing")) return node;
  if (!accept("update")) fail_expecting_any({"nothing", "update"});
  node.assignments = assignments();
  node.where = clause("where");
  return node;
}

Query* Grammar::update() {
  const Span keyword = advance().span;
  Update node;
  node.on_conflict = conflict_choice();
  node.tables = written_tables();
  node.assignments = assignments();
  node.from = from_clause();
  node.where = clause("where");
  node.returning = returning();
  Query* statement = make_query(keyword, node);
  order_and_limit(*statement);
  return statement;
}

Query* Grammar::delete_from() {
  const Span keyword = advance().span;
  expect("from");
  Delete node;
  node.tables = written_tables();
  node.where = clause("where");
  node.returning = returning();
  Query* statement = make_query(keyword, node);
  order_and_limit(*statement);
  return statement;
}

OnConflict Grammar::conflict_choice() {
  if (!accept("or")) return OnConflict::Unstated;
  expect_any("abort", "fail", "ignore", "replace", "rollback");
  return previous().key == "replace" ? OnConflict::Replace : OnConflict::Other;
}

TableRef Grammar::written_table() {
  TableRef table{.name = table_name()};
  if (accept("as")) table.alias.name = name("an alias");
  return table;
}

From Grammar::written_tables() {
  const Span first = peek().span;
  const FromItem* item = make_item(first, written_table());
  index_choice();
  return arena().list({item});
}

List<Assignment> Grammar::assignments() {
  expect("set");
  return comma_list([&] {
    const List<Name> columns = at("(") ? name_list() : arena().list({name("a column name")});
    const std::span<Path> targets = arena().array<Path>(columns.size());
    for (size_t i = 0; i < columns.size(); ++i) targets[i] = columns.subspan(i, 1);
    expect("=");
    return Assignment{.targets = targets, .value = expression()};
  });
}

List<Output> Grammar::returning() { return accept("returning") ? outputs() : List<Output>{}; }

}  // namespace guard::sql::sqlite

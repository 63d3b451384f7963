#include "grammar/sql/mysql/grammar.h"

namespace guard::sql::mysql {

From Grammar::table_references() {
  return comma_list([&] { return table_reference(); });
}

const FromItem* Grammar::table_reference() {
  Level level(*this);
  const JoinTree tree = joins();
  // A join with no condition reshapes the tree, so only their number bounds its height.
  for (int i = 0; i < tree.joins; ++i) level.link();
  return tree.root;
}

// The right side takes all the joins that it can, as in `a JOIN b JOIN c ON x ON y`. When no condition is left for
// this join, the servers hang it under those: `a JOIN b RIGHT JOIN c ON x` is (a JOIN b) RIGHT JOIN c.
Grammar::JoinTree Grammar::joins() {
  Level level(*this);
  JoinTree left{table_factor()};
  while (const std::optional<Join> how = join_operator()) {
    level.link();
    const JoinTree right = how->natural ? JoinTree{table_factor()} : joins();
    FromItem* item = make_item(left.root->span, *how);
    auto& join = std::get<Join>(item->node);
    const bool complete = join.natural || join_condition(join);
    if (!complete && join.kind != JoinKind::Inner) fail_expecting_any({"on", "using"});
    item->span = since(item->span);
    join.left = left.root;
    join.right = right.root;
    left = {item, left.first != nullptr ? left.first : &join.left, left.joins + right.joins + 1};
    if (!complete && right.first != nullptr) {
      join.right = *right.first;
      item->span.end = join.right->span.end;
      *right.first = item;
      left.root = right.root;
    }
  }
  return left;
}

std::optional<Join> Grammar::join_operator() {
  Join join;
  if (accept("straight_join")) return join;
  if (!at_any("join", "inner", "cross", "left", "right", "natural")) return std::nullopt;
  if (at("natural")) join.natural = advance().span;
  if (at_any("left", "right")) {
    join.kind = advance().key == "left" ? JoinKind::Left : JoinKind::Right;
    accept("outer");
  } else if (!accept("inner") && !join.natural) {
    accept("cross");
  }
  expect("join");
  return join;
}

const FromItem* Grammar::table_factor() {
  if (accept("{")) {
    if (!mariadb() && !at("oj")) fail_expecting_any({"oj"});
    name("`OJ`");
    const FromItem* inner = table_reference();
    expect("}");
    return inner;
  }
  if (at("json_table", "(")) return json_table();
  if (at_subquery() || (at("lateral") && peek().reserved)) return derived_table();
  return at("(") ? table_group() : named_table();
}

const FromItem* Grammar::table_group() {
  Level level(*this);
  expect("(");
  const FromItem* group = table_reference();
  if (!mariadb() && at(")") && std::holds_alternative<DerivedTable>(group->node)) fail_expecting("a join");
  while (accept(",")) {
    level.link();
    const FromItem* next = table_reference();
    group = make_item(group->span, Join{.left = group, .right = next});
  }
  expect(")");
  return group;
}

const FromItem* Grammar::derived_table() {
  const Span first = peek().span;
  DerivedTable node{.lateral = accept("lateral")};
  node.query = query_in_parentheses();
  node.alias.name = required_alias();
  if (!mariadb() && at("(")) node.alias.columns = name_list();
  return make_item(first, node);
}

const FromItem* Grammar::named_table() {
  const Span first = peek().span;
  if (mariadb()) accept(".");  // the current database
  TableRef node{.name = table_name()};
  partitions();
  refuse_portion();
  if (mariadb() && accept("for", "system_time")) node.arguments = system_time();
  node.alias.name = table_alias();
  index_hints();
  return make_item(first, node);
}

Exprs Grammar::system_time() {
  const auto point = [&] {
    // TIMESTAMP '2024-01-31' means the same whether the word is the point's unit or the literal's type.
    if (!accept("transaction")) accept("timestamp");
    return bit_expression();
  };
  if (accept("all")) return {};
  if (accept("as", "of")) return arena().list({point()});
  const bool between = at("between");
  if (!accept_any("between", "from")) fail_expecting("AS OF, BETWEEN, FROM or ALL");
  const Expr* begin = point();
  expect(between ? "and" : "to");
  return arena().list({begin, point()});
}

const FromItem* Grammar::json_table() {
  const Lexeme& word = advance();
  ExprsBuilder values(arena());
  descent::ListBuilder<ColumnDefinition> columns(arena());
  expect("(");
  values.add(expression());
  expect(",");
  values.add(text_literal());
  json_columns(columns, values);
  expect(")");
  const TableFunction::Entry entry{keyword_call(word, values.list()), columns.list()};
  return make_item(word.span, TableFunction{.entries = arena().list({entry}), .alias = {required_alias()}});
}

void Grammar::json_columns(descent::ListBuilder<ColumnDefinition>& columns, ExprsBuilder& values) {
  const Level level(*this);
  expect("columns", "(");
  do {
    if (accept("nested", "path")) {
      values.add(text_literal());
      json_columns(columns, values);
      continue;
    }
    const Name column = name("a column name");
    if (accept("for")) {
      expect("ordinality");
      columns.add({column, {.path = path_of("int", previous().span)}});
      continue;
    }
    columns.add({column, type_name()});
    if (accept("collate")) collation_name();
    accept("exists");
    expect("path");
    values.add(text_literal());
    json_fallbacks(values);
  } while (accept(","));
  close_list();
}

Name Grammar::table_alias() {
  const bool announced = accept("as") || (mariadb() && accept("="));
  if (at_name() && !(mariadb() && keyword().is(Keyword::NoTableAlias))) return take_name();
  if (announced) fail_expecting("an alias");
  return {};
}

Name Grammar::required_alias() {
  const Span close = previous().span;
  const Name alias = table_alias();
  if (alias.span.empty()) fail(close, "this table needs an alias", "add a name after the `)`, as in `) AS t`");
  return alias;
}

void Grammar::partitions() {
  if (accept("partition")) name_list();
}

void Grammar::index_hints() {
  while (at_any("use", "force", "ignore")) {
    const bool may_be_empty = advance().key == "use";
    expect_any("index", "key");
    if (accept("for") && !accept("join")) {
      expect_any("order", "group");
      expect("by");
    }
    expect("(");
    if (may_be_empty && accept(")")) continue;
    do {
      if (!accept("primary")) name("an index");
    } while (accept(","));
    close_list();
  }
}

// The tables that a DELETE or a lock picks from its FROM, each with an optional `.*`.
List<Path> Grammar::table_targets() {
  return comma_list([&] {
    const Path table = table_name();
    accept(".", "*");
    return table;
  });
}

}  // namespace guard::sql::mysql

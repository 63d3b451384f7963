#include "grammar/sql/sqlite/grammar.h"

namespace guard::sql::sqlite {

bool Grammar::at_subquery() const { return at("(", "select") || at("(", "with") || at("(", "values"); }

const Query* Grammar::query() {
  const Level level(*this);
  const With with = with_clause();
  return with.attach(compound());
}

Cte Grammar::cte() {
  Cte table = cte_head();
  if (!accept("not", "materialized")) accept("materialized");
  table.query = query_in_parentheses();
  return table;
}

// The set operators all bind alike.
Query* Grammar::compound() {
  Level level(*this);
  Query* left = select_core();
  const Query* last = left;
  while (at_any("union", "intersect", "except")) {
    const SetOperator op = set_operator();
    level.link();
    last = select_core();
    left = make_query(left->span, SetOperation{op, left, last});
  }
  if (!std::holds_alternative<Values>(last->body)) order_and_limit(*left);
  return left;
}

SetOperator Grammar::set_operator() {
  if (accept("union")) return accept("all") ? SetOperator::UnionAll : SetOperator::Union;
  return advance().key == "except" ? SetOperator::Except : SetOperator::Intersect;
}

Query* Grammar::select_core() {
  const Span keyword = peek().span;
  if (accept("values")) {
    return make_query(keyword, Values{comma_list([&] {
                        expect("(");
                        const Exprs row = expressions();
                        close_list();
                        return row;
                      })});
  }
  if (!accept("select")) fail_expecting_any({"select", "values"});
  Select select;
  select.distinct = accept("distinct");
  if (!select.distinct) accept("all");
  select.outputs = outputs();
  select.from = from_clause();
  select.where = clause("where");
  if (accept("group")) {
    expect("by");
    select.group_by = expressions();
  }
  select.having = clause("having");
  if (accept("window")) select.windows = window_definitions();
  return make_query(keyword, select);
}

void Grammar::order_and_limit(Query& into) {
  into.order_by = order_by();
  into.limit = clause("limit");
  if (into.limit == nullptr) return;
  if (accept(",")) {
    into.offset = into.limit;
    into.limit = expression();
  } else {
    into.offset = clause("offset");
  }
}

void Grammar::sort_direction() {
  accept_any("asc", "desc");
  if (accept("nulls")) expect_any("first", "last");
}

From Grammar::from_clause() {
  if (!accept("from")) return {};
  const FromItem* item = joins();
  return arena().list({item});
}

FromItem* Grammar::joins() {
  Level level(*this);
  FromItem* left = from_item(true);
  while (std::optional<Join> join = join_operator()) {
    level.link();
    join->left = left;
    join->right = from_item(false);
    join_condition(*join);
    left = make_item(left->span, *join);
  }
  return left;
}

// The words before JOIN may come in any order, and add up: LEFT RIGHT JOIN is a full one.
std::optional<Join> Grammar::join_operator() {
  Join join;
  if (accept(",")) return join;
  if (!at("join") && !at_join_word()) return std::nullopt;
  bool keeps_left = false;
  bool keeps_right = false;
  for (; at_join_word(); advance()) {
    if (at("natural")) join.natural = peek().span;
    keeps_left |= at_any("left", "full");
    keeps_right |= at_any("right", "full");
  }
  expect("join");
  if (keeps_left) join.kind = keeps_right ? JoinKind::Full : JoinKind::Left;
  if (keeps_right && !keeps_left) join.kind = JoinKind::Right;
  return join;
}

FromItem* Grammar::from_item(bool leads) {
  const Span first = peek().span;
  if (at_subquery()) {
    const Query* inner = query_in_parentheses();
    return make_item(first, DerivedTable{.query = inner, .alias = table_alias()});
  }
  const bool grouped = accept("(");
  FromItem* item = grouped ? joins() : table_or_function();
  if (grouped) expect(")");
  // Parentheses hide the alias inside them, unless they open the list and have none of their own.
  const Alias alias = table_alias();
  if (alias.name || !leads) std::visit([&](auto& node) { node.alias = alias; }, item->node);
  if (!grouped && std::holds_alternative<TableRef>(item->node)) index_choice();
  return item;
}

FromItem* Grammar::table_or_function() {
  const Span first = peek().span;
  const Path name = table_name();
  if (!at("(")) return make_item(first, TableRef{.name = name});
  const std::span<Name> function = arena().array<Name>(name.size());
  std::ranges::copy(name, function.begin());
  function.back().text = descent::lower_case(name.back().text, arena());
  const Exprs values = arguments();
  const TableFunction::Entry entry{.call = make(first, Call{.name = function, .arguments = values})};
  return make_item(first, TableFunction{.entries = arena().list({entry})});
}

Alias Grammar::table_alias() {
  if (accept("as") || at_bare_alias()) return {.name = name("an alias")};
  return {};
}

void Grammar::index_choice() {
  if (accept("indexed")) {
    expect("by");
    name("an index");
  } else if (accept("not")) {
    expect("indexed");
  }
}

}  // namespace guard::sql::sqlite

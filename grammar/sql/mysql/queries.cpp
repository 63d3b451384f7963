#include <utility>

#include "grammar/sql/mysql/grammar.h"

namespace guard::sql::mysql {
namespace {

bool continues_query(std::string_view key) {
  return key == ")" || key == "union" || key == "intersect" || key == "except" || key == "order" || key == "limit" ||
         key == "offset" || key == "fetch" || key == "for" || key == "lock";
}

template <class T>
List<T> joined(List<T> first, List<T> second, Arena& arena) {
  if (first.empty()) return second;
  descent::ListBuilder<T> both(arena);
  both.add_all(first);
  both.add_all(second);
  return both.list();
}

// A CTE of the query itself, or of an operand in parentheses.
const Cte* first_cte_of_operands(const Query& query) {
  if (!query.ctes.empty()) return &query.ctes.front();
  if (const auto* nested = std::get_if<Nested>(&query.body)) return first_cte_of_operands(*nested->query);
  const auto* operation = std::get_if<SetOperation>(&query.body);
  if (operation == nullptr) return nullptr;
  const Cte* left = first_cte_of_operands(*operation->left);
  return left != nullptr ? left : first_cte_of_operands(*operation->right);
}

}  // namespace

bool Grammar::starts_query(const Lexeme& word, const Lexeme& next) const {
  if (word.key == "values") return mariadb() ? !in_upsert_ : next.key == "row";
  return word.key == "select" || word.key == "with" || (word.key == "table" && !mariadb());
}

// Whether the "(" at the cursor holds a query, as in ((SELECT 1) UNION SELECT 2) but not in ((SELECT 1) + 1). What
// follows each inner ")" decides, so nothing is parsed twice.
bool Grammar::at_subquery() {
  const uint32_t begin = peek().span.begin;
  if (!at("(") || (begin >= no_query_.begin && begin < no_query_.end)) return false;
  size_t ahead = 1;
  while (peek(ahead).key == "(" && continues_query(peek(peek(ahead).closer + 1 - position()).key)) ++ahead;
  if (starts_query(peek(ahead), peek(ahead + 1))) return true;
  no_query_ = {begin, peek(ahead).span.begin};
  return false;
}

Query* Grammar::query_expression() {
  const Level level(*this);
  return query_after(with_clause());
}

Query* Grammar::query_after(const With& with) {
  for (const Cte& table : with.ctes) {
    if (!with.recursive && !table.compared_columns.empty()) fail(table.name.span, "CYCLE needs WITH RECURSIVE");
  }
  const bool was_in_upsert = std::exchange(in_upsert_, false);
  const bool parenthesized = at("(");
  Query* body = set_operations(false);
  if (const Cte* inner = with.ctes.empty() ? nullptr : first_cte_of_operands(*body)) {
    refuse(FaultKind::Unsupported, inner->name.span, "the server forgets the outer WITH where an operand has one too",
           "move this CTE into the outer WITH");
  }
  Query clauses;
  with.attach(&clauses);
  order_and_limit(clauses);
  if (mariadb() && at("procedure")) {
    give_up(peek().span, "a PROCEDURE replaces the query's result", "remove it");
  }
  into_clause(clauses);
  row_locks(clauses);
  into_clause(clauses);
  in_upsert_ = was_in_upsert;
  return merge_clauses(body, clauses, parenthesized && std::holds_alternative<Select>(body->body));
}

// Gives `inner` the clauses of `outer`. It has some already only if it stood in parentheses.
Query* Grammar::merge_clauses(Query* inner, Query outer, bool lone_select) {
  const bool sorts = !outer.order_by.empty();
  const bool limits = outer.limit != nullptr || outer.offset != nullptr;
  if (sorts && !inner->ctes.empty()) {
    refuse(FaultKind::Unsupported, outer.order_by.front()->span,
           "it is unclear whether this ORDER BY sees the WITH in the parentheses", "move one beside the other");
  }
  // An ORDER BY outside a SELECT's parentheses sees its tables at times, and at others only its result.
  const bool sorts_result = sorts && lone_select;
  if (!sorts_result) inner->order_by = joined(inner->order_by, outer.order_by, arena());
  inner->locks = joined(inner->locks, outer.locks, arena());
  if (outer.into) inner->into = outer.into;

  const bool clashes = sorts_result || (limits && (inner->limit != nullptr || inner->offset != nullptr)) ||
                       (!outer.ctes.empty() && !inner->ctes.empty());
  Query* result = clashes ? make_query(inner->span, Nested{inner}) : inner;
  if (sorts_result) result->order_by = outer.order_by;
  if (!outer.ctes.empty()) With{outer.ctes, outer.recursive}.attach(result);
  if (limits) {
    result->limit = outer.limit;
    result->offset = outer.offset;
  }
  return result;
}

// INTERSECT binds tighter than UNION and EXCEPT.
Query* Grammar::set_operations(bool only_intersect) {
  Level level(*this);
  Query* left = query_primary();
  while (at("intersect") || (!only_intersect && at_any("union", "except"))) {
    const std::string_view word = advance().key;
    const bool all = accept("all");
    if (!all) accept_any("distinct", "distinctrow");
    SetOperation node{.op = all ? SetOperator::UnionAll : SetOperator::Union, .left = left};
    if (word != "union") node.op = word == "except" ? SetOperator::Except : SetOperator::Intersect;
    level.link();
    node.right = word == "intersect" ? query_primary() : set_operations(true);
    left = make_query(left->span, node);
  }
  return left;
}

Query* Grammar::query_primary() {
  const Span keyword = peek().span;
  if (at("select")) return select();
  if (at("values")) return values();
  if (!mariadb() && accept("table")) {
    const Span first = peek().span;
    return select_all(keyword, make_item(first, TableRef{.name = table_name()}));
  }
  if (!at("(")) fail_expecting("a query");
  const bool doubled = position() > 0 && previous().key == "(" && peek(peek().closer + 1 - position()).key == ")";
  advance();
  if (mariadb() && at("with") && !doubled) fail(peek().span, "in MariaDB a WITH cannot stand in these parentheses");
  Query* inner = query_expression();
  expect(")");
  return inner;
}

Query* Grammar::select() {
  Query* result = make_query(advance().span, Select{});
  auto& node = std::get<Select>(result->body);
  while (true) {
    if (accept_any("distinct", "distinctrow") || (mariadb() && accept("unique"))) {
      node.distinct = true;
    } else if (!accept_any("all", "high_priority", "straight_join", "sql_small_result", "sql_big_result",
                           "sql_buffer_result", "sql_no_cache", "sql_calc_found_rows") &&
               !(mariadb() && accept("sql_cache"))) {
      break;
    }
  }
  node.outputs = star_first(outputs());
  into_clause(*result);
  if (accept("from") && !accept("dual")) node.from = table_references();
  node.where = clause("where");
  if (accept("group")) group_by(node);
  node.having = clause("having");
  if (accept("window")) node.windows = window_definitions();
  return result;
}

List<Output> Grammar::star_first(List<Output> list) {
  for (const Output& output : list.subspan(1)) {
    const auto* star = std::get_if<Star>(&output.value->node);
    if (star != nullptr && star->qualifier.empty()) {
      fail(output.value->span, "a bare `*` can only come first", "name its table, as in `orders.*`");
    }
  }
  return list;
}

void Grammar::group_by(Select& select) {
  expect("by");
  if (!mariadb() && at("rollup", "(")) {
    advance();
    select.group_by = arguments();
    select.grouping_sets = true;
  } else {
    select.group_by = partition_keys();
    select.grouping_sets = accept("with", "rollup");
  }
}

Query* Grammar::values() {
  const Span keyword = advance().span;
  return make_query(keyword, Values{comma_list([&] {
                      if (!mariadb()) expect("row");
                      return row();
                    })});
}

Exprs Grammar::row() {
  expect("(");
  const Exprs fields = at(")") ? Exprs{} : comma_list([&] { return value_or_default(); });
  close_list();
  return fields;
}

Cte Grammar::cte() {
  // WITH ROLLUP is one token to the servers.
  if (previous().key == "with" && (at("rollup") || (mariadb() && at_any("cube", "system")))) {
    fail_expecting("a name that is no keyword");
  }
  Cte table = cte_head();
  table.query = query_in_parentheses();
  if (mariadb() && accept("cycle")) {
    table.compared_columns = comma_list([&] { return name("a column name"); });
    expect("restrict");
  }
  return table;
}

void Grammar::order_and_limit(Query& into) {
  into.order_by = order_by();
  limit(into);
}

void Grammar::limit(Query& into) {
  if (mariadb() && at_any("offset", "fetch")) return offset_fetch(into);
  if (!accept("limit")) return;
  if (!mariadb() || !at("rows")) {
    into.limit = row_count();
    if (accept(",")) {
      into.offset = std::exchange(into.limit, row_count());
    } else if (accept("offset")) {
      into.offset = row_count();
    }
  }
  if (mariadb() && accept("rows")) {
    expect("examined");
    // The tree has no place for this budget, and a placeholder must not be lost.
    if (at(Lex::Placeholder)) {
      refuse(FaultKind::Unsupported, peek().span, "ROWS EXAMINED cannot take a placeholder", "write a number");
    }
    row_count();
  }
}

void Grammar::offset_fetch(Query& into) {
  if (accept("offset")) {
    into.offset = row_count();
    expect_any("row", "rows");
  }
  if (!accept("fetch")) return;
  expect_any("first", "next");
  into.limit = at_any("row", "rows") ? make(previous().span, Literal{LiteralKind::Integer, "1"}) : row_count();
  expect_any("row", "rows");
  if (!accept("with", "ties")) expect("only");
}

const Expr* Grammar::row_count() {
  if (at(Lex::Integer)) return literal(LiteralKind::Integer);
  if (at_placeholder()) return placeholder();
  if (in_script() && at_name()) return column();
  fail_expecting("a whole number or `?`");
}

const Expr* Grammar::frame_offset() {
  if (mariadb() && at_placeholder()) {
    fail(peek().span, "MariaDB cannot bind the size of a window's frame", "write a number");
  }
  if (!mariadb() && at("interval")) return interval();
  return at(Lex::Decimal) || at(Lex::Float) ? primary() : row_count();
}

void Grammar::into_clause(Query& into) {
  const Span first = peek().span;
  if (!accept("into")) return;
  if (const bool outfile = accept("outfile"); outfile || accept("dumpfile")) {
    into.into = since(first);
    expect(Lex::String, "a file name in quotes");
    if (outfile) file_format();
    return;
  }
  do {
    // A routine's own variables end with it.
    if (!at_bare_alias() || !in_script()) into.into = first;
    if (!at_bare_alias() && !at(Lex::Variable)) fail_expecting("a variable");
    advance();
  } while (accept(","));
}

void Grammar::file_format() {
  const auto marks = [&](auto accept_kind) {
    if (!accept_kind()) fail_expecting_any({"terminated"});
    do {
      expect("by");
      text_or_bytes();
    } while (accept_kind());
  };
  charset_options();
  if (accept_any("fields", "columns")) {
    marks([&] { return accept_any("terminated", "enclosed", "escaped") || accept("optionally", "enclosed"); });
  }
  if (accept("lines")) marks([&] { return accept_any("starting", "terminated"); });
}

void Grammar::row_locks(Query& into) {
  descent::ListBuilder<RowLock> locks(arena());
  while (at_any("for", "lock")) {
    const Lexeme& word = advance();
    if (word.key == "lock") {
      expect("in", "share", "mode");
    } else if (mariadb()) {
      expect("update");
    } else {
      expect_any("update", "share");
    }
    RowLock lock{.span = since(word.span), .shared = previous().key != "update"};
    if (!mariadb() && word.key == "for" && accept("of")) lock.tables = table_targets();
    if (mariadb() && accept("wait")) {
      expect(at(Lex::Decimal) ? Lex::Decimal : Lex::Integer, "a number of seconds");
    } else if ((mariadb() || word.key == "for") && !accept("nowait")) {
      accept("skip", "locked");
    }
    locks.add(lock);
  }
  into.locks = locks.list();
}

}  // namespace guard::sql::mysql

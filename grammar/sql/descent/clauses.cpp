#include "grammar/sql/descent/clauses.h"

#include "src/base/input_limits.h"

namespace guard::sql::descent {

const Expr* Clauses::operation(Span first, Operator op, Exprs operands, Path symbol) {
  return make(first, Operation{op, operands, symbol});
}

const Expr* Clauses::operation(Span first, Operator op, std::initializer_list<const Expr*> operands, Path symbol) {
  return operation(first, op, arena().list(operands), symbol);
}

Path Clauses::symbol_of(const Lexeme& lexeme) {
  return lexeme.kind == Lex::Symbol ? path_of(lexeme.text, lexeme.span) : Path{};
}

Query* Clauses::select_all(Span keyword, const FromItem* item) {
  const Output star{.value = make(item->span, Star{})};
  return make_query(keyword, Select{.outputs = arena().list({star}), .from = arena().list({item})});
}

Exprs Clauses::expressions() {
  return comma_list([&] { return expression(); });
}

Exprs Clauses::arguments() {
  expect("(");
  const Exprs values = at(")") ? Exprs{} : expressions();
  close_list();
  return values;
}

const Expr* Clauses::parenthesized() {
  const Span first = peek().span;
  expect("(");
  const Exprs values = expressions();
  expect(")");
  return values.size() == 1 ? values.front() : operation(first, Operator::Row, values);
}

const Expr* Clauses::literal(LiteralKind kind) {
  const Lexeme& lexeme = advance();
  return make(lexeme.span, Literal{kind, lexeme.kind == Lex::Word ? lexeme.key : lexeme.text});
}

const Expr* Clauses::question_mark() {
  return make(advance().span, Placeholder{PlaceholderStyle::Question, ++question_marks_});
}

const Expr* Clauses::case_expression() {
  const Span first = advance().span;
  Case node;
  if (!at("when")) node.subject = expression();
  ListBuilder<When> branches(arena());
  do {
    expect("when");
    const Expr* condition = expression();
    expect("then");
    branches.add({condition, expression()});
  } while (at("when"));
  node.branches = branches.list();
  node.otherwise = clause("else");
  expect("end");
  return make(first, node);
}

const Expr* Clauses::subquery(SubqueryKind kind) {
  const Span first = peek().span;
  if (kind == SubqueryKind::Exists) expect("exists");
  return make(first, Subquery{kind, query_in_parentheses()});
}

const Query* Clauses::query_in_parentheses() {
  expect("(");
  const Query* inner = query();
  expect(")");
  return inner;
}

Clauses::With Clauses::with_clause() {
  if (!accept("with")) return {};
  const bool recursive = accept("recursive");
  return {comma_list([&] { return cte(); }), recursive};
}

Cte Clauses::cte_head() {
  Cte table{.name = name("a name for the query")};
  if (at("(")) table.columns = name_list();
  expect("as");
  return table;
}

bool Clauses::join_condition(Join& join) {
  join.on = clause("on");
  if (join.on == nullptr && accept("using")) join.using_columns = name_list();
  return join.on != nullptr || !join.using_columns.empty();
}

Path Clauses::table_name() {
  const Path name = path("a table name");
  if (name.size() > 2) fail(since(name.front().span), "a table's name has at most two parts");
  return name;
}

List<Output> Clauses::outputs() {
  return comma_list([&] { return output(); });
}

// t.* or schema.t.*
bool Clauses::at_qualified_star() const {
  return peek(1).key == "." && (peek(2).key == "*" || (peek(3).key == "." && peek(4).key == "*"));
}

Output Clauses::output() {
  const Span first = peek().span;
  if (accept("*")) return {.value = make(first, Star{})};
  if (at_qualified_star()) {
    const Path qualifier = table_name();
    expect(".", "*");
    return {.value = make(first, Star{qualifier})};
  }
  Output result{.value = expression()};
  if (accept("as")) {
    result.alias = at(Lex::String) ? take_name() : name("an alias");
  } else if (at_bare_alias()) {
    result.alias = take_name();
  } else if (!std::holds_alternative<ColumnRef>(result.value->node)) {
    const std::string_view implied = implied_name(*result.value, since(first));
    if (implied.size() <= limits::name_bytes) result.implied_name = implied;
  }
  return result;
}

Exprs Clauses::sort_list() {
  return comma_list([&] {
    const Expr* key = expression();
    sort_direction();
    return key;
  });
}

Exprs Clauses::order_by() {
  if (!accept("order")) return {};
  expect("by");
  return sort_list();
}

void Clauses::over(ExprsBuilder& into) {
  if (at("(")) {
    window(into);
  } else {
    name("a window");
  }
}

Exprs Clauses::window_definitions() {
  ExprsBuilder parts(arena());
  do {
    name("a name for the window");
    expect("as");
    window(parts);
  } while (accept(","));
  return parts.list();
}

void Clauses::window(ExprsBuilder& into) {
  expect("(");
  if (at_name() && !at("partition") && !at_frame()) advance();
  if (accept("partition")) {
    expect("by");
    into.add_all(partition_keys());
  }
  into.add_all(order_by());
  if (at_frame()) {
    advance();
    if (accept("between")) {
      frame_bound(into);
      expect("and");
    }
    frame_bound(into);
    if (accept("exclude") && !accept("no", "others") && !accept("current", "row")) expect_any("group", "ties");
  }
  expect(")");
}

void Clauses::frame_bound(ExprsBuilder& into) {
  if (accept("current", "row")) return;
  if (!accept("unbounded")) into.add(frame_offset());
  expect_any("preceding", "following");
}

}  // namespace guard::sql::descent

#pragma once

#include <span>
#include <string>
#include <string_view>

#include "grammar/sql/descent/list_builder.h"
#include "grammar/sql/descent/parser.h"

namespace guard::sql::descent {

// The rules that SQLite and MySQL spell alike, and the means to build nodes.
class Clauses : public Parser {
 public:
  using Parser::Parser;

  // The whole text as one query or write.
  Parsed only_statement();

 protected:
  struct With {
    List<Cte> ctes;
    bool recursive = false;

    // `body` must have no WITH of its own.
    Query* attach(Query* body) const {
      body->ctes = ctes;
      body->recursive = recursive;
      return body;
    }
  };

  // ---- What a dialect supplies

  // Whether the cursor is at the first word of a statement that is neither a query nor a write.
  virtual bool at_other_statement() const = 0;
  // Whether the cursor is at an output's alias that has no AS.
  virtual bool at_bare_alias() const = 0;
  // The name of the result column for `value`, which is written at `span`; empty if unsure.
  virtual std::string_view implied_name(const Expr& value, Span span) const = 0;
  virtual Cte cte() = 0;
  // ASC, DESC and the like, if present.
  virtual void sort_direction() = 0;
  // What follows PARTITION BY.
  virtual Exprs partition_keys() = 0;
  // Whether the cursor is at ROWS, RANGE or the like.
  virtual bool at_frame() const = 0;
  // The amount before PRECEDING or FOLLOWING.
  virtual const Expr* frame_offset() = 0;

  // ---- Nodes. Each reaches from `first` to the last lexeme consumed.

  template <class Node>
  const Expr* make(Span first, Node node) {
    return arena().template emplace<Expr>(since(first), node);
  }
  template <class Node>
  FromItem* make_item(Span first, Node node) {
    return arena().make(FromItem{since(first), node});
  }
  template <class Body>
  Query* make_query(Span keyword, Body body) {
    return arena().make(Query{.span = keyword, .body = body});
  }
  const Expr* operation(Span first, Operator op, Exprs operands, Path symbol = {});
  const Expr* operation(Span first, Operator op, std::initializer_list<const Expr*> operands, Path symbol = {});
  Path path_of(std::string_view text, Span span) { return arena().list({Name{text, span}}); }
  // Empty for an operator that is a word.
  Path symbol_of(const Lexeme& lexeme);
  // SELECT * FROM item
  Query* select_all(Span keyword, const FromItem* item);

  // ---- Rules

  template <class Rule, class T = std::invoke_result_t<Rule>>
  List<T> comma_list(Rule rule) {
    ListBuilder<T> items(arena());
    do {
      items.add(rule());
    } while (accept(","));
    return items.list();
  }

  // One node for all of `left AND b AND c`, where `take_operator` consumes an AND if one is next.
  template <class TakeOperator, class Rule>
  const Expr* flat_chain(Span first, Operator op, const Expr* left, TakeOperator take_operator, Rule operand) {
    ExprsBuilder operands(arena());
    operands.add(left);
    while (take_operator()) operands.add(operand());
    return operation(first, op, operands.list());
  }

  Exprs expressions();
  // (a, b), which may be ()
  Exprs arguments();
  // (a) is a itself, and (a, b) a Row.
  const Expr* parenthesized();
  // The expression after `keyword`, or null if that is not next.
  const Expr* clause(std::string_view keyword) { return accept(keyword) ? expression() : nullptr; }
  const Expr* literal(LiteralKind kind);
  const Expr* question_mark();
  const Expr* case_expression();
  const Expr* subquery(SubqueryKind kind);
  const Query* query_in_parentheses();
  With with_clause();
  // name (columns) AS
  Cte cte_head();
  // Takes any ON or USING, and says whether there was one.
  bool join_condition(Join& join);
  // t or schema.t
  Path table_name();
  List<Output> outputs();
  Exprs sort_list();
  Exprs order_by();
  // What follows OVER.
  void over(ExprsBuilder& into);
  // What follows WINDOW.
  Exprs window_definitions();

  // Advice for the slips that people make in either dialect. `quote` is the one for names.
  std::string common_hint(char quote) const;

 private:
  const Query* first_statement();
  Output output();
  bool at_qualified_star() const;
  void window(ExprsBuilder& into);
  void frame_bound(ExprsBuilder& into);

  uint32_t question_marks_ = 0;
};

}  // namespace guard::sql::descent

#pragma once

#include "grammar/sql/descent/clauses.h"

namespace guard::sql::sqlite {

using descent::Lex;
using descent::Lexeme;

// From the loosest to the tightest.
enum class Precedence : uint8_t { None, Or, And, Not, Equality, Order, Bits, Sum, Product, Concat, Collate, Sign };

class Grammar final : public descent::Clauses {
 public:
  Grammar(std::string_view text, descent::Reading reading, Arena& arena);

  bool at_name() const override { return is_name(peek()); }
  TypeName type_name() override;
  const Expr* expression() override { return binary(Precedence::None); }
  const Expr* operand() override;
  const Query* query() override;
  bool at_query_or_write() const override;
  const Query* query_or_write() override;

 private:
  // sqlite.cpp
  static bool is_name(const Lexeme& lexeme);
  bool at_join_word() const;
  bool at_bare_alias() const override;
  bool at_other_statement() const override;
  std::string_view implied_name(const Expr& value, Span span) const override;
  std::string hint() const override;

  // expressions.cpp
  const Expr* binary(Precedence above);
  const Expr* equality(Span first, const Expr* left);
  const Expr* membership(Span first, const Expr* left, Operator op);
  const FromItem* table_after_in();
  const Expr* pattern_match(Span first, const Expr* left, bool negated);
  const Expr* primary();
  const Expr* placeholder();
  const Expr* named();
  const Expr* call();
  const Expr* cast();
  const Expr* raise();

  // queries.cpp
  bool at_subquery() const;
  Cte cte() override;
  SetOperator set_operator();
  Query* compound();
  Query* select_core();
  void order_and_limit(Query& into);
  void sort_direction() override;
  Exprs partition_keys() override { return expressions(); }
  bool at_frame() const override { return at_any("rows", "range", "groups"); }
  const Expr* frame_offset() override { return expression(); }
  From from_clause();
  FromItem* joins();
  std::optional<Join> join_operator();
  FromItem* from_item(bool leads);
  FromItem* table_or_function();
  Alias table_alias();
  void index_choice();

  // writes.cpp
  Query* insert();
  Query* update();
  Query* delete_from();
  OnConflict conflict_choice();
  TableRef written_table();
  From written_tables();
  Upsert upsert();
  List<Assignment> assignments();
  List<Output> returning();
};

}  // namespace guard::sql::sqlite

#pragma once

#include "grammar/sql/descent/clauses.h"
#include "grammar/sql/mysql/keywords.h"
#include "src/base/dialect.h"

namespace guard::sql::mysql {

using descent::ExprsBuilder;
using descent::Lex;
using descent::Lexeme;

// From the loosest to the tightest.
enum class Precedence : uint8_t {
  None,
  Or,
  Xor,
  And,
  Not,
  Truth,       // IS TRUE; in MariaDB that is a Comparison
  Comparison,  // and IS NULL
  Predicate,   // IN, BETWEEN, LIKE
  BitOr,
  BitAnd,
  Shift,
  Sum,
  Product,
  BitXor,
  Collate,
};

class Grammar final : public descent::Clauses {
 public:
  Grammar(Dialect dialect, std::string_view text, descent::Reading reading, Arena& arena);

  bool at_name() const override { return at(Lex::QuotedName) || (at(Lex::Word) && !peek().reserved); }
  TypeName type_name() override;
  const Expr* expression() override { return binary(Precedence::None); }
  const Expr* operand() override;
  const Query* query() override { return query_expression(); }
  bool at_query_or_write() const override;
  const Query* query_or_write() override;

 private:
  // Joins, as far as they have been read.
  struct JoinTree {
    const FromItem* root = nullptr;
    const FromItem** first = nullptr;  // where the leftmost table hangs; null if that is the root
    int joins = 0;
  };

  // A call while its parts are read.
  struct Parts {
    ExprsBuilder arguments;
    ExprsBuilder clauses;
  };

  // mysql.cpp
  bool mariadb() const { return dialect_ == Dialect::Mariadb; }
  Keyword keyword() const { return find_keyword(dialect_, peek().key); }
  bool at_plain_string() const;
  bool at_bare_alias() const override { return at_name() || at_plain_string(); }
  bool at_other_statement() const override;
  std::string_view implied_name(const Expr& value, Span span) const override;
  std::string hint() const override;
  std::string_view dialect_hint() const;

  // expressions.cpp
  struct Infix {
    Precedence precedence = Precedence::None;
    Operator op = Operator::Other;
  };
  Infix infix() const;
  const Expr* binary(Precedence above);
  const Expr* apply(Span first, const Expr* left, Infix how);
  const Expr* is_test(Span first, const Expr* left);
  const Expr* quantified(Span first, const Expr* left, const Lexeme& sign);
  const Expr* predicate(Span first, const Expr* left);
  const Expr* pattern(Precedence above);
  const Expr* bit_expression() { return binary(Precedence::Predicate); }
  const Expr* simple_expression() { return binary(Precedence::BitXor); }
  bool at_interval() const;
  const Expr* interval();
  bool accept_time_unit();
  void time_unit();

  // values.cpp
  const Expr* primary();
  const Expr* keyword_value();
  const Expr* string_literal();
  const Expr* text_literal();
  void text_or_bytes();
  const Expr* introduced_literal();
  const Expr* typed_literal();
  bool at_placeholder() const;
  const Expr* placeholder();
  const Expr* variable();
  const Expr* odbc_escape();
  const Expr* column_or_call();
  const Expr* column();
  const Expr* value_or_default();

  // calls.cpp
  const Expr* call();
  const Expr* call_by_name(Path name, Keyword traits);
  const Expr* special_call();
  bool special_arguments(std::string_view function, Parts& parts);
  void aggregate_arguments(std::string_view function, Keyword traits, Parts& parts);
  void row_offset_arguments(std::string_view function, Parts& parts);
  void trim_arguments(Parts& parts);
  void date_arguments(std::string_view function, Parts& parts);
  void dynamic_column_arguments(std::string_view function, Parts& parts);
  void weight_string_arguments(Parts& parts);
  bool window_suffix(std::string_view function, Parts& parts);
  const Expr* full_text_match();
  const Expr* sequence_call();
  const Expr* keyword_call(const Lexeme& word, Exprs values);
  void json_fallbacks(ExprsBuilder& into);

  // types.cpp
  const Expr* cast();
  const Expr* convert();
  TypeName cast_type();
  void charset_options();
  void charset_name();
  void collation_name();

  // queries.cpp
  bool at_subquery();
  bool starts_query(const Lexeme& word, const Lexeme& next) const;
  Query* query_expression();
  Query* query_after(const With& with);
  Query* set_operations(bool only_intersect);
  Query* query_primary();
  Query* select();
  static List<Output> star_first(List<Output> list);
  void group_by(Select& select);
  Query* values();
  Exprs row();
  Cte cte() override;
  void order_and_limit(Query& into);
  void limit(Query& into);
  void offset_fetch(Query& into);
  const Expr* row_count();
  void into_clause(Query& into);
  void file_format();
  void row_locks(Query& into);
  Query* merge_clauses(Query* inner, Query outer, bool lone_select);
  void sort_direction() override { accept_any("asc", "desc"); }
  Exprs partition_keys() override { return mariadb() ? sort_list() : expressions(); }
  bool at_frame() const override { return at_any("rows", "range"); }
  const Expr* frame_offset() override;

  // tables.cpp
  From table_references();
  const FromItem* table_reference();
  JoinTree joins();
  std::optional<Join> join_operator();
  const FromItem* table_factor();
  const FromItem* table_group();
  const FromItem* derived_table();
  const FromItem* named_table();
  const FromItem* json_table();
  void json_columns(descent::ListBuilder<ColumnDefinition>& columns, ExprsBuilder& values);
  Exprs system_time();
  Name table_alias();
  Name required_alias();
  void partitions();
  void index_hints();
  List<Path> table_targets();

  // writes.cpp
  Query* insert();
  void insert_source(Insert& node);
  List<Name> insert_columns();
  Query* update();
  Query* delete_from();
  bool at_delete_targets() const;
  Query* limited(Query* write);
  void refuse_portion();
  List<Assignment> assignments();
  List<Output> returning();

  Dialect dialect_;
  bool in_upsert_ = false;
  // Remembers a run of "(" that opens no query, so that deep parentheses are looked through once.
  Span no_query_;
};

}  // namespace guard::sql::mysql

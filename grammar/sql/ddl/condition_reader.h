#pragma once

#include "grammar/sql/ddl/catalog_query.h"

namespace guard::sql::ddl {

// What the value of an expression says about the schema.
struct Finding {
  const Condition* holds = &unknown_condition;
  // Whether it shows that by not being NULL. Otherwise it is true or above zero then, and else false or zero.
  bool by_null = false;
};

// Works out the sense of an IF's expression. It knows no variables; a dialect that follows them says what they hold.
class ConditionReader {
 public:
  // The spans of the expressions count from `text`.
  ConditionReader(std::string_view text, Arena& arena) : text_(text), arena_(arena) {}
  virtual ~ConditionReader() = default;

  // Inside the outputs of a query with a FROM, `rows` is whether it has any.
  const Condition* condition(const Expr* expression, const Condition* rows = nullptr);
  Finding finding(const Expr& expression, const Condition* rows = nullptr);
  Finding finding(const Select& select);
  // Null without a FROM.
  const Condition* has_rows(const Select& select);

 protected:
  // The lookups of a condition must be asked before it is used.
  virtual void ask(const Lookup* lookup) = 0;
  virtual Finding finding_in_variable(const Expr& /*variable*/) { return {}; }
  virtual std::string_view constant(const Expr& expression);

  Arena& arena() const { return arena_; }

 private:
  const Condition* found(const Lookup& lookup);
  Finding of_call(const Expr& expression, const Condition* rows);
  Finding of_subquery(const Subquery& subquery);
  const Condition* of_operation(const Expr& expression, const Condition* rows);
  const Condition* of_null_test(const Expr& test, const Expr& operand, const Condition* rows);
  const Condition* of_comparison(const Operation& comparison, const Condition* rows);

  std::string_view text_;
  Arena& arena_;
};

}  // namespace guard::sql::ddl

#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "grammar/sql/ddl/change.h"
#include "grammar/sql/ddl/condition_reader.h"

namespace guard::sql::ddl {

// What a MySQL script's variables may hold, so that the SQL it prepares from them, and its conditions, can be read.
class Variables final : public ConditionReader {
 public:
  struct String {
    std::string text;  // with %s for each part that is not known
    bool constant = true;
    const Condition* condition = nullptr;  // under which the value is this one
  };
  using Strings = std::vector<String>;

  struct Value {
    Strings strings{{"%s", false}};
    Finding finding;
    bool is_current_schema = false;
  };
  // A user variable's name starts with @.
  using Scope = std::map<std::string, Value>;

  // Lookups are added to `changes` as they are met.
  Variables(std::string_view script, Arena& arena, std::vector<Change>& changes)
      : ConditionReader(script, arena), changes_(changes) {}

  // Of null, nothing is known.
  Value value_of(const Expr* expression);
  Value value_of(const Query* query);
  Value value_of(const std::string& variable) const;
  // Where `condition` fails, it keeps what it held.
  void assign(const std::string& variable, Value value, const Condition* condition);
  // SELECT ... INTO, which leaves the variable alone if there is no row.
  void select_into(const std::string& variable, const Query* query, const Condition* condition);
  // It is passed to a procedure, which may set it.
  void lend(const Expr& argument);
  // Those that other code has set.
  void forget_those_of(const Variables& other);
  // A procedure may set any user variable. Strings are kept, unless one in this script is seen to set them.
  void forget_after_call();

  Scope enter_routine() { return std::exchange(scope_, {}); }
  void leave_routine(Scope outer);

 private:
  void ask(const Lookup* lookup) override { changes_.push_back({.node = lookup}); }
  Finding finding_in_variable(const Expr& variable) override;
  std::string_view constant(const Expr& expression) override;

  const Condition* has_result(const Query* query);
  const Value* held_in(const Expr& variable) const;
  Strings strings_of(const Expr* expression, const Condition* rows);
  Strings strings_of(const Select& select);
  Strings of_call(const Call& call, const Condition* rows);
  Strings of_choice(List<When> branches, const Expr* otherwise, Branches choice, const Condition* rows);
  Strings concatenation(Exprs parts, const Condition* rows);
  void add(Strings& to, Strings more, const Condition* condition);

  std::vector<Change>& changes_;
  Scope scope_;
  std::set<std::string> set_by_routines_;
  std::set<std::string> set_since_call_;  // user variables
};

}  // namespace guard::sql::ddl

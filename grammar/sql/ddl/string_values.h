#pragma once

#include <map>
#include <string>
#include <vector>

#include "grammar/sql/tree/tree.h"

namespace guard::sql::ddl {

// The strings that a MySQL script's variables may hold, so that the SQL it prepares from them can be read.
class StringValues {
 public:
  struct Value {
    std::string text;  // with %s for each part that is not known
    bool constant = true;
  };
  using Values = std::vector<Value>;

  static Values unknown() { return {{"%s", false}}; }

  // Null gives unknown().
  Values of(const Expr* expression) const;
  Values of(const std::string& variable) const;
  // A user variable's name starts with @. Unless `surely`, it may also keep what it held.
  void assign(const std::string& variable, Values values, bool surely);

 private:
  Values of_call(const Call& call) const;
  Values any_of(Exprs expressions) const;

  std::map<std::string, Values> variables_;
};

}  // namespace guard::sql::ddl

#include "grammar/sql/ddl/postgres/stand_in.h"

#include <fmt/core.h>

#include "grammar/sql/postgres/lexer.h"

namespace guard::sql::postgres {

std::optional<std::string> stand_in_for(std::string_view statement) {
  Lexer rest(statement);
  const Lexeme verb = rest.next();
  if (verb.is("notify")) return "SELECT pg_notify(NULL, NULL)";
  if (verb.is("lock")) {
    rest.accept("table");
    return fmt::format("SELECT FROM {} FOR UPDATE", rest.take_until({"in", "nowait"}));
  }
  if (verb.is("refresh") && rest.accept("materialized") && rest.accept("view")) {
    rest.accept("concurrently");
    return fmt::format("TABLE {}", rest.take_until({"with"}));
  }
  if (verb.is("set") && (rest.accept("constraints") || (rest.accept("local") && rest.accept("lock_timeout")))) {
    return "SELECT";
  }
  return std::nullopt;
}

}  // namespace guard::sql::postgres

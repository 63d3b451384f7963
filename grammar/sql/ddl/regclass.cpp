#include "grammar/sql/ddl/regclass.h"

#include <string>
#include <utility>

#include "src/base/text.h"

namespace guard::sql::ddl {

QualifiedName name_in_string(std::string_view text, Arena& arena) {
  std::string schema;
  std::string name;
  bool quoted = false;
  for (const char c : text) {
    if (c == '"') {
      quoted = !quoted;
    } else if (c == '.' && !quoted) {
      schema = std::exchange(name, {});
    } else {
      name += quoted ? c : ascii_lower(c);
    }
  }
  return {arena.text(schema), arena.text(name)};
}

const Expr* without_casts(const Expr* expression) {
  while (const auto* cast = std::get_if<Cast>(&expression->node)) expression = cast->operand;
  return expression;
}

}  // namespace guard::sql::ddl

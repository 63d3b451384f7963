#include "grammar/sql/ddl/postgres/trigger_row.h"

#include "grammar/sql/postgres/lexer.h"

namespace guard::sql::postgres {
namespace {

std::string without_returned_row(std::string_view expression) {
  std::string rest(expression);
  bool only_rows = true;
  bool one_case = Lexer(expression).accept("case");
  Lexer lexer(expression);
  for (Lexeme previous, token = lexer.next(); token; previous = std::exchange(token, lexer.next())) {
    only_rows = only_rows && token.is_any({"new", "old", "null", "coalesce", "(", ",", ")"});
    if ((token.is("case") && previous) || previous.is("end")) one_case = false;
    if (token.is_any({"new", "old"}) && previous.is_any({"then", "else"}) &&
        lexer.peek().is_any({"when", "else", "end"})) {
      rest.replace(token.span.begin, token.text.size(), "'' ");
    }
  }
  return only_rows ? "" : one_case ? rest : std::string(expression);
}

}  // namespace

std::string_view TriggerRow::hand_back(std::string_view expression, Arena& arena) {
  for (Lexer words(expression); const Lexeme word = words.next();) {
    if (word.is_name()) returned_.insert(word.name());
  }
  return arena.text(without_returned_row(expression));
}

std::vector<std::string_view> TriggerRow::assigned_columns() const {
  std::vector<std::string_view> columns;
  for (const auto& [record, field] : assigned_) {
    if (returned_.contains(std::string(record))) columns.push_back(field);
  }
  return columns;
}

}  // namespace guard::sql::postgres

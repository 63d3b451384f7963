#include "grammar/sql/ddl/postgres/if_condition.h"

#include "grammar/sql/ddl/condition_reader.h"
#include "grammar/sql/postgres/lexer.h"
#include "grammar/sql/postgres/lowering.h"
#include "grammar/sql/postgres/raw_tree.h"
#include "src/base/input_limits.h"

namespace guard::sql::postgres {
namespace {

class LookupCollector final : public ddl::ConditionReader {
 public:
  using ConditionReader::ConditionReader;
  std::vector<const ddl::Lookup*> lookups;

 private:
  void ask(const ddl::Lookup* lookup) override { lookups.push_back(lookup); }
};

// Spares the many other conditions a second parse.
bool may_ask_catalogs(std::string_view expression) {
  for (Lexer lexer(expression); const Lexeme token = lexer.next();) {
    const std::string name = token.is_name() ? token.name() : "";
    if (name == "information_schema" || name.starts_with("pg_") || name.starts_with("to_reg")) return true;
  }
  return false;
}

}  // namespace

IfCondition read_if_condition(std::string_view expression, Arena& arena) {
  if (expression.size() > limits::statement_bytes || !may_ask_catalogs(expression)) return {};
  const std::string_view text = arena.text(std::string("SELECT (SELECT ").append(expression).append(")"));
  try {
    const RawTree tree(text, arena);
    const auto* select = std::get_if<Select>(&Lowering(text, arena).whole_query(tree.statements().at(0)["stmt"])->body);
    if (select == nullptr) return {};
    LookupCollector reader(text, arena);
    const ddl::Condition* condition = reader.condition(select->outputs.front().value);
    return {condition, std::move(reader.lookups)};
  } catch (const Refusal&) {
    return {};
  }
}

}  // namespace guard::sql::postgres

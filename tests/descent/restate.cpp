#include "tests/descent/restate.h"

#include <fmt/core.h>

#include <array>

#include "grammar/sql/mysql/mysql.h"
#include "grammar/sql/sqlite/sqlite.h"

namespace guard::sql {
namespace {

struct Restater {
  std::string_view text;

  std::string between(uint32_t begin, uint32_t end) const { return std::string(text.substr(begin, end - begin)); }

  template <class T>
  std::string list(List<T> items, std::string_view separator) const {
    std::string all;
    for (const T& item : items) all += fmt::format("{}{}", all.empty() ? "" : separator, of(item));
    return all;
  }

  std::string of(const Name& name) const { return std::string(name.text); }
  std::string of(const Output& output) const { return of(output.value); }

  std::string of(const Expr* expr) const {
    const auto* node = std::get_if<Operation>(&expr->node);
    if (node == nullptr) return between(expr->span.begin, expr->span.end);
    // Tenant scoping is proved from these, so they are spelt from the tree alone.
    if (node->op == Operator::And) return fmt::format("({})", list(node->operands, " AND "));
    if (node->op == Operator::Or) return fmt::format("({})", list(node->operands, " OR "));
    if (node->op == Operator::Equal) return fmt::format("({})", list(node->operands, " = "));
    if (node->op == Operator::Not) return fmt::format("(NOT {})", of(node->operands.front()));
    std::string spelt;
    uint32_t done = expr->span.begin;
    for (const Expr* operand : node->operands) {
      spelt += between(done, operand->span.begin) + of(operand);
      done = operand->span.end;
    }
    spelt += between(done, expr->span.end);
    return spelt.starts_with("INTERVAL") && node->operands.size() == 1 ? spelt : fmt::format("({})", spelt);
  }

  std::string of(const FromItem* item) const {
    constexpr std::array kinds = {"", "LEFT ", "RIGHT ", "FULL "};
    const auto* join = std::get_if<Join>(&item->node);
    if (join == nullptr) {
      const auto& table = std::get<TableRef>(item->node);
      return list(table.name, ".") + (table.alias.name ? " " + of(table.alias.name) : "");
    }
    std::string condition = join->on == nullptr ? "" : " ON " + of(join->on);
    if (!join->using_columns.empty()) condition = fmt::format(" USING ({})", list(join->using_columns, ", "));
    return fmt::format("({} {}{}JOIN {}{})", of(join->left), join->natural ? "NATURAL " : "",
                       kinds.at(static_cast<size_t>(join->kind)), of(join->right), condition);
  }

  std::string of(const Query& query) const {
    constexpr std::array operators = {"UNION ALL", "UNION", "INTERSECT", "EXCEPT"};
    if (const auto* set = std::get_if<SetOperation>(&query.body)) {
      return fmt::format("SELECT * FROM ({}) l {} SELECT * FROM ({}) r", of(*set->left),
                         operators.at(static_cast<size_t>(set->op)), of(*set->right));
    }
    const auto& select = std::get<Select>(query.body);
    return "SELECT " + list(select.outputs, ", ") + (select.from.empty() ? "" : " FROM " + list(select.from, ", ")) +
           (select.where == nullptr ? "" : " WHERE " + of(select.where));
  }
};

}  // namespace

Parsed parse_by_descent(Dialect dialect, std::string_view text, Arena& arena) {
  return dialect == Dialect::Sqlite ? sqlite::parse(text, arena) : mysql::parse(dialect, text, arena);
}

std::string restate(const Query& query, std::string_view text) { return Restater{text}.of(query); }

}  // namespace guard::sql

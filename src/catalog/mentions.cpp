#include "src/catalog/mentions.h"

#include <unordered_set>

#include "src/base/overloaded.h"
#include "src/catalog/names.h"

namespace guard::catalog {
namespace {

using namespace sql;

// The front ends keep a tree's height within limits::sql_depth.
class Collector {
 public:
  Mentions found;

  void visit(const Expr* expression) {
    if (expression == nullptr) return;
    std::visit(Overloaded{
                   [](const Literal&) {},
                   [](const DefaultValue&) {},
                   [](const Placeholder&) {},
                   [](const InsertedValue&) {},
                   [&](const ColumnRef& column) { found.columns.push_back(column.path); },
                   [&](const Star& star) { found.stars.push_back(star.qualifier); },
                   [&](const FieldAccess& access) { visit(access.base); },
                   [&](const Call& call) {
                     found.calls.push_back(&call);
                     visit_all(call.arguments, call.clauses);
                   },
                   [&](const Operation& operation) { visit(operation.operands); },
                   [&](const Case& choice) { visit_all(choice.subject, choice.branches, choice.otherwise); },
                   [&](const Cast& cast) { visit(cast.operand); },
                   [&](const Subquery& subquery) { visit(subquery.query); },
                   [&](const Variable& variable) { visit(variable.assigned); },
               },
               expression->node);
  }

  void visit(const Query* query) {
    for (const Cte& cte : query->ctes) {
      if (query->recursive) ctes_.insert(cte.name.text);
      visit(cte.query);
      if (!query->recursive) ctes_.insert(cte.name.text);
    }
    std::visit(Overloaded{
                   [&](const Select& select) {
                     visit_all(select.outputs, select.from, select.where, select.group_by, select.having,
                               select.windows, select.distinct_on);
                   },
                   [&](const Values& values) { visit(values.rows); },
                   [&](const SetOperation& operation) { visit_all(operation.left, operation.right); },
                   [&](const Nested& nested) { visit(nested.query); },
                   [](const Insert&) {},
                   [](const Update&) {},
                   [](const Delete&) {},
                   [](const Merge&) {},
               },
               query->body);
    visit_all(query->order_by, query->limit, query->offset);
    for (const Cte& cte : query->ctes) ctes_.erase(ctes_.find(cte.name.text));
  }

 private:
  void visit(const FromItem* item) {
    std::visit(Overloaded{
                   [&](const TableRef& table) {
                     if (!is_cte(table.name)) found.tables.push_back(&table);
                   },
                   [&](const DerivedTable& derived) { visit(derived.query); },
                   [&](const TableFunction& function) { visit(function.entries); },
                   [&](const Join& join) {
                     visit_all(join.left, join.right, join.on);
                     for (const Name& column : join.using_columns) found.columns.emplace_back(&column, 1);
                   },
               },
               item->node);
  }

  void visit(const Output& output) { visit(output.value); }
  void visit(const When& branch) { visit_all(branch.condition, branch.result); }
  void visit(const TableFunction::Entry& entry) { visit(entry.call); }

  template <class T>
  void visit(List<T> items) {
    for (const T& item : items) visit(item);
  }

  template <class... Parts>
  void visit_all(const Parts&... parts) {
    (visit(parts), ...);
  }

  bool is_cte(Path name) const { return name.size() == 1 && ctes_.contains(name[0].text); }

  std::unordered_multiset<std::string_view, CaselessHash, CaselessEqual> ctes_;
};

template <class Node>
Mentions collect(const Node& node) {
  Collector collector;
  collector.visit(&node);
  return std::move(collector.found);
}

}  // namespace

Mentions mentions_of(const sql::Query& query) { return collect(query); }
Mentions mentions_of(const sql::Expr& expression) { return collect(expression); }

}  // namespace guard::catalog

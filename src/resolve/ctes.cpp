#include "src/resolve/ctes.h"

#include <fmt/core.h>

#include <algorithm>

#include "src/base/text.h"
#include "src/resolve/fields.h"
#include "src/resolve/from.h"
#include "src/resolve/names.h"
#include "src/resolve/queries.h"
#include "src/resolve/reads.h"

namespace guard::resolve {
namespace {

void resolve_cte(Context& context, Cte& cte) {
  if (cte.state != Cte::State::Waiting) return;
  cte.state = Cte::State::Resolving;
  const Excursion inside(context, cte.definition->name.span);
  context.at.in_cte = true;
  context.at.in_aggregate = false;
  context.at.deferring = cte.deferring;
  cte.shared.shape = &resolve_query(context, *cte.definition->query, cte.scope,
                                    {.filterable = true, .defer = context.in_view(), .defining = &cte});
  cte.state = Cte::State::Resolved;
  // A recursive query's rows feed one another, so any column may show in another, and no filter from outside narrows
  // them.
  const Vec<Field>& fields = cte.shared.shape->fields;
  for (size_t i = 0; cte.recursive && i < fields.size(); ++i) {
    read_field(context, fields[i], {cte.definition->name.span});
    refer_to(context, cte.shared, i);
    context.graph.justify(cte.hypotheses[i], fields[i].value.var);
  }
}

Match match_cte(const Context& context, std::string_view a, std::string_view b) {
  return context.dialect() == Dialect::Mariadb ? match_column(context.dialect(), a, b)
                                               : match_table(context.dialect(), a, b);
}

Range& recursive_reference(Context& context, Cte& cte) {
  cte.recursive = true;
  Range& range = range_of(context, *cte.anchor, nullptr);
  for (size_t i = 0; i < range.fields().size(); ++i) {
    Value& value = range.fields()[i].value;
    // By induction, a column that is fixed in the first arm stays so if the other arms keep it so.
    if (i == cte.hypotheses.size()) cte.hypotheses.push_back(context.graph.add_hypothesis());
    const Var by_induction = context.graph.add_gate();
    context.graph.imply(value.var, by_induction);
    context.graph.imply(cte.hypotheses[i], by_induction);
    const Var var = context.graph.add();
    context.graph.imply(by_induction, var);
    // SQLite's later rows may have any type; the others keep the first arm's.
    value = {.type = context.sqlite() ? ValueType{} : value.type,
             .declared = value.declared,
             .padded = true,
             .var = var,
             .range = &range};
  }
  return range;
}

Range* reference_to(Context& context, Cte& cte, const sql::Name& name, Scope& block) {
  if (cte.state == Cte::State::Resolving && cte.anchor == nullptr) {
    context.problem(ProblemKind::Unsupported, name.span, fmt::format("`{}` is defined through itself", name.text),
                    "start it with a query that does not name it, and add the rest with UNION");
    return nullptr;
  }
  resolve_cte(context, cte);
  Range& range = cte.state == Cte::State::Resolving ? recursive_reference(context, cte)
                                                    : range_of(context, *cte.shared.shape, &cte.shared);
  range.name = name.text;
  rename_columns(context, range, cte.definition->columns);
  range.renamed = false;
  for (const sql::Name& added : cte.definition->added_columns)
    range.fields().push_back({.name = added.text, .value = {.range = &range}});
  // SQLite puts a CTE's text where it is used, so names that it leaves free bind there.
  read_free_names(context, cte.free_names, block.outer);
  return &range;
}

}  // namespace

Scope* resolve_ctes(Context& context, const sql::Query& query, Scope* outer, const Cte* defining) {
  if (query.ctes.empty()) return outer;
  auto& ctes = context.make<Vec<Cte*>>();
  for (const sql::Cte& definition : query.ctes) ctes.emplace_back(&context.make<Cte>())->definition = &definition;
  const bool sees_all = context.sqlite() || (query.recursive && context.dialect() != Dialect::Mysql);
  for (size_t i = 0; i < ctes.size(); ++i) {
    Scope& scope = context.make<Scope>(outer);
    scope.ctes = std::span(ctes).first(sees_all ? ctes.size() : query.recursive ? i + 1 : i);
    if (!context.postgres()) scope.free_names = &ctes[i]->free_names;
    // In MariaDB a CTE sees those of an outer WITH only if its own WITH opens one of them.
    scope.hides_outer_ctes =
        context.dialect() == Dialect::Mariadb && (defining == nullptr || defining->definition->query != &query);
    ctes[i]->scope = &scope;
    ctes[i]->deferring = context.at.deferring;
  }
  for (Cte* cte : ctes) resolve_cte(context, *cte);
  Scope& scope = context.make<Scope>(outer);
  scope.ctes = ctes;
  return &scope;
}

Range* refer_to_cte(Context& context, const sql::Name& name, Scope& block) {
  bool hidden = false;
  for (const Scope* level = &block; level != nullptr; level = level->outer) {
    context.spend(1 + level->ctes.size(), name.span);
    for (Cte* cte : level->ctes) {
      const Match match = match_cte(context, cte->definition->name.text, name.text);
      if (match == Match::Yes && !hidden) return reference_to(context, *cte, name, block);
      if (match == Match::No) continue;
      if (hidden) {
        context.problem(
            ProblemKind::Unsupported, name.span,
            fmt::format("inside a nested WITH, MariaDB takes `{}` for a table, not the outer CTE", name.text),
            "move this CTE into the outer WITH");
        return nullptr;
      }
      context.problem(ProblemKind::Unsupported, name.span,
                      fmt::format("whether `{}` means the CTE `{}` or a table depends on the server's settings",
                                  name.text, cte->definition->name.text),
                      "spell them alike, or give the CTE another name");
    }
    hidden = hidden || level->hides_outer_ctes;
    for (Range* rows : level->transition_tables) {
      if (rows->name == name.text) return &range_over(context, *rows->table, name.text);
    }
  }
  return nullptr;
}

Range& range_of(Context& context, const Shape& shape, Shared* shared) {
  Range& range = context.make<Range>();
  context.spend(shape.fields.size() * sizeof(Field) / 4, {});
  range.fields() = shape.fields;
  range.open = shape.open;
  for (size_t i = 0; i < range.fields().size(); ++i) {
    Value& value = range.fields()[i].value;
    value.range = &range;
    value.adaptable = value.never_null = false;
    value.placeholder = -1;
    if (shared != nullptr) value.var = refer_to(context, *shared, i);
    // A name that only the engine knows cannot be seen in use.
    if (range.fields()[i].name.empty()) read_field(context, range.fields()[i], {shape.spans[i]});
  }
  return range;
}

}  // namespace guard::resolve

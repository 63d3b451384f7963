#include "src/resolve/queries.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "src/base/overloaded.h"
#include "src/resolve/columns.h"
#include "src/resolve/ctes.h"
#include "src/resolve/expressions.h"
#include "src/resolve/from.h"
#include "src/resolve/names.h"
#include "src/resolve/outputs.h"
#include "src/resolve/reads.h"
#include "src/resolve/tables.h"
#include "src/resolve/typing.h"
#include "src/resolve/writes.h"

namespace guard::resolve {
namespace {

void use_outputs(Context& context, const Shape& shape, Span span) {
  for (const Field& field : shape.fields) read_field(context, field, {span});
}

// In ORDER BY and the like, a number or a bare name may stand for an output. Gives whether it surely does.
bool use_named_output(Context& context, const sql::Expr& item, const Shape& shape, bool by_name) {
  const auto* literal = std::get_if<sql::Literal>(&item.node);
  if (literal != nullptr && literal->kind == sql::LiteralKind::Integer) {
    size_t position = 0;
    std::from_chars(literal->text.data(), literal->text.data() + literal->text.size(), position);
    if (shape.open || position == 0 || position > shape.fields.size()) {
      use_outputs(context, shape, item.span);
    } else {
      read_field(context, shape.fields[position - 1], {item.span});
    }
    return true;
  }
  const auto* column = std::get_if<sql::ColumnRef>(&item.node);
  if (column == nullptr) {
    // SQLite finds a position under COLLATE and signs too, and a name under COLLATE.
    const auto* operation = std::get_if<sql::Operation>(&item.node);
    if (operation != nullptr && operation->operands.size() == 1 && operation->op != sql::Operator::Test) {
      const Nesting nesting(context, item.span);
      const bool names_too = by_name && context.sqlite() && operation->op == sql::Operator::Collate;
      return use_named_output(context, *operation->operands.front(), shape, names_too) && names_too;
    }
    return false;
  }
  bool found = false;
  context.spend(shape.fields.size(), item.span);
  for (const Field& field : shape.fields) {
    if (!by_name || column->path.size() != 1 || field.assumed) continue;
    if (match_column(context.dialect(), field.name, column->path.front().text) != Match::Yes) continue;
    read_field(context, field, {item.span});
    found = true;
  }
  return found;
}

void resolve_sort_keys(Context& context, sql::Exprs keys, Scope& scope, const Shape* outputs) {
  for (const sql::Expr* key : keys) {
    if (outputs == nullptr || !use_named_output(context, *key, *outputs, true)) resolve_expr(context, *key, scope);
  }
}

// Only an output with an alias hides a column from SQLite's ORDER BY. A bare one may be an outer query's namesake.
void read_unhidden_sort_keys(Context& context, sql::Exprs keys, sql::List<sql::Output> outputs, Scope& block) {
  for (const sql::Expr* key : keys) {
    const sql::Operation* operation = nullptr;
    while ((operation = std::get_if<sql::Operation>(&key->node)) != nullptr && operation->op == sql::Operator::Collate)
      key = operation->operands.front();
    const auto* column = std::get_if<sql::ColumnRef>(&key->node);
    if (column == nullptr || column->path.size() != 1) continue;
    context.spend(outputs.size(), key->span);
    const bool hidden = std::ranges::any_of(outputs, [&](const sql::Output& output) {
      return match_column(Dialect::Sqlite, output.alias.text, column->path.front().text) == Match::Yes;
    });
    if (!hidden) read_candidates(context, look_up(context, column->path, block), {.span = key->span, .certain = false});
  }
}

void resolve_limit(Context& context, const sql::Query& query, Scope& scope) {
  if (query.limit != nullptr)
    expect(context, resolve_expr(context, *query.limit, scope), {TypeKind::Integer}, PlaceholderRole::Limit);
  if (query.offset != nullptr)
    expect(context, resolve_expr(context, *query.offset, scope), {TypeKind::Integer}, PlaceholderRole::Offset);
}

// Unlike ORDER BY, GROUP BY takes a column of FROM before an output of the same name.
void resolve_group_keys(Context& context, sql::Exprs keys, Scope& scope, const Shape& outputs) {
  for (const sql::Expr* key : keys) {
    const auto* set = std::get_if<sql::Operation>(&key->node);
    const auto* column = std::get_if<sql::ColumnRef>(&key->node);
    // PostgreSQL's keys arrive flat, so a row that is left is one value, in which no name means an output.
    if (set != nullptr && set->op == sql::Operator::Row && !context.postgres()) {
      const Nesting nesting(context, key->span);
      resolve_group_keys(context, set->operands, scope, outputs);
    } else if (context.postgres() && column != nullptr && use_named_output(context, *key, outputs, true)) {
      Scope own(context.memory, nullptr);
      own.ranges = scope.ranges;
      read_candidates(context, look_up(context, column->path, own), {.span = span_of(column->path), .certain = false});
    } else if (!use_named_output(context, *key, outputs, false)) {
      scope.grouping_by_name = column != nullptr;
      resolve_expr(context, *key, scope);
      scope.grouping_by_name = false;
    }
  }
}

void apply_locks(Context& context, const sql::Query& query, const Shape& shape) {
  for (const sql::RowLock& lock : query.locks) {
    context.effect(EffectKind::RowLock, lock.span);
    for (Scope* block : shape.blocks) {
      if (lock.tables.empty()) {
        for (Range* range : block->ranges) lock_range(context, *range, lock);
      }
      for (const sql::Path name : lock.tables) {
        for (Range* range : ranges_named(context, name, *block)) lock_range(context, *range, lock);
      }
    }
  }
}

Shape& resolve_select(Context& context, const sql::Query& query, const sql::Select& select, Scope* outer,
                      Demand demand) {
  Scope& block = context.make<Scope>(outer);
  Shape& shape = context.make<Shape>();
  shape.blocks.push_back(&block);
  resolve_from(context, select.from, block);
  // MySQL's select list may name its earlier aliases, in subqueries.
  if (context.mysql_family()) block.outputs = &shape;
  resolve_outputs(context, select.outputs, block, shape, demand.defer && !select.distinct);

  block.outputs = context.sqlite() ? &shape : nullptr;
  resolve_postponed(context, block);
  resolve_filter(context, select.where, block, block.ranges);
  if (!context.postgres()) block.outputs = &shape;
  block.sorting = context.sqlite();
  resolve_group_keys(context, select.group_by, block, shape);
  block.sorting = false;
  if (context.mysql_family()) block.having = &select;
  resolve_if_any(context, select.having, block);
  block.having = nullptr;
  resolve_all(context, select.windows, block);
  resolve_sort_keys(context, select.distinct_on, block, &shape);
  resolve_order_and_limit(context, query, block, &shape);
  if (context.sqlite() && outer != nullptr) read_unhidden_sort_keys(context, query.order_by, select.outputs, block);

  const bool grouped = !select.group_by.empty() || select.grouping_sets;
  // A bare column beside an aggregate of no rows is NULL, and so is one left out of a grouping set.
  if (select.grouping_sets || (block.aggregates && !grouped && !context.postgres())) {
    for (Field& field : shape.fields) {
      if (!field.value.never_null) field.value.nullable = field.value.padded = true;
    }
  }
  const bool row_by_row = !grouped && !block.aggregates && select.having == nullptr && select.distinct_on.empty();
  seal(context, shape,
       demand.filterable && row_by_row ? std::span<Range* const>(block.ranges) : std::span<Range* const>());
  return shape;
}

// The value of a column that comes from `a` in some rows and from `b` in others.
Value mingle(Context& context, const Value& a, const Value& b, bool filterable) {
  Value value = either(context.dialect(), a, b);
  value.padded = a.padded || b.padded;
  value.var = context.graph.add();
  const Var both = context.graph.add_gate();
  context.graph.imply(a.var, both);
  context.graph.imply(b.var, both);
  context.graph.imply(both, value.var);
  if (filterable) {
    context.graph.imply(value.var, a.var);
    context.graph.imply(value.var, b.var);
  }
  return value;
}

// The ORDER BY of a query that has no FROM of its own sees only its result, and its LIMIT not even that.
void resolve_trailing_clauses(Context& context, const sql::Query& query, const Shape& shape, Scope* outer) {
  if (query.order_by.empty() && query.limit == nullptr && query.offset == nullptr) return;
  Scope& scope = context.make<Scope>(outer);
  Range& result = range_of(context, shape, nullptr);
  scope.ranges.push_back(&result);
  if (!context.postgres()) {
    // SQLite matches a sort key against the outputs of every arm, and MySQL may merge it into a lone SELECT.
    scope.blurred = true;
    for (const Scope* block : shape.blocks) {
      if (context.sqlite() || shape.blocks.size() == 1)
        scope.ranges.insert(scope.ranges.end(), block->ranges.begin(), block->ranges.end());
    }
    scope.lenient = context.sqlite();
    if (!query.order_by.empty()) use_outputs(context, shape, query.span);
  }
  resolve_sort_keys(context, query.order_by, scope, &shape);
  resolve_limit(context, query, context.make<Scope>(outer));
}

Shape& resolve_values(Context& context, const sql::Values& values, Scope* outer, Span span) {
  Scope& scope = context.make<Scope>(outer);
  Shape& shape = context.make<Shape>();
  for (const sql::Exprs& row : values.rows) {
    const Vec<Value> items = resolve_each(context, row, scope);
    for (size_t i = 0; i < items.size(); ++i) {
      shape.open = shape.open || spreads(*row[i]);
      if (&row == &values.rows.front()) {
        std::string name;
        if (context.dialect() != Dialect::Mariadb)
          name = context.mysql_family() ? fmt::format("column_{}", i) : fmt::format("column{}", i + 1);
        add_field(context, shape, row[i]->span) = {context.memory->text(name), items[i]};
      } else if (i < shape.fields.size()) {
        shape.fields[i].value = mingle(context, shape.fields[i].value, items[i], false);
      }
    }
    if (row.size() != values.rows.front().size() && !shape.open) {
      context.problem(ProblemKind::Syntax, row.empty() ? span : row.front()->span,
                      "the rows of VALUES differ in length");
    }
  }
  if (shape.open) {
    shape.fields.clear();
    shape.spans.clear();
  }
  seal(context, shape, {});
  return shape;
}

Shape& resolve_set_operation(Context& context, const sql::SetOperation& operation, Scope* outer, Demand demand,
                             Span span) {
  // Every column takes part in finding duplicates.
  demand.defer = demand.defer && operation.op == sql::SetOperator::UnionAll;
  Shape& left = resolve_query(context, *operation.left, outer, demand);
  if (demand.defining != nullptr && demand.defining->anchor == nullptr) {
    Shape& anchor = context.make<Shape>();
    anchor = left;
    demand.defining->anchor = &anchor;
  }
  demand.defining = nullptr;
  const Shape& right = resolve_query(context, *operation.right, outer, demand);
  context.spend(left.fields.size() * sizeof(Field) / 4, span);
  const bool aligned = !left.open && !right.open && left.fields.size() == right.fields.size();
  if (!aligned) use_outputs(context, right, span);
  if (!aligned && !left.open && !right.open) {
    context.problem(ProblemKind::Syntax, operation.right->span,
                    fmt::format("this query has {} columns, but the one before it has {}", right.fields.size(),
                                left.fields.size()));
  }
  for (size_t i = 0; i < left.fields.size(); ++i) {
    Field& field = left.fields[i];
    field.value = aligned ? mingle(context, field.value, right.fields[i].value, demand.filterable) : Value{};
    if (!aligned || !demand.defer) continue;
    Deferral deferral(context, true);
    read_field(context, field, {span});
    read_field(context, right.fields[i], {span});
    field.deferred = deferral.end(span);
  }
  left.blocks.insert(left.blocks.end(), right.blocks.begin(), right.blocks.end());
  return left;
}

}  // namespace

Shape& resolve_query(Context& context, const sql::Query& query, Scope* outer, Demand demand) {
  const Nesting nesting(context, query.span);
  outer = resolve_ctes(context, query, outer, demand.defining);
  demand.filterable = demand.filterable && query.limit == nullptr && query.offset == nullptr && query.locks.empty();
  const auto with_trailing_clauses = [&](Shape& shape) -> Shape& {
    resolve_trailing_clauses(context, query, shape, outer);
    return shape;
  };
  Shape& shape = std::visit(
      Overloaded{
          [&](const sql::Select& body) -> Shape& { return resolve_select(context, query, body, outer, demand); },
          [&](const sql::Values& body) -> Shape& {
            return with_trailing_clauses(resolve_values(context, body, outer, query.span));
          },
          [&](const sql::SetOperation& body) -> Shape& {
            return with_trailing_clauses(resolve_set_operation(context, body, outer, demand, query.span));
          },
          [&](const sql::Nested& body) -> Shape& {
            // An aggregate in this ORDER BY may belong to the query inside.
            demand.filterable = demand.filterable && query.order_by.empty();
            return with_trailing_clauses(resolve_query(context, *body.query, outer, demand));
          },
          [&](const sql::Insert& body) -> Shape& { return resolve_insert(context, query, body, outer); },
          [&](const sql::Update& body) -> Shape& { return resolve_update(context, query, body, outer); },
          [&](const sql::Delete& body) -> Shape& { return resolve_delete(context, query, body, outer); },
          [&](const sql::Merge& body) -> Shape& { return resolve_merge(context, query, body, outer); },
      },
      query.body);
  apply_locks(context, query, shape);
  if (query.into) context.effect(EffectKind::Into, *query.into);
  return shape;
}

void resolve_order_and_limit(Context& context, const sql::Query& query, Scope& scope, const Shape* outputs) {
  scope.sorting = context.sqlite();
  resolve_sort_keys(context, query.order_by, scope, outputs);
  scope.sorting = false;
  resolve_limit(context, query, scope);
}

}  // namespace guard::resolve

#include "src/resolve/fields.h"

#include <algorithm>
#include <ranges>

#include "src/base/text.h"
#include "src/resolve/names.h"
#include "src/resolve/typing.h"

namespace guard::resolve {
namespace {

// In a large schema each column is a cache miss, and lookups would wait for them one by one. Out of line, GCC
// would drop the call as having no effect.
[[gnu::always_inline]] inline void prefetch_columns(const catalog::Relation& relation) {
  constexpr size_t most_columns = 32;
  __builtin_prefetch(relation.column_keys.data());
  for (const catalog::Column* column : relation.columns | std::views::take(most_columns)) {
    __builtin_prefetch(&column->name);
    __builtin_prefetch(&column->type);
  }
}

Var var_named(Context& context, Rows& rows, std::string_view key) {
  const auto known = rows.find(key);
  return (known != rows.end() ? known : rows.emplace(context.memory->text(key), context.graph.add()).first)->second;
}

}  // namespace

void Range::list_columns() {
  lazy = false;
  fields_.reserve(table->relation->columns.size());
  for (const catalog::Column* column : table->relation->columns) fields_.push_back(field_of(*table, *column, this));
}

Range& range_over(Context& context, Table& table, std::string_view name) {
  Range& range = context.make<Range>();
  range.name = name;
  range.table = &table;
  const catalog::Relation* relation = table.relation;
  range.open = relation == nullptr || relation->uncertain_columns;
  const auto add = [&](Field field) -> Field& {
    field.value.range = &range;
    field.assumed = range.open;
    return range.fields().emplace_back(field);
  };
  if (relation == nullptr) {
    // A `scope` says that its column exists.
    if (!context.graph.enabled()) return range;
    for (const ScopeEntry* scope : context.policy.scopes_of(context.reach.tables[table.use].table)) {
      const std::string& column = scope->column.column;
      if (std::ranges::count(range.fields(), column, &Field::name) != 0) continue;
      add({.name = column, .value = {.table = &table}, .stored = true});
    }
    return range;
  }
  context.spend(relation->columns.size() * sizeof(Field) / 4, {});
  const catalog::Moment moment = context.viewpoint().moment;
  range.lazy = moment == catalog::latest && !range.open && relation->column_keys.size() == relation->columns.size();
  if (range.lazy) {
    prefetch_columns(*relation);
    return range;
  }
  range.fields().reserve(relation->columns.size());
  if (moment == catalog::latest) {
    for (const catalog::Column* column : relation->columns) add(field_of(table, *column));
    return range;
  }
  const auto starred = context.setting.catalog->columns_at(*relation, moment, true);
  auto next_starred = starred.begin();
  for (const catalog::NamedColumn& then : context.setting.catalog->columns_at(*relation, moment, false)) {
    Field& field = add(field_of(table, *then.column));
    field.name = then.name;
    const bool under_star = next_starred != starred.end() && next_starred->column == then.column;
    if (under_star) ++next_starred;
    field.hidden = field.hidden || !under_star;
  }
  return range;
}

Field field_of(Table& table, const catalog::Column& column, Range* range) {
  const Field* inner = beneath_view(table, &column);
  Field field{.name = column.name,
              .value = inner != nullptr ? inner->value : column_value(column),
              .stored = true,
              .hidden = column.hidden};
  Value& value = field.value;
  if (table.relation->uncertain_columns) value = {.declared = value.declared};
  // A child table may lift its parent's NOT NULL, and a trigger's row is not checked yet.
  if (table.trigger_row || (!table.relation->children.empty() && !table.relation->children.front()->is_partition)) {
    value.nullable = true;
  }
  value.adaptable = value.never_null = false;
  value.placeholder = -1;
  value.range = range;
  value.table = &table;
  value.column = &column;
  return field;
}

Field counterpart(const Context& context, Table& table, const Field& field) {
  const std::string_view name = stored_name(field);
  for (const catalog::Column* column : table.relation->columns) {
    if (match_column(context.dialect(), column->name, name) != Match::No) return field_of(table, *column);
  }
  return {.name = name, .value = {.table = &table}, .stored = true};
}

const Field* beneath_view(const Table& view, const catalog::Column* column) {
  if (view.view == nullptr) return nullptr;
  const Shape& shape = *view.view->shape;
  const auto& columns = view.relation->columns;
  const auto position = static_cast<size_t>(std::ranges::find(columns, column) - columns.begin());
  const bool aligned = !shape.open && shape.fields.size() == columns.size() && !view.relation->uncertain_columns;
  return aligned && position < columns.size() ? &shape.fields[position] : nullptr;
}

std::string_view stored_name(const Field& field) {
  return field.value.column != nullptr ? std::string_view(field.value.column->name) : field.name;
}

Var var_of(Context& context, Table& table, std::string_view column) {
  if (!context.graph.enabled()) return no_var;
  // Two columns whose names differ only in case or accents must not share a Var.
  if (context.postgres() && table.relation != nullptr) return var_named(context, *table.rows, column);
  return var_named(context, *table.rows, ascii_lower(column));
}

void make_current(Context& context, Field& field) {
  Value& value = field.value;
  if (field.stored && context.graph.enabled()) value.var = var_of(context, *value.table, stored_name(field));
  if (value.range != nullptr && value.range->padded) value.nullable = value.padded = true;
}

Var refer_to(Context& context, Shared& shared, size_t field) {
  if (!context.graph.enabled()) return no_var;
  const Var inner = shared.shape->fields[field].value.var;
  shared.gates.resize(shared.shape->fields.size());
  Var& gate = shared.gates[field];
  if (gate == no_var) {
    gate = context.graph.add_gate();
    context.graph.imply(gate, inner);
  }
  const Var reference = context.graph.add();
  context.graph.imply(inner, reference);
  context.graph.imply(reference, gate);
  return reference;
}

}  // namespace guard::resolve

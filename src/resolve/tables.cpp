#include "src/resolve/tables.h"

#include <fmt/core.h>

#include <algorithm>

#include "grammar/sql/builtins/builtins.h"
#include "src/base/text.h"
#include "src/resolve/names.h"
#include "src/resolve/queries.h"
#include "src/resolve/tenancy.h"
#include "src/resolve/typing.h"

namespace guard::resolve {
namespace {

using catalog::Relation;

TableName name_of(const Relation& relation) { return {relation.schema, relation.name}; }

Table& record_table(Context& context, TableUse use, const Relation* relation, Rows* rows) {
  context.spend(sizeof(TableUse), use.origin.span);
  Table& table = context.make<Table>();
  table.use = static_cast<uint32_t>(context.reach.tables.size());
  table.relation = relation;
  table.rows = rows;
  if (rows == nullptr && context.graph.enabled()) table.rows = &context.make<Rows>();
  if (relation != nullptr) {
    use.table = name_of(*relation);
    use.defined_at = relation->location;
    use.view = relation->query.has_value();
  }
  context.reach.tables.push_back(std::move(use));
  require_scopes(context, table);
  return table;
}

void enter_view(Context& context, Table& table, Span span) {
  const Relation& view = *table.relation;
  const Excursion into(context, span, view_step(view), &*view.query);
  if (view.query->opaque || view.query->statements.size() != 1) {
    if (!context.policy.restricts_reads()) return;
    context.problem(ProblemKind::Unsupported, span,
                    fmt::format("the definition of view `{}` could not be read", view.name),
                    std::string(rewrite_the_migration));
    return;
  }
  Shared*& shared = context.memo<Shared>(&view);
  // A reference with its own copy has its own proof of scope. Layers of views multiply copies, so the rest share one.
  constexpr size_t most_copies = 32;
  if (shared == nullptr ||
      (shared->shape != nullptr && context.graph.enabled() && context.repeated_views++ < most_copies)) {
    shared = &context.make<Shared>();
    shared->shape =
        &resolve_query(context, *view.query->statements.front(), nullptr, {.filterable = true, .defer = true});
  }
  if (shared->shape == nullptr) {
    context.problem(ProblemKind::Unsupported, span, fmt::format("view `{}` is defined through itself", view.name));
    return;
  }
  table.view = shared;
  const Vec<Field>& fields = shared->shape->fields;
  const bool aligned = !view.columns.empty() && beneath_view(table, view.columns.front()) != nullptr;
  for (size_t i = 0; i < fields.size(); ++i) {
    const Var reference = refer_to(context, *shared, i);
    if (!aligned) {
      read_field(context, fields[i], {.span = span, .certain = false});
    } else if (context.graph.enabled()) {
      const Var own = var_of(context, table, view.columns[i]->name);
      context.graph.imply(own, reference);
      context.graph.imply(reference, own);
    }
  }
}

void add_kin(Context& context, Table& table, const Relation& from, bool upward, Span span) {
  const Nesting nesting(context, span);
  for (const Relation* relative : upward ? from.parents : from.children) {
    context.spend(1 + table.kin.size(), span);
    if (std::ranges::any_of(table.kin, [&](const Table* kin) { return kin->relation == relative; })) continue;
    // Of a thousand partitions, only those count that add something to their parent.
    const bool adds_columns = relative->columns.size() > from.columns.size();
    if (upward || adds_columns || !relative->triggers.empty() || !relative->referenced_by.empty() ||
        context.policy.mentions(name_of(*relative))) {
      const Excursion via(context, span, kin_step(*relative));
      table.kin.push_back(&record_table(context, {.origin = context.origin(span)}, relative, table.rows));
    }
    add_kin(context, table, *relative, upward, span);
  }
}

Table& open_relation(Context& context, const Relation& relation, TableUse use, bool only) {
  const Span span = use.origin.span;
  Table& table = record_table(context, std::move(use), &relation, nullptr);
  if (context.shallow) return table;
  if (relation.uncertain_reads && context.policy.restricts_reads()) {
    context
        .problem(
            ProblemKind::Unsupported, span,
            fmt::format("a schema statement that could not be read may have changed what `{}` shows", relation.name),
            std::string(rewrite_the_migration))
        .cause = relation.uncertain_reads;
  }
  if (relation.query) enter_view(context, table, span);
  add_kin(context, table, relation, true, span);
  if (!only) add_kin(context, table, relation, false, span);
  if (relation.content != nullptr) {
    const Excursion via(context, span, content_step(relation));
    table.content = &open_table(context, *relation.content, span);
    for (const catalog::Column* column : relation.columns) {
      if (relation.shadow) break;
      context.graph.imply(var_of(context, table, column->name), var_of(context, *table.content, column->name));
    }
  }
  return table;
}

void report_unknown_table(Context& context, sql::Path name) {
  const catalog::Catalog& catalog = *context.setting.catalog;
  const sql::Name& last = name.back();
  if (const Location cause = catalog.may_have_created(last.text)) {
    if (!context.policy.restricts_reads()) return;
    context
        .problem(ProblemKind::Unsupported, span_of(name),
                 fmt::format("`{}` may come from a schema statement that could not be read, so it could show anything",
                             last.text),
                 std::string(rewrite_the_migration))
        .cause = cause;
    return;
  }
  context.spend(catalog.relations().size() * 10, last.span);
  std::vector<std::string_view> names;
  for (const Relation* relation : catalog.relations()) names.push_back(relation->name);
  const std::string_view closest = closest_word(last.text, names);
  Problem& problem = context.problem(ProblemKind::UnknownTable, span_of(name),
                                     fmt::format("the schema has no table or view `{}`", spelling_of(name)));
  if (closest.empty()) return;
  const Relation& meant = *catalog.relations()[std::ranges::find(names, closest) - names.begin()];
  const bool qualify = !meant.schema.empty() && (name.size() > 1 || meant.schema != catalog.default_schema());
  problem.suggestion = qualify ? name_of(meant).qualified() : meant.name;
}

void trace_generated(Context& context, Table& table, const catalog::Column& column, Span span) {
  if (std::ranges::count(table.traced, &column) != 0) return;
  if (!context.reach.trusted(context.at.route)) table.traced.push_back(&column);
  const Excursion into(context, span,
                       {.kind = StepKind::GeneratedColumn, .name = column.name, .defined_at = column.location},
                       column.generated);
  Range& row = range_over(context, table, table.relation->name);
  if (column.generated->opaque) {
    std::erase_if(row.fields, [&](const Field& field) { return field.value.column->generated != nullptr; });
    read_whole_row(context, row, {.span = span, .certain = false});
  }
  Scope& scope = context.make<Scope>(nullptr);
  scope.ranges.push_back(&row);
  for (const sql::Query* expression : column.generated->statements) resolve_query(context, *expression, &scope, {});
}

void read_every_column(Context& context, Table& table, Touch touch) {
  for (const catalog::Column* column : table.relation->columns) {
    if (!column->hidden) read_field(context, field_of(table, *column), touch);
  }
}

void read_stored(Context& context, const Field& field, Touch touch) {
  Table& table = *field.value.table;
  const catalog::Column* column = field.value.column;
  const Relation* relation = table.relation;
  if (table.trigger_row) touch.via = ColumnVia::TriggerRow;
  record_column(context, table, field, ColumnOp::Read, touch);
  if (relation == nullptr || context.shallow) return;

  const Nesting nesting(context, touch.span);
  if (column == nullptr && relation->uncertain_columns && !field.name.empty()) {
    read_every_column(context, table, {touch.span, ColumnVia::UnreadMigration, false});
  }
  if (column != nullptr && column->generated) trace_generated(context, table, *column, touch.span);
  // A full-text table's own name stands for all of its text.
  if (column != nullptr && column->hidden && relation->is_virtual && column->type.kind != TypeKind::Integer) {
    read_every_column(context, table, {touch.span, ColumnVia::WholeRow, touch.certain});
  }
  if (const Field* inner = beneath_view(table, column)) read_field(context, *inner, touch);
  for (Table* kin : table.kin) {
    const Field same = counterpart(context, *kin, field);
    if (same.value.column == nullptr && column != nullptr) continue;
    const Excursion via(context, touch.span, kin_step(*kin->relation));
    read_field(context, same, touch);
  }
  if (table.content != nullptr) {
    const Excursion via(context, touch.span, content_step(*relation));
    const Field same = counterpart(context, *table.content, field);
    if (relation->shadow) {
      read_every_column(context, *table.content, {touch.span, ColumnVia::WholeRow, false});
    } else if (same.value.column != nullptr) {
      read_field(context, same, touch);
    }
  }
}

void lock_shape(Context& context, const Shape& shape, const sql::RowLock& lock) {
  for (const Scope* block : shape.blocks) {
    for (Range* range : block->ranges) lock_range(context, *range, lock);
  }
}

}  // namespace

Range& open_range(Context& context, sql::Path name, const sql::Alias& alias, bool only) {
  const std::string_view table_name = name.back().text;
  const std::string_view schema = schema_in(name);
  const std::string_view range_name = alias.name ? alias.name.text : table_name;
  TableUse use{.table = {std::string(schema), std::string(table_name)},
               .origin = context.origin(span_of(name)),
               .alias = std::string(range_name),
               .system = sql::is_system_relation(context.dialect(), fold_name(schema), fold_name(table_name))};
  const Relation* relation = nullptr;
  if (context.setting.catalog != nullptr && !use.system) {
    relation = context.setting.catalog->find_relation(schema, table_name, context.viewpoint());
    if (relation == nullptr) report_unknown_table(context, name);
  }
  Table& table = relation != nullptr ? open_relation(context, *relation, std::move(use), only)
                                     : record_table(context, std::move(use), nullptr, nullptr);
  Range& range = range_over(context, table, range_name);
  range.aliased = static_cast<bool>(alias.name);
  return range;
}

Table& open_table(Context& context, const Relation& relation, Span span) {
  return open_relation(context, relation, {.origin = context.origin(span), .alias = relation.name}, false);
}

Table& open_other_rows(Context& context, const Table& table, Span span) {
  TableUse use = context.reach.tables[table.use];
  use.op = TableOp::Read;
  use.origin = context.origin(span);
  return table.relation != nullptr ? open_relation(context, *table.relation, std::move(use), false)
                                   : record_table(context, std::move(use), nullptr, nullptr);
}

Range& range_over(Context& context, Table& table, std::string_view name) {
  Range& range = context.make<Range>();
  range.name = name;
  range.table = &table;
  const Relation* relation = table.relation;
  range.open = relation == nullptr || relation->uncertain_columns;
  const auto add = [&](Field field) -> Field& {
    field.value.range = &range;
    field.assumed = range.open;
    return range.fields.emplace_back(field);
  };
  if (relation == nullptr) {
    // A `scope` says that its column exists.
    if (!context.graph.enabled()) return range;
    for (const ScopeEntry* scope : context.policy.scopes_of(context.reach.tables[table.use].table)) {
      const std::string& column = scope->column.column;
      if (std::ranges::count(range.fields, column, &Field::name) != 0) continue;
      add({.name = column, .value = {.table = &table}, .stored = true});
    }
    return range;
  }
  context.spend(relation->columns.size() * sizeof(Field) / 4, {});
  range.fields.reserve(relation->columns.size());
  const catalog::Moment moment = context.viewpoint().moment;
  if (moment == catalog::latest) {
    for (const catalog::Column* column : relation->columns) add(field_of(table, *column));
    return range;
  }
  const auto starred = context.setting.catalog->columns_at(*relation, moment, true);
  for (const catalog::NamedColumn& then : context.setting.catalog->columns_at(*relation, moment, false)) {
    Field& field = add(field_of(table, *then.column));
    field.name = then.name;
    field.hidden = field.hidden || std::ranges::count(starred, then.column, &catalog::NamedColumn::column) == 0;
  }
  return range;
}

void record_op(Context& context, Table& table, TableOp op, Span span) {
  const auto bit = static_cast<uint8_t>(1U << static_cast<unsigned>(op));
  TableUse& own = context.reach.tables[table.use];
  const Origin origin = context.origin(span);
  if (table.ops == 0 && op != TableOp::Lock && own.origin.route == origin.route) {
    own.op = op;
  } else if ((table.ops & bit) == 0 || own.origin.route != origin.route) {
    context.spend(sizeof(TableUse), span);
    TableUse another = own;
    another.op = op;
    if (own.origin.route != origin.route) another.origin = origin;
    context.reach.tables.push_back(std::move(another));
  }
  table.ops |= bit;
}

void record_column(Context& context, const Table& table, const Field& field, ColumnOp op, Touch touch) {
  context.spend(sizeof(ColumnUse), touch.span);
  const catalog::Column* column = field.value.column;
  context.reach.columns.push_back({.table = table.use,
                                   .column = std::string(stored_name(field)),
                                   .op = op,
                                   .via = touch.via,
                                   .origin = context.origin(touch.span),
                                   .certain = touch.certain,
                                   .defined_at = column != nullptr ? column->location : Location{},
                                   .type = field.value.declared});
}

void read_field(Context& context, const Field& field, Touch touch) {
  if (!field.stored && field.deferred == nullptr) return;
  if (context.at.deferring != nullptr) {
    context.spend(sizeof(Deferred::Read), touch.span);
    context.at.deferring->reads.push_back({field, touch, context.at.route});
    return;
  }
  if (field.stored) read_stored(context, field, touch);
  if (field.deferred == nullptr || std::exchange(field.deferred->used, true)) return;
  const Span anchor = context.origin(touch.span).span;
  const Excursion back(context, touch.span);
  for (const Deferred::Read& read : field.deferred->reads) {
    context.at = {.route = read.route, .anchor = anchor};
    read_field(context, read.field, read.touch);
  }
}

void lock_range(Context& context, Range& range, const sql::RowLock& lock) {
  const Span span = lock.span;
  const Nesting nesting(context, span);
  for_each_leaf(range, [&](Range& leaf) {
    if (leaf.subquery != nullptr) lock_shape(context, *leaf.subquery, lock);
    Table* table = leaf.table;
    if (table == nullptr || (table->ops & (1U << static_cast<unsigned>(TableOp::Lock))) != 0) return;
    record_op(context, *table, TableOp::Lock, span);
    context.reach.tables.back().shared_lock = lock.shared;
    for (Table* kin : table->kin) {
      const Excursion via(context, span, kin_step(*kin->relation));
      record_op(context, *kin, TableOp::Lock, span);
    }
    if (table->view == nullptr) return;
    const Excursion into(context, span, view_step(*table->relation));
    lock_shape(context, *table->view->shape, lock);
  });
}

Field field_of(Table& table, const catalog::Column& column) {
  const Field* inner = beneath_view(table, &column);
  Value value = inner != nullptr ? inner->value : column_value(column);
  if (table.relation->uncertain_columns) value = {.declared = value.declared};
  // A child table may lift its parent's NOT NULL, and a trigger's row is not checked yet.
  if (table.trigger_row || (!table.relation->children.empty() && !table.relation->children.front()->is_partition)) {
    value.nullable = true;
  }
  value.adaptable = value.never_null = false;
  value.placeholder = -1;
  value.range = nullptr;
  value.table = &table;
  value.column = &column;
  return {.name = column.name, .value = value, .stored = true, .hidden = column.hidden};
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
  const std::string key = context.postgres() && table.relation != nullptr ? std::string(column) : ascii_lower(column);
  Var& var = (*table.rows)[std::pmr::string(key, context.memory)];
  if (var == no_var) var = context.graph.add();
  return var;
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

Step content_step(const Relation& relation) {
  return {.kind = StepKind::ContentTable, .name = relation.name, .defined_at = relation.location};
}

Step view_step(const Relation& view) {
  return {.kind = StepKind::View, .name = view.name, .defined_at = view.location, .as_caller = view.as_caller};
}

Step kin_step(const Relation& kin) {
  return {.kind = StepKind::Inheritance, .name = kin.name, .defined_at = kin.location};
}

}  // namespace guard::resolve

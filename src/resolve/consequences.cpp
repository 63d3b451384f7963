#include "src/resolve/consequences.h"

#include <fmt/core.h>

#include <algorithm>

#include "src/resolve/calls.h"
#include "src/resolve/fields.h"
#include "src/resolve/names.h"
#include "src/resolve/reads.h"
#include "src/resolve/tables.h"
#include "src/resolve/tenancy.h"
#include "src/resolve/unknown_names.h"

namespace guard::resolve {
namespace {

using catalog::Column;
using catalog::ForeignKey;
using catalog::KeyAction;
using catalog::Trigger;

// A generated column may change with any other.
bool may_set(const Change& change, const Column* column) {
  return column->generated || std::ranges::any_of(change.columns, [&](const Written& written) {
           return written.field.value.column == column || written.field.value.column == nullptr;
         });
}

bool may_set_any(const Change& change, std::span<const Column* const> columns) {
  return std::ranges::any_of(columns, [&](const Column* column) { return may_set(change, column); });
}

// The column is fixed only if `from` is, in every write that leads here.
void feed(Context& context, Table& table, const Column& column, Var from) {
  if (!context.graph.enabled()) return;
  const Var var = var_of(context, table, column.name);
  if (from == var) return;
  Var& gate = table.gates[&column];
  if (gate == no_var) {
    gate = context.graph.add_gate();
    context.graph.imply(gate, var);
  }
  context.graph.imply(from, gate);
}

void draw_from_sequences(Context& context, const Table& table, const Change& change) {
  for (const Column* column : table.relation->columns) {
    if (column->sequence == nullptr) continue;
    const auto written =
        std::ranges::find_if(change.columns, [&](const Written& each) { return each.field.value.column == column; });
    if (written == change.columns.end() ? change.op == TableOp::Insert : written->defaulted) {
      const auto [schema, name] = *column->sequence;
      context.reach.sequences.push_back({{std::string(schema), std::string(name)}, context.origin(change.span)});
    }
  }
}

void follow_foreign_keys(Context& context, Table& table, const Change& change);

bool fires(const Trigger& trigger, const Change& change) {
  if (change.op != TableOp::Update) return change.op == TableOp::Insert ? trigger.on_insert : trigger.on_delete;
  return trigger.on_update && (trigger.update_columns.empty() || may_set_any(change, trigger.update_columns));
}

void run_trigger(Context& context, const Trigger& trigger, Table& row, Span span) {
  Scope& scope = context.make<Scope>(nullptr);
  for (const std::string_view name : {"new", "old"}) {
    scope.ranges.emplace_back(&range_over(context, row, name))->qualified_only = true;
  }
  auto& transition_tables = context.make<Vec<Range*>>();
  for (const std::string& name : trigger.transition_tables)
    transition_tables.push_back(&range_over(context, row, name));
  // One function may serve several of the table's triggers, and branch on TG_OP to the rows that each one names.
  for (const Trigger& sibling : row.relation->triggers) {
    for (const std::string& name : sibling.transition_tables) {
      if (context.setting.catalog->find_relation({}, name, context.viewpoint()) == nullptr)
        transition_tables.push_back(&range_over(context, row, name));
    }
  }
  scope.transition_tables = transition_tables;
  resolve_body(context, trigger.body, scope);

  Vec<Written> assigned(context.memory);
  for (const std::string& name : trigger.body.assigned_columns) {
    assigned.push_back({counterpart(context, row, {.name = name}), {span, ColumnVia::TriggerRow}});
    record_column(context, row, assigned.back().field, ColumnOp::Update, assigned.back().touch);
    require_unchanged(context, row, name, no_var, span);
  }
  if (!assigned.empty() && trigger.on_update) follow_foreign_keys(context, row, {TableOp::Update, assigned, span});
}

void fire(Context& context, Table& table, const Trigger& trigger, const Change& change) {
  const Excursion into(context, change.span,
                       {.kind = StepKind::Trigger,
                        .name = trigger.name,
                        .defined_at = trigger.location,
                        .as_caller = trigger.as_caller,
                        .trusted = context.policy.allows_trigger(trigger.name)},
                       &trigger.body);
  Table*& row = context.memo<Table>(&trigger);
  const bool first = row == nullptr;
  if (first) {
    row = &context.make<Table>();
    *row = table;
    row->rows = &context.make<Rows>();
    row->traced.clear();
    row->gates.clear();
    row->trigger_row = true;
    context.reach.triggers.push_back(
        {trigger.name, context.origin(change.span), trigger.location, trigger.body.opaque});
  }
  for (const Column* column : table.relation->columns) {
    const bool changes = (change.op == TableOp::Update && may_set(change, column)) ||
                         std::ranges::count(trigger.body.assigned_columns, column->name) != 0;
    feed(context, *row, *column, changes ? no_var : var_of(context, table, column->name));
  }
  if (first) run_trigger(context, trigger, *row, change.span);
}

void cascade(Context& context, Table& parent, const ForeignKey& key, const Change& change) {
  const KeyAction action = change.op == TableOp::Delete ? key.on_delete : key.on_update;
  if (action == KeyAction::None || (change.op == TableOp::Update && !may_set_any(change, key.parent_columns))) return;
  const Span span = change.span;
  const Excursion via(context, span, {.kind = StepKind::Cascade, .name = key.child->name, .defined_at = key.location});
  Table*& child = context.memo<Table>(&key, static_cast<int>(change.op));
  const bool first = child == nullptr;
  if (first) child = &open_table(context, *key.child, span);
  for (size_t i = 0; i < std::min(key.child_columns.size(), key.parent_columns.size()); ++i) {
    feed(context, *child, *key.child_columns[i], var_of(context, parent, key.parent_columns[i]->name));
  }
  if (!first) return;
  if (change.op == TableOp::Delete && action == KeyAction::Cascade)
    return write_table(context, *child, {TableOp::Delete, {}, span});

  Vec<Written> columns(context.memory);
  const bool only_some = change.op == TableOp::Delete && !key.cleared_on_delete.empty();
  for (const Column* column : only_some ? key.cleared_on_delete : key.child_columns) {
    // A cascade copies the parent's key, and a scoped column of the parent is held to the same param.
    const auto position = static_cast<size_t>(std::ranges::find(key.child_columns, column) - key.child_columns.begin());
    const bool kept = action == KeyAction::Cascade && position < key.parent_columns.size() &&
                      is_scoped(context, parent, key.parent_columns[position]->name);
    const Var incoming = kept ? var_of(context, *child, column->name) : no_var;
    columns.push_back({field_of(*child, *column), {span}, incoming});
  }
  write_table(context, *child, {TableOp::Update, columns, span});
}

void follow_foreign_keys(Context& context, Table& table, const Change& change) {
  for (const ForeignKey& key : table.relation->referenced_by) cascade(context, table, key, change);
}

void write_beneath_view(Context& context, Table& view, const Change& change) {
  const Excursion into(context, change.span, view_step(*view.relation));
  Vec<Table*> tables(context.memory);
  const auto add_tables_of = [&](const auto& self, const Shape& shape) -> void {
    const Nesting nesting(context, change.span);
    for (const Scope* block : shape.blocks) {
      for (Range* range : block->ranges) {
        for_each_leaf(*range, [&](const Range& leaf) {
          if (leaf.table != nullptr) tables.push_back(leaf.table);
          if (leaf.subquery != nullptr) self(self, *leaf.subquery);
        });
      }
    }
  };
  add_tables_of(add_tables_of, *view.view->shape);

  Vec<Written> mapped(context.memory);
  for (Written written : change.columns) {
    const Field* inner = beneath_view(view, written.field.value.column);
    if (inner == nullptr || inner->value.table == nullptr || std::ranges::count(tables, inner->value.table) == 0) {
      context.problem(
          ProblemKind::Unsupported, change.span,
          fmt::format("cannot tell which table's column `{}.{}` would write", view.relation->name, written.field.name));
      continue;
    }
    written.field = {.name = inner->name, .value = inner->value, .stored = true};
    mapped.push_back(written);
  }
  for (Table* table : tables) {
    const Vec<Written> own = written_to(context, table, mapped);
    if (own.empty() && !change.columns.empty()) continue;
    // The view's filter says nothing of a row that is inserted through it.
    if (change.op == TableOp::Insert) require_inserted(context, *table, own, change.span);
    write_table(context, *table, {change.op, own, change.span});
  }
}

void write_counterpart(Context& context, Table& other, Step step, const Change& change) {
  const Excursion via(context, change.span, std::move(step));
  Vec<Written> columns(context.memory);
  for (Written written : change.columns) {
    const bool declared = written.field.value.column != nullptr;
    written.field = counterpart(context, other, written.field);
    if (written.field.value.column != nullptr || !declared) columns.push_back(written);
  }
  write_table(context, other, {change.op, columns, change.span});
}

}  // namespace

Vec<Written> written_to(const Context& context, const Table* table, std::span<const Written> columns) {
  Vec<Written> own(context.memory);
  std::ranges::copy_if(columns, std::back_inserter(own),
                       [&](const Written& each) { return each.field.value.table == table; });
  return own;
}

void write_table(Context& context, Table& table, const Change& change) {
  const Nesting nesting(context, change.span);
  record_op(context, table, change.op, change.span);
  for (const Written& written : change.columns) {
    record_column(context, table, written.field, change.op == TableOp::Insert ? ColumnOp::Insert : ColumnOp::Update,
                  written.touch);
    if (change.op == TableOp::Update)
      require_unchanged(context, table, stored_name(written.field), written.incoming, written.touch.span);
  }
  const catalog::Relation* relation = table.relation;
  if (relation == nullptr || context.shallow) return;
  if (const Location cause = relation->uncertain_writes; cause && !context.policy.empty()) {
    context
        .problem(ProblemKind::Unsupported, change.span,
                 fmt::format("a schema statement that could not be read may have given `{}` triggers or cascades",
                             relation->name),
                 std::string(rewrite_the_migration))
        .cause = cause;
  }
  draw_from_sequences(context, table, change);
  bool replaced = false;
  for (const Trigger& trigger : relation->triggers) {
    if (!fires(trigger, change)) continue;
    fire(context, table, trigger, change);
    replaced = replaced || trigger.instead;
  }
  if (change.op != TableOp::Insert) follow_foreign_keys(context, table, change);
  if (table.view != nullptr && !replaced) write_beneath_view(context, table, change);
  for (Table* kin : table.kin) {
    write_counterpart(context, *kin, kin_step(*kin->relation), change);
    // An UPDATE that moves a row to another partition deletes it here and inserts it there.
    if (change.op != TableOp::Update || !kin->relation->is_partition) continue;
    for (const Trigger& trigger : kin->relation->triggers) {
      if (trigger.on_insert || trigger.on_delete) fire(context, *kin, trigger, change);
    }
  }
  if (table.content != nullptr && relation->shadow)
    write_counterpart(context, *table.content, content_step(*relation), change);
}

void erase_rows(Context& context, Table& table, Span span) {
  const Nesting nesting(context, span);
  const Touch touch{span, ColumnVia::Replace};
  if (table.relation == nullptr || table.relation->uncertain_columns) {
    record_column(context, table, {.value = {.table = &table}}, ColumnOp::Erase, touch);
  }
  if (table.relation == nullptr) return;
  for (const Column* column : table.relation->columns)
    record_column(context, table, field_of(table, *column), ColumnOp::Erase, touch);
  if (table.view == nullptr) return;
  const Excursion into(context, span, view_step(*table.relation));
  Vec<Table*> done(context.memory);
  for (const Field& field : table.view->shape->fields) {
    Table* beneath = field.value.table;
    if (beneath == nullptr || std::ranges::count(done, beneath) != 0) continue;
    done.push_back(beneath);
    erase_rows(context, *beneath, span);
  }
}

}  // namespace guard::resolve

#include "src/resolve/reads.h"

#include <algorithm>

#include "src/resolve/fields.h"
#include "src/resolve/names.h"
#include "src/resolve/queries.h"
#include "src/resolve/rows.h"

namespace guard::resolve {
namespace {

void trace_generated(Context& context, Table& table, const catalog::Column& column, Span span) {
  if (std::ranges::count(table.traced, &column) != 0) return;
  if (!context.reach.trusted(context.at.route)) table.traced.push_back(&column);
  const Excursion into(context, span,
                       {.kind = StepKind::GeneratedColumn, .name = column.name, .defined_at = column.location},
                       column.generated);
  Range& row = range_over(context, table, table.relation->name);
  if (column.generated->opaque) {
    std::erase_if(row.fields(), [&](const Field& field) { return field.value.column->generated != nullptr; });
    read_whole_row(context, row, {.span = span, .certain = false});
  }
  Scope& scope = context.make<Scope>(nullptr);
  scope.ranges.push_back(&row);
  for (const sql::Query* expression : column.generated->statements) resolve_query(context, *expression, &scope, {});
}

void read_every_column(Context& context, Table& table, const Touch& touch) {
  for (const catalog::Column* column : table.relation->columns) {
    if (!column->hidden) read_field(context, field_of(table, *column), touch);
  }
}

// The rowid of a full-text table, which FTS4 also calls `docid`, is its `content_rowid`, or else an integer key
// of its content table.
bool is_document_id(const Field& field) {
  const catalog::Column* column = field.value.column;
  return column != nullptr ? column->hidden && column->name == "docid" : is_row_id(Dialect::Sqlite, field.name);
}

void read_document_id(Context& context, Table& content, std::string_view content_rowid, const Touch& touch) {
  const Field named = content_rowid.empty() ? Field{} : counterpart(context, content, {.name = content_rowid});
  if (named.value.column != nullptr) return read_field(context, named, touch);
  for (const catalog::Key& key : content.relation->keys) {
    if (key.columns.size() == 1 && key.columns.front()->type.kind == TypeKind::Integer)
      read_field(context, field_of(content, *key.columns.front()), {.span = touch.span, .certain = false});
  }
}

// Reads what the column is made from, or shares its values with.
void read_behind(Context& context, const Field& field, const Touch& touch) {
  Table& table = *field.value.table;
  const catalog::Column* column = field.value.column;
  const catalog::Relation* relation = table.relation;
  const Nesting nesting(context, touch.span);
  if (column == nullptr && relation->uncertain_columns && !field.name.empty()) {
    read_every_column(context, table, {touch.span, ColumnVia::UnreadMigration, false});
  }
  if (column != nullptr && column->generated) trace_generated(context, table, *column, touch.span);
  // A full-text table's own name stands for all of its text.
  if (column != nullptr && column->hidden && relation->is_virtual && !is_document_id(field)) {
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
    if (relation->shadow) {
      read_every_column(context, *table.content, {touch.span, ColumnVia::WholeRow, false});
    } else if (is_document_id(field)) {
      read_document_id(context, *table.content, relation->content_rowid, touch);
    } else if (const Field same = counterpart(context, *table.content, field); same.value.column != nullptr) {
      read_field(context, same, touch);
    }
  }
}

void read_stored(Context& context, const Field& field, const Touch& touch) {
  const Table& table = *field.value.table;
  if (table.trigger_row && touch.via != ColumnVia::TriggerRow)
    return read_stored(context, field, {touch.span, ColumnVia::TriggerRow, touch.certain});
  record_column(context, table, field, ColumnOp::Read, touch);
  if (table.relation != nullptr && !context.shallow) read_behind(context, field, touch);
}

}  // namespace

void record_column(Context& context, const Table& table, const Field& field, ColumnOp op, const Touch& touch) {
  context.spend(sizeof(ColumnUse), touch.span);
  ColumnUse& use = context.reach.columns.emplace_back();
  use.table = table.use;
  use.column.append(stored_name(field));
  use.op = op;
  use.via = touch.via;
  use.origin = context.origin(touch.span);
  use.certain = touch.certain;
  use.maybe_key = may_mean_key(context, table, field.name);
  if (field.value.column != nullptr) use.defined_at = field.value.column->location;
  use.type = field.value.declared;
}

void read_field(Context& context, const Field& field, const Touch& touch) {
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

}  // namespace guard::resolve

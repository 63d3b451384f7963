#include "src/resolve/tables.h"

#include <fmt/core.h>

#include <algorithm>

#include "grammar/sql/builtins/builtins.h"
#include "src/base/text.h"
#include "src/resolve/doubts.h"
#include "src/resolve/fields.h"
#include "src/resolve/names.h"
#include "src/resolve/queries.h"
#include "src/resolve/reads.h"
#include "src/resolve/tenancy.h"
#include "src/resolve/typing.h"
#include "src/resolve/unknown_names.h"

namespace guard::resolve {
namespace {

using catalog::Relation;

// Where the migrations leave its schema open, the policy settles it. If that names several, all their entries apply.
std::string_view schema_of(const Context& context, const Relation& relation) {
  std::string_view schema = relation.schema;
  for (const std::string& other : relation.other_schemas) {
    if (!context.policy.tells_apart({other, relation.name}, relation.schema)) continue;
    if (schema != relation.schema || context.policy.tells_apart({relation.schema, relation.name}, other)) return {};
    schema = other;
  }
  return schema;
}

// How the SQL names a table.
struct Mention {
  Origin origin;
  std::string_view alias;
  std::string_view schema;
  std::string_view name;
  bool system = false;
};

Table& record_table(Context& context, const Mention& mention, const Relation* relation, Rows* rows) {
  context.spend(sizeof(TableUse), mention.origin.span);
  Table& table = context.make<Table>();
  table.use = static_cast<uint32_t>(context.reach.tables.size());
  table.relation = relation;
  table.rows = rows;
  if (rows == nullptr && context.graph.enabled()) table.rows = &context.make<Rows>();
  TableUse& use = context.reach.tables.emplace_back();
  use.table.schema.append(relation != nullptr ? schema_of(context, *relation) : mention.schema);
  use.table.name.append(relation != nullptr ? relation->name : mention.name);
  use.origin = mention.origin;
  use.alias.append(mention.alias);
  use.system = mention.system;
  if (relation != nullptr) {
    use.defined_at = relation->location;
    use.view = relation->query.has_value();
  }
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
    const bool adds_doubt = relative->uncertain_writes && !from.uncertain_writes;
    if (upward || adds_columns || adds_doubt || !relative->triggers.empty() || !relative->referenced_by.empty() ||
        context.policy.mentions({std::string(schema_of(context, *relative)), relative->name})) {
      const Excursion via(context, span, kin_step(*relative));
      table.kin.push_back(&record_table(context, {.origin = context.origin(span)}, relative, table.rows));
    }
    add_kin(context, table, *relative, upward, span);
  }
}

Table& open_relation(Context& context, const Relation& relation, const Mention& mention, bool only) {
  const Span span = mention.origin.span;
  Table& table = record_table(context, mention, &relation, nullptr);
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
  if (!relation.parents.empty()) add_kin(context, table, relation, true, span);
  if (!only && !relation.children.empty()) add_kin(context, table, relation, false, span);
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

void lock_shape(Context& context, const Shape& shape, const sql::RowLock& lock) {
  for (const Scope* block : shape.blocks) {
    for (Range* range : block->ranges) lock_range(context, *range, lock);
  }
}

}  // namespace

Range& open_range(Context& context, sql::Path name, const sql::Alias& alias, bool only) {
  const std::string_view table_name = name.back().text;
  const std::string_view schema = sql::qualified(name).schema;
  const std::string_view range_name = alias.name ? alias.name.text : table_name;
  const bool system = sql::is_system_relation(context.dialect(), fold_name(schema), fold_name(table_name));
  const Mention mention{context.origin(span_of(name)), range_name, schema, table_name, system};
  const Relation* relation = nullptr;
  if (context.setting.catalog != nullptr && !system) {
    relation = context.setting.catalog->find_relation(schema, table_name, context.viewpoint());
    if (relation == nullptr) report_unknown_table(context, name);
    if (relation != nullptr) doubt_spelling(context, name.back(), relation->name);
  }
  Table& table = relation != nullptr ? open_relation(context, *relation, mention, only)
                                     : record_table(context, mention, nullptr, nullptr);
  Range& range = range_over(context, table, range_name);
  range.aliased = static_cast<bool>(alias.name);
  return range;
}

Table& open_table(Context& context, const Relation& relation, Span span) {
  return open_relation(context, relation, {.origin = context.origin(span), .alias = relation.name}, false);
}

Table& open_other_rows(Context& context, const Table& table, Span span) {
  // A copy, since the list grows.
  const TableUse use = context.reach.tables[table.use];
  const Mention mention{context.origin(span), use.alias, use.table.schema, use.table.name, use.system};
  return table.relation != nullptr ? open_relation(context, *table.relation, mention, false)
                                   : record_table(context, mention, nullptr, nullptr);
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

}  // namespace guard::resolve

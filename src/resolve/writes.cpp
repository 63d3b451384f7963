#include "src/resolve/writes.h"

#include <fmt/core.h>

#include <algorithm>

#include "src/resolve/assignments.h"
#include "src/resolve/columns.h"
#include "src/resolve/expressions.h"
#include "src/resolve/fields.h"
#include "src/resolve/from.h"
#include "src/resolve/names.h"
#include "src/resolve/queries.h"
#include "src/resolve/reads.h"
#include "src/resolve/tables.h"
#include "src/resolve/tenancy.h"

namespace guard::resolve {
namespace {

// Sets Context::replacing for the length of one write.
class ConflictPolicy {
 public:
  ConflictPolicy(Context& context, sql::OnConflict stated) : context_(context), outer_(context.replacing) {
    context.replacing = outer_ || (context.sqlite() && stated == sql::OnConflict::Replace);
  }
  ConflictPolicy(const ConflictPolicy&) = delete;
  ConflictPolicy& operator=(const ConflictPolicy&) = delete;
  ~ConflictPolicy() { context_.replacing = outer_; }

 private:
  Context& context_;
  bool outer_;
};

Scope& open_block(Context& context, sql::From tables, sql::From from, Scope* outer) {
  Scope& block = context.make<Scope>(outer);
  const auto* lone = tables.size() == 1 ? std::get_if<sql::TableRef>(&tables.front()->node) : nullptr;
  if (lone != nullptr) {
    block.ranges.push_back(&resolve_target(context, *lone, block));
  } else {
    resolve_from(context, tables, block);
  }
  // SQLite makes a subquery of a FROM with joins, so that it cannot see the target.
  const bool apart = context.sqlite() && !from.empty() && std::holds_alternative<sql::Join>(from.front()->node);
  Scope& sources = apart ? context.make<Scope>(outer) : block;
  resolve_from(context, from, sources);
  resolve_postponed(context, sources);
  if (apart) block.ranges.insert(block.ranges.end(), sources.ranges.begin(), sources.ranges.end());
  return block;
}

Effect& resolve_bounds(Context& context, EffectKind kind, const sql::Expr* filter, Scope& block,
                       std::span<Range* const> filtered, Span span) {
  block.referenced = false;
  resolve_filter(context, filter, block, filtered);
  Effect& effect = context.effect(kind, span);
  effect.has_filter = filter != nullptr;
  effect.bounded = block.referenced;
  return effect;
}

NewRows listed_rows(Context& context, sql::List<sql::Name> names, sql::List<sql::Exprs> listed, Scope& scope) {
  NewRows rows{.names = names, .rows = Vec<Vec<Value>>(context.memory), .listed = listed};
  for (const sql::Exprs& row : listed) {
    rows.rows.push_back(resolve_each(context, row, scope));
    rows.width_known =
        rows.width_known && std::ranges::none_of(row, [](const sql::Expr* item) { return spreads(*item); });
  }
  return rows;
}

const sql::Values* plain_values(const sql::Query* source) {
  const bool plain = source != nullptr && source->ctes.empty() && source->order_by.empty() &&
                     source->limit == nullptr && source->offset == nullptr && source->locks.empty() && !source->into;
  return plain ? std::get_if<sql::Values>(&source->body) : nullptr;
}

// Reads the key that an upsert names. A row that collides on it has the new row's values there.
void resolve_conflict_target(Context& context, const sql::Upsert& upsert, Range& inserted, Table* existing,
                             Scope& scope) {
  const auto share = [&](std::string_view column) {
    if (existing != nullptr)
      context.graph.imply(var_of(context, *inserted.table, column), var_of(context, *existing, column));
  };
  for (const sql::Expr* part : upsert.target) {
    const Value value = resolve_expr(context, *part, scope);
    const auto* column = std::get_if<sql::ColumnRef>(&part->node);
    if (column != nullptr && value.range != nullptr)
      share(value.column != nullptr ? value.column->name : column->path.back().text);
  }
  resolve_if_any(context, upsert.target_where, scope);
  if (!upsert.constraint || inserted.table->relation == nullptr) return;
  for (const catalog::Key& key : inserted.table->relation->keys) {
    if (key.name != upsert.constraint.text) continue;
    for (const catalog::Column* column : key.columns) {
      read_field(context, field_of(*inserted.table, *column), {upsert.constraint.span});
      share(column->name);
    }
  }
}

// `excluded`, or MySQL's alias for the row of VALUES, which has only the columns that the INSERT lists.
Range& proposed_row(Context& context, const sql::Insert& insert, Table& table) {
  const sql::Alias& alias = insert.row_alias;
  Range& row = range_over(context, table, context.mysql_family() ? alias.name.text : "excluded");
  row.aliased = true;
  row.qualified_only = alias.columns.empty();
  if (!alias.columns.empty()) {
    row.fields().clear();
    row.open = false;
    for (const sql::Name& name : alias.columns) row.fields().push_back({.name = name.text, .value = {.range = &row}});
  } else if (alias.name && !insert.columns.empty() && !row.open) {
    context.spend(row.width() * insert.columns.size(), alias.name.span);
    std::erase_if(row.fields(), [&](const Field& field) {
      return std::ranges::all_of(insert.columns, [&](const sql::Name& listed) {
        return match_column(context.dialect(), listed.text, field.name) == Match::No;
      });
    });
  }
  return row;
}

void resolve_upsert(Context& context, const sql::Insert& insert, const sql::Upsert& upsert, Range& target,
                    const Change& insertion, const Shape* source, Scope& block) {
  if (upsert.assignments.empty()) return resolve_conflict_target(context, upsert, target, nullptr, block);
  const size_t demands = context.obligations.size();
  const bool any_key = upsert.target.empty() && !upsert.constraint;
  Table& existing = any_key ? colliding_rows(context, *target.table, insertion)
                            : open_other_rows(context, *target.table, upsert.span);
  blame(context, demands, ScopeFault::OverwritesOtherRow);
  resolve_conflict_target(context, upsert, target, &existing, block);

  Scope& scope = context.make<Scope>(block.outer);
  Range* const updated = scope.ranges.emplace_back(&range_over(context, existing, target.name));
  updated->aliased = target.aliased;
  scope.ranges.push_back(&proposed_row(context, insert, *target.table));
  if (context.mysql_family()) {
    scope.inserted = &target;
    // The assignments may also name the tables of the query that supplies the rows.
    for (size_t i = 0; source != nullptr && i < source->blocks.size(); ++i) {
      scope.ranges.insert(scope.ranges.end(), source->blocks[i]->ranges.begin(), source->blocks[i]->ranges.end());
      scope.blurred = true;
    }
  }
  resolve_filter(context, upsert.where, scope, {&updated, 1});
  assign(context, upsert.assignments, {&updated, 1}, scope, sql::OnConflict::Other, upsert.span);
}

Vec<Table*> deleted_tables(Context& context, const sql::Delete& deletion, const Scope& block, Span span) {
  Scope own(context.memory, nullptr);
  own.ranges.assign(block.ranges.begin(), block.ranges.begin() + static_cast<ptrdiff_t>(deletion.tables.size()));
  Vec<Range*> ranges(context.memory);
  if (deletion.targets.empty()) ranges = own.ranges;
  for (const sql::Path name : deletion.targets) {
    const Vec<Range*> named = ranges_named(context, name, own);
    ranges.insert(ranges.end(), named.begin(), named.end());
  }
  Vec<Table*> tables(context.memory);
  for (Range* range : ranges) {
    if (range->table != nullptr) tables.push_back(range->table);
    if (range->table == nullptr)
      context.problem(ProblemKind::Unsupported, span, fmt::format("`{}` is not a table to delete from", range->name));
  }
  return tables;
}

}  // namespace

Shape& resolve_insert(Context& context, const sql::Query& query, const sql::Insert& insert, Scope* outer) {
  const ConflictPolicy policy(context, insert.on_conflict);
  Scope& block = context.make<Scope>(outer);
  const size_t demands = context.obligations.size();
  Range& target = resolve_target(context, insert.table, block);
  blame(context, demands, ScopeFault::InsertsOtherValue);
  resolve_all(context, insert.subscripts, block);

  const sql::Values* values = plain_values(insert.source);
  // MySQL's VALUES may name the columns set so far.
  Scope& values_scope = context.make<Scope>(outer);
  if (context.mysql_family()) {
    values_scope.ranges.push_back(&target);
    values_scope.hides_values = true;
  }
  NewRows rows =
      listed_rows(context, insert.columns, values != nullptr ? values->rows : sql::List<sql::Exprs>(), values_scope);
  const Shape* source = nullptr;
  if (insert.source != nullptr && values == nullptr) {
    source = &resolve_query(context, *insert.source, outer, {});
    rows.width_known = !source->open;
    Vec<Value>& row = rows.rows.emplace_back(context.memory);
    for (const Field& field : source->fields) row.push_back(field.value);
  }
  if (!insert.subscripts.empty()) rows.width_known = false;
  const Vec<Written> written = insert_rows(context, target, rows, query.span);
  const Change insertion{TableOp::Insert, written, query.span};
  const bool replaces = replace_on_conflict(context, *target.table, insertion, insert.on_conflict);

  block.ranges.push_back(&target);
  for (const sql::Upsert& upsert : insert.upserts)
    resolve_upsert(context, insert, upsert, target, insertion, source, block);
  Effect& effect = context.effect(replaces ? EffectKind::Replace : EffectKind::Insert, query.span);
  effect.upsert =
      std::ranges::any_of(insert.upserts, [](const sql::Upsert& upsert) { return !upsert.assignments.empty(); });
  effect.listed_rows = insert.source == nullptr ? 1 : static_cast<uint32_t>(rows.listed.size());
  resolve_order_and_limit(context, query, block, nullptr);
  return resolve_returning(context, insert.returning, target, block);
}

// Resolving the joins has limited their depth.
uint32_t tables_in(const Range& item) {
  return item.is_join() ? tables_in(*item.left) + tables_in(*item.right) : item.table != nullptr ? 1 : 0;
}

Shape& resolve_update(Context& context, const sql::Query& query, const sql::Update& update, Scope* outer) {
  const ConflictPolicy policy(context, update.on_conflict);
  Scope& block = open_block(context, update.tables, update.from, outer);
  Effect& effect = resolve_bounds(context, EffectKind::Update, update.where, block, block.ranges, query.span);
  if (update.tables.size() > 1 || block.ranges.front()->is_join()) {
    for (const Range* item : std::span(block.ranges).first(update.tables.size()))
      effect.joined_tables += tables_in(*item);
  }
  resolve_order_and_limit(context, query, block, nullptr);
  assign(context, update.assignments, std::span(block.ranges).first(update.tables.size()), block, update.on_conflict,
         query.span);
  return resolve_returning(context, update.returning, *block.ranges.front(), block);
}

Shape& resolve_delete(Context& context, const sql::Query& query, const sql::Delete& deletion, Scope* outer) {
  Scope& block = open_block(context, deletion.tables, deletion.from, outer);
  resolve_bounds(context, EffectKind::Delete, deletion.where, block, block.ranges, query.span);
  resolve_order_and_limit(context, query, block, nullptr);
  for (Table* table : deleted_tables(context, deletion, block, query.span))
    write_table(context, *table, {TableOp::Delete, {}, query.span});
  return resolve_returning(context, deletion.returning, *block.ranges.front(), block);
}

Shape& resolve_merge(Context& context, const sql::Query& query, const sql::Merge& merge, Scope* outer) {
  Scope& source = context.make<Scope>(outer);
  resolve_from(context, {&merge.source, 1}, source);
  Scope& block = context.make<Scope>(outer);
  Range* const target = &resolve_target(context, merge.table, block);
  block.ranges = {target, source.ranges.front()};

  const auto handles = [&](sql::MergeMatch match) {
    return std::ranges::any_of(merge.branches, [&](const sql::MergeBranch& branch) {
      return branch.match == match && branch.action != sql::MergeAction::Nothing;
    });
  };
  // It is a join that keeps the unmatched rows of each side that a branch handles.
  Vec<Range*> filtered(context.memory);
  if (!handles(sql::MergeMatch::NotMatchedBySource)) filtered.push_back(target);
  if (!handles(sql::MergeMatch::NotMatchedByTarget)) filtered.push_back(source.ranges.front());
  resolve_bounds(context, EffectKind::Merge, merge.on, block, filtered, query.span);
  if (handles(sql::MergeMatch::NotMatchedBySource)) context.reach.effects.back().bounded = false;

  for (const sql::MergeBranch& branch : merge.branches) {
    Scope& scope = branch.match == sql::MergeMatch::NotMatchedByTarget ? source : block;
    resolve_if_any(context, branch.condition, scope);
    switch (branch.action) {
      case sql::MergeAction::Nothing:
        break;
      case sql::MergeAction::Insert: {
        const size_t demands = context.obligations.size();
        Table& table = open_other_rows(context, *target->table, query.span);
        blame(context, demands, ScopeFault::InsertsOtherValue);
        const sql::List<sql::Exprs> listed(&branch.values, branch.values.empty() ? 0 : 1);
        insert_rows(context, range_over(context, table, target->name),
                    listed_rows(context, branch.columns, listed, scope), query.span);
        break;
      }
      case sql::MergeAction::Update:
        assign(context, branch.assignments, {&target, 1}, scope, sql::OnConflict::Other, query.span);
        break;
      case sql::MergeAction::Delete:
        write_table(context, *target->table, {TableOp::Delete, {}, query.span});
        break;
    }
  }
  return resolve_returning(context, merge.returning, *target, block);
}

}  // namespace guard::resolve

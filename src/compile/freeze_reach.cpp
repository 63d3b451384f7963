#include "src/compile/freeze_reach.h"

#include <fmt/core.h>

namespace guard::compile {
namespace {

using manifest::Operations;

Operations operation_of(TableOp op) {
  constexpr std::array operations = {Operations::Read, Operations::Lock, Operations::Insert, Operations::Update,
                                     Operations::Delete};
  return operations.at(static_cast<size_t>(op));
}

Operations operation_of(ColumnOp op) {
  constexpr std::array operations = {Operations::Read, Operations::Insert, Operations::Update, Operations::Delete};
  return operations.at(static_cast<size_t>(op));
}

std::string_view words_for(StepKind kind) {
  switch (kind) {
    case StepKind::View:
      return "view";
    case StepKind::Function:
      return "function";
    case StepKind::Trigger:
      return "trigger";
    case StepKind::Cascade:
      return "cascade";
    case StepKind::GeneratedColumn:
      return "generated column";
    case StepKind::ContentTable:
      return "full-text table";
    case StepKind::Inheritance:
      return "inheritance";
  }
  return {};
}

std::string_view words_for(ColumnVia via) {
  switch (via) {
    case ColumnVia::Name:
    case ColumnVia::QuotedString:
    case ColumnVia::TriggerRow:
      break;
    case ColumnVia::Star:
      return "*";
    case ColumnVia::WholeRow:
      return "whole row";
    case ColumnVia::AliasList:
      return "alias list";
    case ColumnVia::Join:
      return "join";
    case ColumnVia::ImplicitInsertList:
      return "implicit column list";
    case ColumnVia::Replace:
      return "REPLACE";
    case ColumnVia::UnreadMigration:
      return "unread migration";
  }
  return {};
}

// Notes a route such as "view a > view b > *".
void note_route(std::set<std::string>& routes, const Reach& reach, Route route, std::string_view last_hop = {}) {
  if (route == direct && last_hop.empty()) return;
  std::string text(last_hop);
  for (; route != direct; route = reach.steps[route].from) {
    const Step& step = reach.steps[route];
    text = fmt::format("{} {}{}{}", words_for(step.kind), step.name, text.empty() ? "" : " > ", text);
  }
  routes.insert(std::move(text));
}

bool in_called_function(const Reach& reach, Route route) {
  return reach.hop(route, StepKind::Function) != nullptr && reach.hop(route, StepKind::Trigger) == nullptr &&
         reach.hop(route, StepKind::Cascade) == nullptr;
}

bool may_be_packed(const Reach& reach, const ColumnUse& use) {
  const Route route = use.origin.route;
  if (route == direct) return use.via == ColumnVia::WholeRow || (use.via == ColumnVia::Star && reach.packs_derived_row);
  // A view's `*` was expanded when it was made. A function's is expanded at each call.
  return (use.via == ColumnVia::WholeRow || use.via == ColumnVia::Star) && in_called_function(reach, route) &&
         reach.steps[route].kind == StepKind::Function;
}

std::string_view query_of(const Analysis& analysis, const TableName& view) {
  const catalog::Relation* relation = analysis.catalog->find_relation(view.schema, view.name, {});
  return relation != nullptr && relation->query ? std::string_view(relation->query->text) : std::string_view();
}

// Of every overload.
std::string bodies_of(const Analysis& analysis, const FunctionUse& use) {
  std::string bodies;
  for (const catalog::Function* function : analysis.catalog->find_functions(use.schema, use.name, {})) {
    bodies += (bodies.empty() ? "" : "\n") + function->body.text;
  }
  return bodies;
}

MergedTables merge_tables(const Analysis& analysis, const SqlGrant& grant, const Reach& reach) {
  MergedTables tables;
  std::vector<MergedTable*> by_use;
  by_use.reserve(reach.tables.size());
  for (const TableUse& use : reach.tables) {
    MergedTable& table = tables[{unless_default(use.table.schema, analysis), use.table.name}];
    by_use.push_back(&table);
    table.view = use.view;
    if (use.view) table.definition = query_of(analysis, use.table);
    table.operations |= operation_of(use.op);
    if (use.origin.route == direct) table.direct_operations |= operation_of(use.op);
    if (in_called_function(reach, use.origin.route)) table.function_operations |= operation_of(use.op);
    note_route(table.routes, reach, use.origin.route);
  }
  for (const ColumnUse& use : reach.columns) {
    if (use.via == ColumnVia::QuotedString) continue;  // guardrun turns ANSI_QUOTES off
    MergedTable& table = *by_use.at(use.table);
    MergedColumn& column = table.columns[use.column];
    column.operations |= operation_of(use.op);
    table.packed = table.packed || may_be_packed(reach, use);
    column.certain = column.certain || use.certain;
    note_route(column.routes, reach, use.origin.route, use.column.empty() ? "" : words_for(use.via));
    if (use.op == ColumnOp::Read) table.operations |= Operations::Read;
  }
  for (const ScopedUse& use : reach.scoped) {
    const auto param = std::ranges::find(grant.params, use.param, &Param::name);
    if (use.fault || param == grant.params.end() || !param->pinned()) continue;
    by_use.at(use.table)->scopes.emplace(use.column, param - grant.params.begin());
  }
  return tables;
}

MergedRoutines merge_functions(const Analysis& analysis, const Reach& reach) {
  MergedRoutines functions;
  for (const FunctionUse& use : reach.functions) {
    const bool harmless = use.trust == FunctionTrust::Harmless;
    const std::string schema(harmless ? "" : unless_default(use.schema, analysis));
    MergedRoutine& function = functions[TableName{schema, use.name}.qualified()];
    function.builtin = function.builtin && harmless;
    function.trusted = function.trusted || (!harmless && use.trust != FunctionTrust::Analysed);
    if (use.trust == FunctionTrust::Analysed) function.definition = bodies_of(analysis, use);
  }
  return functions;
}

MergedRoutines merge_triggers(const Analysis& analysis, const Reach& reach) {
  MergedRoutines triggers;
  for (const TriggerUse& use : reach.triggers) {
    MergedRoutine& trigger = triggers[use.name];
    trigger.builtin = false;
    trigger.trusted = trigger.trusted || use.opaque || analysis.policy.allows_trigger(use.name);
  }
  return triggers;
}

Offset<flatbuffers::String> add_definition(Builder& builder, std::string_view text) {
  return text.empty() ? Offset<flatbuffers::String>() : builder.add_name(text);
}

Offset<manifest::ReachedTable> add_table(Builder& builder, const MergedTables::value_type& entry) {
  const MergedTable& table = entry.second;
  const auto schema = builder.add_name(entry.first.first);
  const auto name = builder.add_name(entry.first.second);
  const auto routes = add_any(builder, table.routes, name_adder(builder));
  const auto columns = add_each(builder, table.columns, [&](const auto& named) {
    const auto column_name = builder.add_name(named.first);
    const auto column_routes = add_any(builder, named.second.routes, name_adder(builder));
    return CreateReachedColumn(builder, column_name, named.second.operations, !named.second.certain, column_routes);
  });
  const auto scopes = add_any(builder, table.scopes, [&](const auto& scope) {
    return manifest::CreateScope(builder, builder.add_name(scope.first), scope.second);
  });
  return CreateReachedTable(builder, schema, name, table.view, table.operations, table.direct_operations,
                            table.function_operations, routes, columns, scopes,
                            add_definition(builder, table.definition), table.packed);
}

}  // namespace

MergedReach merge_reach(const Analysis& analysis, const SqlGrant& grant, const Reach& reach) {
  return {merge_tables(analysis, grant, reach), merge_functions(analysis, reach), merge_triggers(analysis, reach)};
}

ListOf<manifest::ReachedTable> add_tables(Builder& builder, const MergedTables& tables) {
  return add_each(builder, tables, [&](const auto& entry) { return add_table(builder, entry); });
}

ListOf<manifest::Routine> add_routines(Builder& builder, const MergedRoutines& routines) {
  return add_each(builder, routines, [&](const auto& named) {
    const auto name = builder.add_name(named.first);
    return manifest::CreateRoutine(builder, name, named.second.trusted, named.second.builtin,
                                   add_definition(builder, named.second.definition));
  });
}

std::vector<manifest::Write> own_writes(const Reach& reach) {
  using manifest::WriteKind;
  std::vector<manifest::Write> writes;
  for (const Effect& effect : reach.effects) {
    if (effect.origin.route != direct) continue;
    const auto note = [&](WriteKind kind) { writes.emplace_back(kind, effect.in_cte, effect.listed_rows); };
    switch (effect.kind) {
      case EffectKind::Insert:
        note(effect.upsert ? WriteKind::Upsert : WriteKind::Insert);
        break;
      case EffectKind::Update:
        note(WriteKind::Update);
        break;
      case EffectKind::Delete:
        note(WriteKind::Delete);
        break;
      case EffectKind::Replace:
        note(WriteKind::Replace);
        break;
      case EffectKind::Merge:
        note(WriteKind::Merge);
        break;
      case EffectKind::RowLock:
      case EffectKind::Into:
      case EffectKind::AssignVariable:
      case EffectKind::ReadVariable:
        break;
    }
  }
  return writes;
}

}  // namespace guard::compile

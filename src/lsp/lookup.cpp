#include "src/lsp/lookup.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "grammar/sql/front_end.h"

namespace guard::lsp {
namespace {

std::string type_name(ValueType type) { return fmt::format("{}{}", name_of(type.kind), type.array ? "[]" : ""); }

std::string describe_column(const catalog::Column& column) {
  return fmt::format("{}: {}{}", column.name,
                     column.declared_type.empty() ? type_name(column.type) : column.declared_type,
                     column.not_null ? " NOT NULL" : "");
}

const catalog::Relation* relation_of(const compile::Analysis& analysis, const TableName& table) {
  return analysis.catalog ? analysis.catalog->find_relation(table.schema, table.name, {}) : nullptr;
}

std::string describe_table(const compile::Analysis& analysis, const TableName& table) {
  constexpr std::array<std::string_view, 3> access_names = {"none", "read", "write"};
  std::string text = table.qualified();
  if (!analysis.policy.empty())
    text += fmt::format(" (access: {})", access_names.at(static_cast<size_t>(analysis.policy.access(table).access)));
  if (const catalog::Relation* relation = relation_of(analysis, table)) {
    for (const catalog::Column* column : relation->columns) {
      text += fmt::format("\n  {}{}", describe_column(*column),
                          analysis.policy.column_denial(table, column->name) != nullptr ? " (denied)" : "");
    }
  }
  return text;
}

std::string describe_tool(const SqlGrant& grant, const Reach& reach) {
  constexpr std::array<std::string_view, 5> deeds = {"reads", "locks", "inserts into", "updates", "deletes from"};
  constexpr std::array<TableOp, 4> op_of_column = {TableOp::Read, TableOp::Insert, TableOp::Update, TableOp::Delete};
  std::map<std::pair<TableOp, std::string>, std::set<std::string>> columns;
  for (const TableUse& use : reach.tables) columns[{use.op, use.table.name}];
  for (const ColumnUse& use : reach.columns) {
    if (use.via == ColumnVia::QuotedString) continue;
    columns[{op_of_column.at(static_cast<size_t>(use.op)), reach.tables[use.table].table.name}].insert(
        use.column.empty() ? "*" : use.column);
  }
  std::string text = grant.tool;
  for (const auto& [use, names] : columns) {
    text += fmt::format("\n{} {}", deeds.at(static_cast<size_t>(use.first)), use.second);
    if (!names.empty()) text += fmt::format(" ({})", fmt::join(names, ", "));
  }
  std::set<std::string> functions;
  for (const FunctionUse& use : reach.functions) functions.insert(use.name);
  if (!functions.empty()) text += fmt::format("\ncalls {}", fmt::join(functions, ", "));
  std::vector<std::string> results;
  results.reserve(reach.result.size());
  for (const ResultColumn& column : reach.result)
    results.push_back(fmt::format("{}: {}", column.name.empty() ? "?" : column.name, type_name(column.type)));
  if (!results.empty()) text += fmt::format("\nreturns {}", fmt::join(results, ", "));
  return text;
}

std::optional<Found> look_up_in_sql(const Cursor& cursor, const compile::Analysis& analysis, const SqlGrant& grant,
                                    const Reach& reach) {
  const std::vector<sql::Token> tokens = sql::tokenize(analysis.guardfile.database->dialect, grant.statement.text);
  Location place;
  const auto is_here = [&](Origin origin) {
    place = grant.statement.locate(sql::exact_span(grant.statement.text, tokens, origin.span));
    return origin.route == direct && cursor.touches(place);
  };
  for (const ColumnUse& use : reach.columns) {
    if ((use.via != ColumnVia::Name && use.via != ColumnVia::Join) || !is_here(use.origin)) continue;
    const TableName& table = reach.tables[use.table].table;
    std::string description = use.column;
    if (const catalog::Relation* relation = relation_of(analysis, table)) {
      const auto column = std::ranges::find(relation->columns, use.column, &catalog::Column::name);
      if (column != relation->columns.end()) description = describe_column(**column);
    }
    return Found{place, fmt::format("{}.{}", table.name, description), use.defined_at};
  }
  for (const TableUse& use : reach.tables) {
    if (is_here(use.origin)) return Found{place, describe_table(analysis, use.table), use.defined_at};
  }
  for (const FunctionUse& use : reach.functions) {
    if (is_here(use.origin)) return Found{place, fmt::format("function {}", use.name), use.defined_at};
  }
  for (const PlaceholderUse& use : reach.placeholders) {
    if (use.number == 0 || use.number > grant.params.size() || !is_here({use.span})) continue;
    const Param& param = grant.params[use.number - 1];
    return Found{place, fmt::format("param {}{}", param.name, param.pinned() ? " (pinned)" : ""), param.location};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Found> look_up(const Cursor& cursor, const compile::Analysis& analysis) {
  if (!cursor.node) return std::nullopt;
  const Source* source = cursor.node.head().source;
  // A reach is worked out when asked for: those of all grants would take more memory than all else together.
  for (const SqlGrant& grant : analysis.guardfile.grants) {
    if (!analysis.guardfile.database || grant.location.source != source) continue;
    if (cursor.touches(grant.location))
      return Found{grant.location, describe_tool(grant, compile::reach_of(analysis, grant))};
    if (cursor.statement && cursor.touches(grant.statement.location)) {
      return look_up_in_sql(cursor, analysis, grant, compile::reach_of(analysis, grant));
    }
  }
  if (cursor.spec == nullptr) return std::nullopt;
  if (cursor.touches(cursor.node.name_location())) {
    return Found{cursor.node.name_location(),
                 fmt::format("{}\n{}", guardfile::synopsis(*cursor.spec), cursor.spec->doc)};
  }
  if (const guardfile::ValueSpec* property =
          cursor.entry.key ? guardfile::find_property(*cursor.spec, cursor.entry.key.text) : nullptr) {
    return Found{cursor.entry.key.location,
                 fmt::format("{}: {}\n{}", property->name, guardfile::expectation(*property), property->doc)};
  }
  return std::nullopt;
}

}  // namespace guard::lsp

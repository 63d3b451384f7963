#include "src/resolve/resolve.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "grammar/sql/front_end.h"
#include "src/resolve/context.h"
#include "src/resolve/queries.h"
#include "src/resolve/tenancy.h"

namespace guard::resolve {
namespace {

ProblemKind kind_of(sql::FaultKind kind) {
  switch (kind) {
    case sql::FaultKind::Syntax:
      return ProblemKind::Syntax;
    case sql::FaultKind::MultipleStatements:
      return ProblemKind::MultipleStatements;
    case sql::FaultKind::StatementKind:
      return ProblemKind::StatementKind;
    case sql::FaultKind::Placeholder:
      return ProblemKind::Placeholder;
    case sql::FaultKind::Unsupported:
      break;
  }
  return ProblemKind::Unsupported;
}

// Null past a limit, which is then a problem of the reach.
const Shape* resolve_within_limits(Context& context, const sql::Query& query) {
  try {
    return &resolve_query(context, query, nullptr, {});
  } catch (const TooComplex& limit) {
    context.reach = {};
    context.reach.problems.push_back({ProblemKind::Unsupported,
                                      {limit.span},
                                      fmt::format("the statement {} to be analysed", limit.reason),
                                      "split it into simpler tools"});
    return nullptr;
  }
}

void describe_result(const sql::Query& query, const Shape& shape, Reach& reach) {
  const bool is_write =
      std::holds_alternative<sql::Insert>(query.body) || std::holds_alternative<sql::Update>(query.body) ||
      std::holds_alternative<sql::Delete>(query.body) || std::holds_alternative<sql::Merge>(query.body);
  reach.returns_rows = !is_write || shape.open || !shape.fields.empty();
  reach.result_complete = !shape.open;
  reach.result.reserve(shape.fields.size());
  for (size_t i = 0; i < shape.fields.size(); ++i) {
    const Field& field = shape.fields[i];
    if (field.assumed) continue;
    ResultColumn& column = reach.result.emplace_back();
    column.name.append(field.name);
    column.type = field.value.type;
    column.nullable = field.value.nullable;
    column.span = shape.spans[i];
  }
}

}  // namespace

Reach reach_of(std::string_view statement, const Setting& setting) {
  std::array<std::byte, size_t{32} << 10> room_for_most_statements;
  sql::Arena arena(room_for_most_statements);
  // In a large guardfile they have long left the cache, and the parse gives them time to arrive.
  for (const Param& param : setting.params) __builtin_prefetch(&param.type);
  sql::Parsed parsed = sql::parse(setting.dialect, statement, arena);
  Reach reach;
  Context context(setting, &arena, reach);
  const Shape* shape = nullptr;
  if (parsed.query != nullptr) {
    reach.tables.reserve(4);
    reach.columns.reserve(std::min<size_t>(statement.size() / 8, 64));
    reach.placeholders.reserve(setting.params.size());
    shape = resolve_within_limits(context, *parsed.query);
  }
  if (shape != nullptr) {
    settle_scopes(context);
    describe_result(*parsed.query, *shape, reach);
    std::ranges::sort(reach.placeholders, {}, [](const PlaceholderUse& use) { return use.span.begin; });
    reach.resolved = true;
  }
  if (parsed.query == nullptr && parsed.faults.empty())
    parsed.faults.push_back({.message = "the statement could not be read"});
  for (sql::Fault& fault : parsed.faults) {
    reach.problems.push_back({kind_of(fault.kind), {fault.span}, std::move(fault.message), std::move(fault.help)});
  }
  return reach;
}

std::optional<std::vector<catalog::Column>> describe_query(const catalog::Body& query,
                                                           const catalog::Catalog& catalog) {
  if (query.opaque || query.statements.size() != 1) return std::nullopt;
  sql::Arena arena;
  const Setting setting{.dialect = catalog.dialect(), .catalog = &catalog};
  Reach reach;
  Context context(setting, &arena, reach);
  context.shallow = true;
  context.at.body = &query;
  const Shape* shape = resolve_within_limits(context, *query.statements.front());
  if (shape == nullptr || shape->open) return std::nullopt;
  std::vector<catalog::Column> columns;
  for (const Field& field : shape->fields) {
    const Value& value = field.value;
    columns.push_back({.name = std::string(field.name),
                       .declared_type = value.column != nullptr ? value.column->declared_type : std::string_view(),
                       .type = value.declared,
                       .type_enforced = value.type == value.declared});
  }
  return columns;
}

}  // namespace guard::resolve

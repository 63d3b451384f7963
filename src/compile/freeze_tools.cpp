#include "src/compile/freeze_tools.h"

#include <fmt/core.h>

#include <stdexcept>

#include "src/base/input_limits.h"
#include "src/base/ordered_batches.h"
#include "src/compile/freeze_json_schemas.h"
#include "src/compile/freeze_params.h"
#include "src/compile/freeze_reach.h"

namespace guard::compile {
namespace {

constexpr size_t tools_per_batch = 64;

// Whether the tool runs in a transaction that can write.
bool may_write(const SqlGrant& grant, const Reach& reach) {
  // A MERGE whose every action is DO NOTHING writes no table, but still needs such a transaction.
  return reach.writes() || !own_writes(reach).empty() || (!grant.reading_verb && reach.calls_unanalysed());
}

// As MCP means it: the tool may do more than add.
bool is_destructive(const SqlGrant& grant, const Reach& reach) {
  return grant.marked_destructive || (!grant.reading_verb && reach.calls_unanalysed()) ||
         std::ranges::any_of(
             reach.tables, [](const TableUse& use) { return use.op == TableOp::Update || use.op == TableOp::Delete; });
}

bool has_star(const Reach& reach) {
  return !reach.result_complete || std::ranges::any_of(reach.columns, [](const ColumnUse& use) {
    return use.origin.route == direct && (use.via == ColumnVia::Star || use.via == ColumnVia::WholeRow);
  });
}

std::string title_of(std::string name) {
  std::ranges::replace_if(name, [](char c) { return c == '_' || c == '-'; }, ' ');
  if (name.front() >= 'a' && name.front() <= 'z') name.front() -= 'a' - 'A';
  return name;
}

// All that can be worked out about a tool without the builder, and so on any core.
struct PreparedTool {
  PreparedTool(const Analysis& analysis, size_t index)
      : grant(analysis.guardfile.grants[index]),
        reach(analysis.reaches.at(index)),
        writes(may_write(grant, reach)),
        takes_idempotency_key(writes && analysis.policy.limits().idempotency_window),
        merged(merge_reach(analysis, grant, reach)),
        input(input_schema(grant, takes_idempotency_key)),
        output(output_schema(reach, dialect_of(analysis), writes)) {}

  const SqlGrant& grant;
  const Reach& reach;
  bool writes;
  bool takes_idempotency_key;
  MergedReach merged;
  std::string input;
  std::string output;
  std::string title = title_of(grant.tool);
  PlaceholdersByParam placeholders = placeholders_by_param(grant, reach);
};

Offset<manifest::Tool> add_tool(Builder& builder, const PolicySet& policy, const PreparedTool& tool) {
  const SqlGrant& grant = tool.grant;
  const Reach& reach = tool.reach;
  const auto tables = add_tables(builder, tool.merged.tables);
  const auto functions = add_routines(builder, tool.merged.functions);
  const auto triggers = add_routines(builder, tool.merged.triggers);
  const auto result = add_each(builder, reach.result, [&](const ResultColumn& column) {
    return CreateResultColumn(builder, builder.add_name(column.name), static_cast<manifest::SqlType>(column.type.kind),
                              column.type.array, column.nullable);
  });
  const auto kinds_of_write = builder.CreateVectorOfStructs(own_writes(reach));
  const auto params = add_params(builder, grant, tool.placeholders);
  const auto statement = builder.CreateString(grant.statement.text);
  const auto output = builder.add_name(tool.output);
  const auto input = builder.add_name(tool.input);
  const auto description =
      grant.description.empty() ? builder.CreateString(tool.title + ".") : builder.CreateString(grant.description);
  const auto title = builder.CreateString(tool.title);
  const auto name = builder.CreateString(grant.tool);
  return CreateTool(builder, name, title, description, input, output, is_destructive(grant, reach), !tool.writes,
                    statement, placeholder_style(reach), params, tool.takes_idempotency_key, tool.writes,
                    reach.locks_rows(), kinds_of_write, policy.max_rows(grant.max_rows),
                    policy.max_writes(grant.max_writes), reach.returns_rows, result, reach.result_complete,
                    has_star(reach), tables, functions, triggers);
}

}  // namespace

ListOf<manifest::Tool> add_tools(Builder& builder, const Analysis& analysis) {
  using NameAndIndex = std::pair<std::string_view, size_t>;
  std::vector<NameAndIndex> by_name;
  by_name.reserve(analysis.guardfile.grants.size());
  for (const SqlGrant& grant : analysis.guardfile.grants) by_name.emplace_back(grant.tool, by_name.size());
  std::ranges::sort(by_name);

  const auto prepare = [&](std::span<const NameAndIndex> batch) {
    std::vector<PreparedTool> prepared;
    prepared.reserve(batch.size());
    for (const auto& [name, index] : batch) prepared.emplace_back(analysis, index);
    return prepared;
  };
  std::vector<Offset<manifest::Tool>> tools;
  for_batches_in_order(by_name, tools_per_batch, prepare, [&](const std::vector<PreparedTool>& prepared) {
    for (const PreparedTool& tool : prepared) {
      tools.push_back(add_tool(builder, analysis.policy, tool));
      if (builder.GetSize() > limits::manifest_bytes) {
        throw std::length_error(
            fmt::format("the manifest is larger than the limit of {} MiB", limits::manifest_bytes >> 20));
      }
    }
  });
  return builder.CreateVector(tools);
}

}  // namespace guard::compile

#include "src/compile/freeze.h"

#include <fmt/core.h>

#include <numeric>
#include <stdexcept>

#include "src/base/input_limits.h"
#include "src/base/parallel.h"
#include "src/compile/freeze_exposed.h"
#include "src/compile/freeze_json_schemas.h"
#include "src/compile/freeze_params.h"
#include "src/compile/freeze_privileges.h"
#include "src/compile/freeze_reach.h"

namespace guard::compile {
namespace {

using namespace std::chrono_literals;

constexpr uint64_t default_max_bytes = uint64_t{1} << 20;
constexpr std::chrono::milliseconds default_statement_timeout = 30s;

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

// What takes most of the time, and can be done on all cores.
struct Prepared {
  bool takes_idempotency_key = false;
  std::string input_schema;
  std::string output_schema;
};

Offset<manifest::Tool> add_tool(Builder& builder, const Analysis& analysis, size_t index, const Prepared& prepared) {
  const SqlGrant& grant = analysis.guardfile.grants[index];
  const Reach& reach = analysis.reaches[index];
  const bool writes = may_write(grant, reach);
  const std::string title = title_of(grant.tool);

  const auto tables = add_tables(builder, analysis, grant, reach);
  const auto functions = add_functions(builder, analysis, reach);
  const auto triggers = add_triggers(builder, analysis, reach);
  const auto result = add_each(builder, reach.result, [&](const ResultColumn& column) {
    return CreateResultColumn(builder, add_name(builder, column.name), static_cast<manifest::SqlType>(column.type.kind),
                              column.type.array, column.nullable);
  });
  const auto kinds_of_write = builder.CreateVectorOfStructs(own_writes(reach));
  const auto params = add_params(builder, grant, reach);
  const auto statement = builder.CreateString(grant.statement.text);
  const auto output = add_name(builder, prepared.output_schema);
  const auto input = add_name(builder, prepared.input_schema);
  const auto description =
      builder.CreateString(grant.description.empty() ? title + "." : std::string(grant.description));
  const auto title_text = builder.CreateString(title);
  const auto name = builder.CreateString(grant.tool);
  return CreateTool(builder, name, title_text, description, input, output, is_destructive(grant, reach), !writes,
                    statement, placeholder_style(reach), params, prepared.takes_idempotency_key, writes,
                    reach.locks_rows(), kinds_of_write, analysis.policy.max_rows(grant.max_rows),
                    analysis.policy.max_writes(grant.max_writes), reach.returns_rows, result, reach.result_complete,
                    has_star(reach), tables, functions, triggers);
}

ListOf<manifest::Tool> add_tools(Builder& builder, const Analysis& analysis) {
  const std::vector<SqlGrant>& grants = analysis.guardfile.grants;
  const bool has_window = analysis.policy.limits().idempotency_window.has_value();
  std::vector<Prepared> prepared(grants.size());
  parallel_for(grants.size(), 64, [&](size_t i) {
    const bool writes = may_write(grants[i], analysis.reaches.at(i));
    prepared[i] = {writes && has_window, input_schema(grants[i], writes && has_window),
                   output_schema(analysis.reaches[i], dialect_of(analysis), writes)};
  });

  std::vector<size_t> by_name(grants.size());
  std::iota(by_name.begin(), by_name.end(), 0);
  std::ranges::sort(by_name, {}, [&](size_t i) -> const std::string& { return grants[i].tool; });
  return add_each(builder, by_name, [&](size_t i) {
    if (builder.GetSize() > limits::manifest_bytes) {
      throw std::length_error(
          fmt::format("the manifest is larger than the limit of {} MiB", limits::manifest_bytes >> 20));
    }
    return add_tool(builder, analysis, i, prepared[i]);
  });
}

Offset<manifest::Limits> add_limits(Builder& builder, const Analysis& analysis) {
  const PolicyLimits limits = analysis.policy.limits();
  const auto stated_or = []<class T>(const PolicyLimits::Stated<T>& limit, std::type_identity_t<T> fallback) {
    return limit ? limit->value : fallback;
  };
  const RateLimit rate = analysis.guardfile.rate_limit.value_or(RateLimit{});
  return manifest::CreateLimits(builder, stated_or(limits.max_bytes, default_max_bytes),
                                stated_or(limits.statement_timeout, default_statement_timeout).count(),
                                stated_or(limits.idempotency_window, 0ms).count(), stated_or(limits.max_concurrent, 0),
                                stated_or(limits.pool_max, 0), stated_or(limits.pool_idle_timeout, 0ms).count(),
                                rate.count, rate.window.count());
}

std::set<std::string_view> denied_keys(const PolicySet& policies) {
  std::set<std::string_view> keys;
  for (const Policy* policy : policies.policies()) {
    for (const ColumnEntry& entry : policy->denied_columns) {
      // "users.*" names no column, and as a key it would empty every JSON value.
      if (entry.column.find_first_not_of('*') != std::string::npos) keys.insert(entry.column);
    }
  }
  return keys;
}

ListOf<manifest::WithheldTool> add_withheld(Builder& builder, std::vector<WithheldTool> tools) {
  std::ranges::sort(tools, {}, &WithheldTool::name);
  return add_each(builder, tools, [&](const WithheldTool& tool) {
    const auto name = add_name(builder, tool.name);
    const auto reason = add_name(builder, tool.reason);
    return manifest::CreateWithheldTool(builder, name, reason, add_name(builder, tool.alternative));
  });
}

ListOf<manifest::Privilege> add_privileges(Builder& builder, const LeastPrivileges& privileges) {
  return add_each(builder, privileges.granted, [&](const auto& entry) {
    const auto schema = add_name(builder, entry.first.object.schema);
    const auto name = add_name(builder, entry.first.object.name);
    const auto columns = add_any(builder, entry.second, name_adder(builder));
    return CreatePrivilege(builder, entry.first.kind, schema, name, entry.first.action, columns);
  });
}

}  // namespace

std::string freeze(const Analysis& analysis) {
  const Guardfile& guardfile = analysis.guardfile;
  const Dialect dialect = dialect_of(analysis);
  Builder builder;
  const auto names = [&](const auto& range) { return add_each(builder, range, name_adder(builder)); };

  const LeastPrivileges least = least_privileges(analysis);
  const auto privileges = add_privileges(builder, least);
  const auto doubts = names(least.doubts);
  const auto gaps = names(least.gaps);
  const auto exposed = analysis.catalog && analysis.policy.exposes_schema() ? add_exposed_tables(builder, analysis)
                                                                            : ListOf<manifest::ExposedTable>();
  const auto tools = add_tools(builder, analysis);
  const auto withheld = add_withheld(builder, guardfile.withheld);
  std::set<std::string_view> other_tools;
  for (const auto& tool : guardfile.other_tools) other_tools.insert(tool.value);
  const auto omitted = names(other_tools);

  const auto limits = add_limits(builder, analysis);
  static_assert(static_cast<int>(Redaction::Phone) == static_cast<int>(manifest::Redaction::MAX));
  const auto redactions = add_each(builder, analysis.policy.redactions(),
                                   [](Redaction redaction) { return static_cast<manifest::Redaction>(redaction); });
  const auto keys = names(denied_keys(analysis.policy));
  const auto dsn = add_value_chain(builder, guardfile.database ? guardfile.database->dsn : ValueChain());
  const auto search_path = names(std::vector(dialect == Dialect::Postgres ? 1 : 0, default_schema(analysis)));
  const auto instructions = add_name(builder, guardfile.instructions);
  const auto name = add_name(builder, guardfile.name);
  return manifest::seal(builder, CreateManifest(builder, name, static_cast<manifest::Engine>(dialect), dsn, search_path,
                                                analysis.catalog != nullptr, instructions, tools, withheld, omitted,
                                                limits, redactions, keys, exposed, privileges, doubts, gaps));
}

}  // namespace guard::compile

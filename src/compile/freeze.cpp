#include "src/compile/freeze.h"

#include <set>

#include "src/compile/freeze_exposed.h"
#include "src/compile/freeze_params.h"
#include "src/compile/freeze_privileges.h"
#include "src/compile/freeze_tools.h"

namespace guard::compile {
namespace {

using namespace std::chrono_literals;

constexpr uint64_t default_max_bytes = uint64_t{1} << 20;
constexpr std::chrono::milliseconds default_statement_timeout = 30s;

// Too much is written for nothing, and too little costs a copy.
size_t likely_manifest_bytes(const Guardfile& guardfile) {
  constexpr size_t bytes_beside_a_statement = 1024;
  size_t bytes = bytes_beside_a_statement;
  for (const SqlGrant& grant : guardfile.grants) bytes += grant.statement.text.size() + bytes_beside_a_statement;
  return bytes;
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
    const auto name = builder.add_name(tool.name);
    const auto reason = builder.add_name(tool.reason);
    return manifest::CreateWithheldTool(builder, name, reason, builder.add_name(tool.alternative));
  });
}

ListOf<manifest::Privilege> add_privileges(Builder& builder, const LeastPrivileges& privileges) {
  return add_each(builder, privileges.granted, [&](const auto& entry) {
    const auto schema = builder.add_name(entry.first.object.schema);
    const auto name = builder.add_name(entry.first.object.name);
    const auto columns = add_any(builder, entry.second, name_adder(builder));
    return CreatePrivilege(builder, entry.first.kind, schema, name, entry.first.action, columns);
  });
}

// The one that the names were resolved by.
std::vector<std::string_view> pinned_search_path(const Analysis& analysis, Dialect dialect) {
  if (dialect != Dialect::Postgres) return {};
  if (!analysis.catalog) return {default_schema(analysis)};
  return {analysis.catalog->search_path().begin(), analysis.catalog->search_path().end()};
}

}  // namespace

std::string freeze(const Analysis& analysis) {
  const Guardfile& guardfile = analysis.guardfile;
  const Dialect dialect = dialect_of(analysis);
  Builder builder(likely_manifest_bytes(guardfile));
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
  const auto search_path = names(pinned_search_path(analysis, dialect));
  const auto instructions = builder.add_name(guardfile.instructions);
  const auto name = builder.add_name(guardfile.name);
  const auto root = CreateManifest(builder, name, static_cast<manifest::Engine>(dialect), dsn, search_path,
                                   analysis.catalog != nullptr, instructions, tools, withheld, omitted, limits,
                                   redactions, keys, exposed, privileges, doubts, gaps);
  return std::move(builder).seal(root);
}

}  // namespace guard::compile

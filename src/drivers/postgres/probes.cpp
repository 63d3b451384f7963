#include "src/drivers/postgres/probes.h"

#include <fmt/core.h>

#include <algorithm>

#include "src/manifest/sql_names.h"

namespace guard::postgres_driver {
namespace {

using manifest::ReachedTable;
using manifest::view;

// The targets with their partitions and children, so that cascades and triggers count no more than in a command tag.
// Where it is not known which tables take the writes, as behind a view or a rule, every table counts.
constexpr std::string_view counter_sql = R"(
WITH RECURSIVE target(id) AS (
  SELECT unnest(ARRAY[{}]::oid[])
  UNION SELECT inhrelid FROM pg_catalog.pg_inherits JOIN target ON inhparent = id),
kinds AS (
  SELECT coalesce(bool_and(coalesce(relkind IN ('r', 'p') AND NOT relhasrules, false)), false) AS plain,
         coalesce(bool_or(relkind = 'f'), false) AS remote
  FROM target LEFT JOIN pg_catalog.pg_class c ON c.oid = id),
counted(id) AS (
  SELECT id FROM target, kinds WHERE plain
  UNION ALL
  SELECT c.oid FROM pg_catalog.pg_class c WHERE relkind = 'r' AND c.oid >= 16384 AND NOT (SELECT plain FROM kinds))
SELECT CASE WHEN current_setting('track_counts')::bool AND NOT (SELECT remote FROM kinds) THEN
  coalesce(sum(pg_stat_get_xact_tuples_inserted(id) + pg_stat_get_xact_tuples_updated(id) +
               pg_stat_get_xact_tuples_deleted(id)), 0) END
FROM counted)";

std::string oid_of(const ReachedTable& table, Query& query) {
  return fmt::format("pg_catalog.to_regclass({})",
                     query.add(manifest::quoted_name(Dialect::Postgres, view(table.schema()), view(table.name()))));
}

}  // namespace

std::optional<Query> write_counter(const manifest::Tool& tool) {
  const auto& writes = *tool.own_writes();
  const bool in_cte = std::any_of(writes.begin(), writes.end(), [](const auto* write) { return write->in_cte(); });
  if (!tool.writes() || (writes.size() > 0 && !in_cte && !writes_in_function(tool))) return std::nullopt;
  Query query;
  std::string targets;
  for (const ReachedTable* table : *tool.tables()) {
    // A query may owe its writes to a function that was not analysed, so it names no target.
    if (writes.size() > 0 && has_write(table->direct_operations() | table->function_operations())) {
      targets += (targets.empty() ? "" : ", ") + oid_of(*table, query);
    }
  }
  query.sql = fmt::format(counter_sql, targets);
  return query;
}

std::optional<Query> widening_probe(const manifest::Manifest& manifest, const manifest::Tool& tool) {
  if (!manifest.checked_against_schema() || !tool.returns_rows()) return std::nullopt;
  Query query;
  for (const ReachedTable* table : *tool.tables()) {
    const auto& columns = *table->columns();
    if (!table->packed() ||
        std::any_of(columns.begin(), columns.end(), [](const auto* column) { return column->name()->size() == 0; })) {
      continue;
    }
    std::string checked;
    for (const auto* column : columns) checked += (checked.empty() ? "" : ", ") + query.add(column->name()->str());
    query.sql += fmt::format(
        "{}SELECT attrelid::regclass FROM pg_catalog.pg_attribute WHERE attrelid = {} AND attnum > 0 "
        "AND NOT attisdropped AND attname NOT IN ({})",
        query.sql.empty() ? "" : " UNION ", oid_of(*table, query), checked);
  }
  return query.sql.empty() ? std::nullopt : std::optional(query);
}

}  // namespace guard::postgres_driver

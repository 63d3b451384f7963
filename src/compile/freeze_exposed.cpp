#include "src/compile/freeze_exposed.h"

#include <fmt/core.h>

#include "checks/checks.h"
#include "src/base/parallel.h"
#include "src/manifest/sql_names.h"
#include "src/resolve/resolve.h"

namespace guard::compile {
namespace {

using Columns = std::vector<const catalog::Column*>;

struct Exposed {
  const catalog::Relation* relation = nullptr;
  Columns columns;
};

// Asks the rules themselves, so that views and generated columns hide just what a statement may not read.
bool may_select(const Analysis& analysis, const catalog::Relation& relation,
                std::span<const catalog::Column* const> columns) {
  const Dialect dialect = dialect_of(analysis);
  std::string list;
  for (const catalog::Column* column : columns) {
    list += (list.empty() ? "" : ", ") + manifest::quoted_name(dialect, column->name);
  }
  const Source source(
      "", fmt::format("SELECT {} FROM {}", list, manifest::quoted_name(dialect, relation.schema, relation.name)));
  const EmbeddedText statement{source.text(), {&source, {0, static_cast<uint32_t>(source.text().size())}}};

  Reach reach = resolve::reach_of(statement.text, {dialect, analysis.catalog.get(), &analysis.policy});
  reach.scoped.clear();  // a scope hides rows, not columns
  Diagnostics findings;
  checks::check_statement({dialect, statement, reach, analysis.policy}, findings);
  return !has_errors(findings);
}

Columns readable_columns(const Analysis& analysis, const catalog::Relation& relation) {
  Columns columns = relation.columns;
  std::erase_if(columns, [](const catalog::Column* column) { return column->hidden; });
  if (columns.empty() || may_select(analysis, relation, columns)) return columns;
  std::erase_if(columns, [&](const catalog::Column* column) { return !may_select(analysis, relation, {&column, 1}); });
  return columns;
}

// Part of a key would pass for the whole.
std::vector<std::string_view> primary_key(const Exposed& table) {
  const auto key = std::ranges::find(table.relation->keys, true, &catalog::Key::primary);
  if (key == table.relation->keys.end()) return {};
  std::vector<std::string_view> names;
  for (const catalog::Column* column : key->columns) {
    if (std::ranges::find(table.columns, column) == table.columns.end()) return {};
    names.emplace_back(column->name);
  }
  return names;
}

Offset<manifest::ExposedTable> add_table(Builder& builder, const Analysis& analysis, const Exposed& table) {
  const auto schema = builder.add_name(unless_default(table.relation->schema, analysis));
  const auto name = builder.add_name(table.relation->name);
  const auto columns = add_each(builder, table.columns, [&](const catalog::Column* column) {
    std::string type(column->declared_type);
    if (type.empty()) type = fmt::format("{}{}", name_of(column->type.kind), column->type.array ? "[]" : "");
    const auto column_name = builder.add_name(column->name);
    return manifest::CreateExposedColumn(builder, column_name, builder.add_name(type), !column->not_null);
  });
  const auto key = add_each(builder, primary_key(table), name_adder(builder));
  return CreateExposedTable(builder, schema, name, table.relation->kind != catalog::RelationKind::Table, columns, key);
}

}  // namespace

ListOf<manifest::ExposedTable> add_exposed_tables(Builder& builder, const Analysis& analysis) {
  std::vector<Exposed> tables;
  for (const catalog::Relation* relation : analysis.catalog->relations()) {
    if (relation->kind != catalog::RelationKind::Sequence && !relation->shadow) tables.push_back({relation});
  }
  parallel_for(tables.size(), 16,
               [&](size_t i) { tables[i].columns = readable_columns(analysis, *tables[i].relation); });
  std::erase_if(tables, [](const Exposed& table) { return table.columns.empty(); });
  std::ranges::sort(tables, {}, [&](const Exposed& table) {
    return std::pair(unless_default(table.relation->schema, analysis), std::string_view(table.relation->name));
  });
  return add_each(builder, tables, [&](const Exposed& table) { return add_table(builder, analysis, table); });
}

}  // namespace guard::compile

#include "src/resolve/unknown_names.h"

#include <fmt/core.h>

#include <algorithm>

#include "src/base/text.h"

namespace guard::resolve {
namespace {

Vec<Range*> visible_ranges(const Context& context, const Scope& scope) {
  Vec<Range*> ranges(context.memory);
  for (const Scope* level = &scope; level != nullptr; level = level->outer) {
    ranges.insert(ranges.end(), level->ranges.begin(), level->ranges.end());
  }
  return ranges;
}

}  // namespace

void report_unknown_table(Context& context, sql::Path name) {
  const catalog::Catalog& catalog = *context.setting.catalog;
  const sql::Name& last = name.back();
  if (const Location cause = catalog.may_have_created(last.text)) {
    if (!context.policy.restricts_reads()) return;
    context
        .problem(ProblemKind::Unsupported, span_of(name),
                 fmt::format("`{}` may come from a schema statement that could not be read, so it could show anything",
                             last.text),
                 std::string(rewrite_the_migration))
        .cause = cause;
    return;
  }
  context.spend(catalog.relations().size() * 10, last.span);
  std::vector<std::string_view> names;
  for (const catalog::Relation* relation : catalog.relations()) names.push_back(relation->name);
  const std::string_view closest = closest_word(last.text, names);
  Problem& problem = context.problem(ProblemKind::UnknownTable, span_of(name),
                                     fmt::format("the schema has no table or view `{}`", spelling_of(name)));
  if (closest.empty()) return;
  const catalog::Relation& meant = *catalog.relations()[std::ranges::find(names, closest) - names.begin()];
  const bool qualify = !meant.schema.empty() && (name.size() > 1 || meant.schema != catalog.default_schema());
  problem.suggestion = qualify ? TableName{meant.schema, meant.name}.qualified() : meant.name;
}

void report_unknown_column(Context& context, sql::Path path, std::span<Range* const> ranges) {
  std::vector<std::string_view> names;
  std::vector<std::string_view> owners;
  for (Range* range : ranges) {
    for_each_leaf(*range, [&](Range& leaf) {
      const bool stored = leaf.table != nullptr;
      const TableName* table = stored ? &context.reach.tables[leaf.table->use].table : nullptr;
      owners.push_back(stored && !(leaf.qualified_only && leaf.aliased) ? std::string_view(table->name) : leaf.name);
      for (const Field& field : leaf.fields()) {
        if (!stored || context.policy.column_denial(*table, field.name) == nullptr) names.push_back(field.name);
      }
    });
  }
  const sql::Name& name = path.back();
  context.spend(names.size() * 10, name.span);
  Problem& problem = context.problem(ProblemKind::UnknownColumn, span_of(path),
                                     owners.size() == 1 && !owners.front().empty()
                                         ? fmt::format("`{}` has no column `{}`", owners.front(), name.text)
                                         : fmt::format("no table here has a column `{}`", name.text));
  if (const std::string_view closest = closest_word(name.text, names); !closest.empty()) {
    problem.suggestion = path.size() > 1 ? fmt::format("{}.{}", spelling_of(path.first(path.size() - 1)), closest)
                                         : std::string(closest);
  }
}

void report_unknown_qualifier(Context& context, sql::Path qualifier, const Scope& scope) {
  std::vector<std::string_view> names;
  std::string help;
  for (Range* range : visible_ranges(context, scope)) {
    for_each_leaf(*range, [&](const Range& leaf) {
      names.push_back(leaf.name);
      if (leaf.table == nullptr || !leaf.aliased) return;
      if (equal_ignoring_ascii_case(context.reach.tables[leaf.table->use].table.name, qualifier.back().text)) {
        help = fmt::format("that table is called `{}` here", leaf.name);
      }
    });
  }
  context.spend(names.size() * 10, span_of(qualifier));
  if (const std::string_view closest = closest_word(qualifier.back().text, names); help.empty() && !closest.empty()) {
    help = fmt::format("did you mean `{}`?", closest);
  }
  context.problem(ProblemKind::UnknownTable, span_of(qualifier),
                  fmt::format("no table or alias `{}` is in scope here", spelling_of(qualifier)), std::move(help));
}

void report_unresolved(Context& context, sql::Path path, const Lookup& lookup, Scope& scope) {
  const sql::Path qualifier = path.first(path.size() - 1);
  if (qualifier.empty()) {
    report_unknown_column(context, path, visible_ranges(context, scope));
  } else if (lookup.qualifier_found) {
    const Vec<Range*> named = find_ranges(context, qualifier, scope);
    // One PL/pgSQL function may serve several tables, and looks for a field only when it comes to it.
    const Table* table = named.front()->table;
    if (!context.postgres() || table == nullptr || !table->trigger_row) report_unknown_column(context, path, named);
  } else {
    report_unknown_qualifier(context, qualifier, scope);
  }
}

void report_if_ambiguous(Context& context, sql::Path path, const Lookup& lookup) {
  if (lookup.alias_found || context.at.route != direct) return;
  const Lookup::Candidate& first = lookup.candidates.front();
  const Lookup::Candidate& last = lookup.candidates.back();
  const Range* one = first.field.value.range;
  const Range* other = last.field.value.range;
  if (!first.definite || !last.definite || one == other || one == nullptr || other == nullptr) return;
  context.problem(
      ProblemKind::UnknownColumn, span_of(path),
      fmt::format("column `{}` is ambiguous: both `{}` and `{}` have it", spelling_of(path), one->name, other->name),
      fmt::format("say which, as in `{}.{}`", one->name, path.back().text));
}

}  // namespace guard::resolve

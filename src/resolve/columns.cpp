#include "src/resolve/columns.h"

#include <fmt/core.h>

#include <algorithm>

#include "src/base/text.h"
#include "src/resolve/calls.h"
#include "src/resolve/doubts.h"
#include "src/resolve/expressions.h"
#include "src/resolve/reads.h"
#include "src/resolve/rows.h"
#include "src/resolve/unknown_names.h"

namespace guard::resolve {
namespace {

bool is_lenient(const Scope* scope) {
  while (scope != nullptr && !scope->lenient) scope = scope->outer;
  return scope != nullptr;
}

// PostgreSQL reads `t.f` as f(t) where t has no column f.
bool resolve_as_row_call(Context& context, sql::Path path, Scope& scope, bool may_be_column) {
  const sql::Name& name = path.back();
  const sql::Builtin* builtin = sql::find_function(Dialect::Postgres, name.text);
  const catalog::Catalog* catalog = context.setting.catalog;
  const bool in_schema =
      catalog != nullptr && std::ranges::any_of(catalog->find_functions({}, name.text, context.viewpoint()),
                                                [](const catalog::Function* function) {
                                                  return function->required_arguments <= 1 &&
                                                         function->most_arguments >= 1;
                                                });
  if (builtin == nullptr && !in_schema) return false;

  bool called = false;
  for (Range* range : find_ranges(context, path.first(path.size() - 1), scope)) {
    // The row of a function in FROM may be a plain value, which any function can take.
    const bool plain_value = range->table == nullptr && range->subquery == nullptr && range->from_function;
    const bool takes_it =
        builtin != nullptr && (builtin->takes_row || (plain_value && (!may_be_column || !builtin->harmless)));
    // count(t) shows nothing of a row, and `count` is a common name for a column.
    if ((!takes_it && !in_schema) || (may_be_column && name.text == "count")) continue;
    read_whole_row(context, *range, {span_of(path), ColumnVia::WholeRow, !may_be_column});
    called = true;
  }
  if (called) call_by_name(context, path.last(1), scope, span_of(path));
  return called;
}

// In PostgreSQL a name that is not surely a column may be a table's row, or a call on one. Reads those too.
bool resolve_as_row(Context& context, sql::Path path, const Lookup& lookup, Scope& scope) {
  const bool may_be_column = !lookup.candidates.empty();
  if (path.size() > 1) {
    const bool system_column = may_be_column && !lookup.candidates.front().field.value.range->open;
    return lookup.qualifier_found && !system_column && resolve_as_row_call(context, path, scope, may_be_column);
  }
  const Vec<Range*> ranges = find_ranges(context, path, scope);
  for (Range* range : ranges)
    read_whole_row(context, *range, {span_of(path), ColumnVia::WholeRow, !may_be_column && range == ranges.front()});
  return !ranges.empty();
}

}  // namespace

Value column_ref_value(Context& context, sql::Path path, Scope& scope) {
  const Lookup lookup = look_up(context, path, scope);
  Value value = read_candidates(context, lookup, {.span = span_of(path)});
  const bool found = !lookup.candidates.empty();
  if (found && lookup.candidates.front().level != nullptr) lookup.candidates.front().level->block->referenced = true;
  if (lookup.candidates.size() > 1) report_if_ambiguous(context, path, lookup);
  if (found && !context.postgres()) doubt_column(context, path, lookup, scope);
  if (context.postgres() && !lookup.definite && resolve_as_row(context, path, lookup, scope)) {
    value = {};
  } else if (!found && !lookup.lenient) {
    report_unresolved(context, path, lookup, scope);
  }
  return value;
}

Range* row_named_by(Context& context, const sql::Expr& base, Scope& scope) {
  const auto* column = std::get_if<sql::ColumnRef>(&base.node);
  if (column == nullptr || column->path.size() != 1) return nullptr;
  const Vec<Range*> ranges = find_ranges(context, column->path, scope);
  if (ranges.size() != 1) return nullptr;
  const Lookup lookup = look_up(context, column->path, scope);
  if (lookup.definite) return nullptr;
  read_candidates(context, lookup, {.span = base.span, .certain = false});
  return ranges.front();
}

Value field_access_value(Context& context, const sql::FieldAccess& access, Scope& scope, Span span) {
  if (Range* row = access.field ? row_named_by(context, *access.base, scope) : nullptr) {
    // Unlike `t.field`, this takes the privilege to read every column.
    read_whole_row(context, *row, {access.base->span, ColumnVia::WholeRow});
    auto& path = context.make<Vec<sql::Name>>();
    path = {std::get<sql::ColumnRef>(access.base->node).path.front(), access.field};
    const Value value = column_ref_value(context, path, scope);
    return {.type = value.type, .declared = value.declared};
  }
  const auto* call = std::get_if<sql::Call>(&access.base->node);
  const Called called =
      call != nullptr ? resolve_call(context, *call, scope, access.base->span) : Called(context.memory);
  const Value base = call != nullptr ? called.value : resolve_expr(context, *access.base, scope);
  if (call != nullptr) {
    Range& result = result_fields(context, called, span);
    const auto field = std::ranges::find(result.fields(), access.field.text, &Field::name);
    if (access.field && field != result.fields().end()) {
      read_field(context, *field, {span});
      return {};
    }
    read_whole_row(context, result, {span, ColumnVia::WholeRow});
  }
  if (!access.field) return {};
  // `(x).f` is f(x) unless x has a field f. A schema lists every function; without one, any name could be one.
  const catalog::Catalog* catalog = context.setting.catalog;
  const bool is_function =
      sql::find_function(Dialect::Postgres, access.field.text) != nullptr ||
      (catalog != nullptr && !catalog->find_functions({}, access.field.text, context.viewpoint()).empty());
  if (is_function || base.type.kind != TypeKind::Any) {
    call_by_name(context, {&access.field, 1}, scope, access.field.span.begin != 0 ? access.field.span : span);
  } else if (catalog == nullptr && !context.policy.allows_function({}, access.field.text, false)) {
    context.problem(ProblemKind::Unsupported, span,
                    fmt::format("`.{}` could be a field or a function call", access.field.text),
                    "give `schema`, which tells the two apart");
  }
  return {};
}

Value inserted_value(Context& context, sql::Path column, Scope& scope) {
  for (const Scope* level = &scope; level != nullptr; level = level->outer) {
    if (level->inserted == nullptr) continue;
    const Lookup lookup = look_up_in(context, *level->inserted, column.back());
    if (lookup.candidates.empty()) report_unknown_column(context, column, {&level->inserted, 1});
    const Value value = read_candidates(context, lookup, {.span = span_of(column)});
    // In a subquery the name may mean that query's column, and the value is then NULL.
    if (level == &scope) return value;
    break;
  }
  column_ref_value(context, column, scope);
  return {};
}

void read_if_column(Context& context, const sql::Name& name, Scope& scope) {
  if (!name) return;
  auto& path = context.make<Vec<sql::Name>>();
  path.push_back(name);
  read_candidates(context, look_up(context, path, scope),
                  {.span = name.span, .via = ColumnVia::QuotedString, .certain = false});
}

Vec<Range*> ranges_named(Context& context, sql::Path qualifier, Scope& scope) {
  Vec<Range*> named = find_ranges(context, qualifier, scope);
  if (named.empty() && !is_lenient(&scope)) report_unknown_qualifier(context, qualifier, scope);
  if (!named.empty() && std::ranges::count(named, qualifier.back().text, &Range::name) == 0)
    doubt_spelling(context, qualifier.back(), named.back()->name);
  return named;
}

Vec<Range*> starred_ranges(Context& context, const sql::Star& star, Scope& scope, Span span) {
  if (!star.qualifier.empty()) return ranges_named(context, star.qualifier, scope);
  Vec<Range*> all(context.memory);
  std::ranges::copy_if(scope.ranges, std::back_inserter(all),
                       [](const Range* range) { return !range->qualified_only; });
  if (all.empty()) context.problem(ProblemKind::UnknownColumn, span, "`*` has no table to take its columns from");
  return all;
}

}  // namespace guard::resolve

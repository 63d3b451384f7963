#include "src/resolve/from.h"

#include <fmt/core.h>

#include <algorithm>

#include "src/base/overloaded.h"
#include "src/base/text.h"
#include "src/resolve/calls.h"
#include "src/resolve/ctes.h"
#include "src/resolve/expressions.h"
#include "src/resolve/joins.h"
#include "src/resolve/names.h"
#include "src/resolve/queries.h"
#include "src/resolve/rows.h"
#include "src/resolve/tables.h"
#include "src/resolve/typing.h"

namespace guard::resolve {
namespace {

void give_alias(Context& context, Range& range, const sql::Alias& alias) {
  if (!alias.name) return;
  range.name = alias.name.text;
  range.aliased = true;
  rename_columns(context, range, alias.columns);
}

void await_right_join(Range& left, bool awaits) {
  for_each_leaf(left, [&](Range& leaf) { leaf.awaits_right_join = awaits; });
}

// SQLite's table functions can be named like tables, with their arguments in WHERE.
const sql::Builtin* table_function_named(const Context& context, sql::Path name) {
  if (!context.sqlite()) return nullptr;
  const sql::Builtin* function = sql::find_function(Dialect::Sqlite, ascii_lower(name.back().text));
  return function != nullptr && function->kind == sql::FunctionKind::SetReturning ? function : nullptr;
}

// TABLESAMPLE sees past the tables before it in FROM, to the outer query's. FOR SYSTEM_TIME may see either.
void resolve_table_arguments(Context& context, const sql::TableRef& table, Scope& block) {
  if (table.arguments.empty()) return;
  Scope& scope = context.make<Scope>(block.outer);
  scope.block = &block;
  if (!context.postgres()) scope.ranges = block.ranges;
  scope.blurred = true;
  resolve_all(context, table.arguments, scope);
}

// The engines differ in what a condition or a function's argument may see of the rest of the FROM clause.
class FromClause {
 public:
  FromClause(Context& context, Scope& block)
      : context_(context), block_(block), lateral_names_(context.make<Vec<sql::Path>>()) {}

  void resolve(sql::From from) {
    for (const sql::FromItem* item : from) block_.ranges.push_back(&operand(*item, true));
    // MySQL lets some lateral references look ahead, and in a RIGHT JOIN past the left side.
    read_free_names(context_, lateral_names_, &block_);
    if (lateral_in_right_join_) read_free_names(context_, lateral_names_, block_.outer);
  }

 private:
  Range& resolve_item(const sql::FromItem& item) {
    const Nesting nesting(context_, item.span);
    return std::visit(Overloaded{
                          [&](const sql::TableRef& node) -> Range& { return table(node); },
                          [&](const sql::DerivedTable& node) -> Range& { return derived(node); },
                          [&](const sql::TableFunction& node) -> Range& { return function(node, item.span); },
                          [&](const sql::Join& node) -> Range& { return join(node); },
                      },
                      item.node);
  }

  Range& table(const sql::TableRef& node) {
    Range* cte = node.name.size() == 1 ? refer_to_cte(context_, node.name.front(), block_) : nullptr;
    if (cte == nullptr) return is_bare_function(node) ? bare_function(node) : resolve_target(context_, node, block_);
    resolve_table_arguments(context_, node, block_);
    give_alias(context_, *cte, node.alias);
    return *cte;
  }

  // Only a schema can tell that no table hides the function.
  bool is_bare_function(const sql::TableRef& node) const {
    const sql::Builtin* function = table_function_named(context_, node.name);
    if (function == nullptr || !function->harmless) return false;
    const catalog::Catalog* catalog = context_.setting.catalog;
    const auto [schema, name] = sql::qualified(node.name);
    return catalog != nullptr && !catalog->may_have_created(name) &&
           catalog->find_relation(schema, name, context_.viewpoint()) == nullptr;
  }

  Range& bare_function(const sql::TableRef& node) {
    const Span span = span_of(node.name);
    const sql::Expr call{span, sql::Call{.name = node.name.last(1)}};
    const sql::TableFunction::Entry entry{.call = &call};
    return function({.entries = {&entry, 1}, .alias = node.alias}, span);
  }

  Scope& lateral_scope() {
    if (!context_.mysql_family()) return block_;
    lateral_in_right_join_ = lateral_in_right_join_ || right_joins_ > 0;
    Scope& scope = context_.make<Scope>(&block_);
    scope.block = &block_;
    scope.free_names = &lateral_names_;
    scope.anchors_names = right_joins_ == 0;
    return scope;
  }

  Range& derived(const sql::DerivedTable& node) {
    const Shape& shape = resolve_query(context_, *node.query, node.lateral ? &lateral_scope() : block_.outer,
                                       {.filterable = true, .defer = context_.in_view()});
    Range& range = range_of(context_, shape, nullptr);
    range.subquery = &shape;
    give_alias(context_, range, node.alias);
    return range;
  }

  // In SQLite a table function is a virtual table, and its arguments fill that table's hidden columns.
  Range* virtual_table(const sql::Call& call, const sql::Alias& alias, Span span) {
    const std::string_view name = call.name.back().text;
    const catalog::Catalog* catalog = context_.setting.catalog;
    const bool system = sql::is_system_relation(Dialect::Sqlite, {}, ascii_lower(name));
    if (!system && (catalog == nullptr || catalog->find_relation({}, name, context_.viewpoint()) == nullptr))
      return nullptr;
    Range& range = open_range(context_, call.name, alias, false);
    read_whole_row(context_, range, {span, ColumnVia::WholeRow});
    return &range;
  }

  Range& function_entry(const sql::TableFunction::Entry& entry, const sql::Alias& alias, Span span) {
    const auto* call = std::get_if<sql::Call>(&entry.call->node);
    if (call != nullptr && context_.sqlite()) {
      for (const sql::Expr* argument : call->arguments)
        block_.postponed.push_back({.expr = argument, .condition = false});
      if (Range* table = virtual_table(*call, alias, span)) return *table;
      const Called called = resolve_callee(context_, *call, block_, entry.call->span);
      // A table may share its name with a scalar function, such as `log`.
      const bool built_in = called.builtin != nullptr && called.builtin->kind == sql::FunctionKind::SetReturning;
      if (built_in || context_.setting.catalog != nullptr) return result_fields(context_, called, span);
      Range& range = open_range(context_, call->name, alias, false);
      read_whole_row(context_, range, {span, ColumnVia::WholeRow, false});
      return range;
    }
    Scope& scope = lateral_scope();
    Called called(context_.memory);
    if (call != nullptr) {
      called = resolve_call(context_, *call, scope, entry.call->span);
    } else {
      called.value = resolve_expr(context_, *entry.call, scope);
    }
    if (entry.columns.empty()) return result_fields(context_, called, span);
    Range& range = context_.make<Range>();
    range.name = called.name;
    for (const sql::ColumnDefinition& column : entry.columns) {
      note_type(context_, column.type);
      range.fields().push_back({column.name.text, named_type(context_, column.type)});
    }
    return range;
  }

  Range& function(const sql::TableFunction& node, Span span) {
    // A function in FROM is no aggregate, whatever is unknown about it.
    const bool aggregates = block_.aggregates;
    Range* whole = nullptr;
    for (const sql::TableFunction::Entry& entry : node.entries) {
      Range& part = function_entry(entry, node.alias, span);
      if (part.fields().size() == 1 && part.fields().front().name.empty()) {
        part.fields().front().name = node.entries.size() == 1 && node.alias.name ? node.alias.name.text : part.name;
        part.fields().front().assumed = part.open;
      }
      if (whole == nullptr) {
        whole = &part;
        continue;
      }
      read_unlisted(context_, part, {span, ColumnVia::WholeRow, false});
      whole->fields().insert(whole->fields().end(), part.fields().begin(), part.fields().end());
      whole->open = whole->open || part.open;
    }
    block_.aggregates = aggregates;
    Range& range = whole != nullptr ? *whole : context_.make<Range>();
    if (node.with_ordinality) range.fields().push_back({"ordinality", typed({TypeKind::Integer}, false)});
    for (Field& field : range.fields()) field.value.range = &range;
    range.from_function = true;
    give_alias(context_, range, node.alias);
    return range;
  }

  // In SQLite, joins in parentheses are a subquery of their own, unless they come first and have no alias.
  Range& operand(const sql::FromItem& item, bool first) {
    const auto* nested = std::get_if<sql::Join>(&item.node);
    if (!context_.sqlite() || nested == nullptr || (first && !nested->alias.name)) return resolve_item(item);
    const Nesting nesting(context_, item.span);
    Scope& inner = scope_of({});
    inner.postponed.swap(block_.postponed);
    Range& range = join(*nested);
    inner.postponed.swap(block_.postponed);
    inner.ranges = {&range};
    resolve_postponed(context_, inner);
    return range;
  }

  Scope& scope_of(std::initializer_list<Range*> ranges) {
    Scope& scope = context_.make<Scope>(block_.outer);
    scope.block = &block_;
    scope.ranges = ranges;
    return scope;
  }

  Range& join(const sql::Join& node) {
    const int right_join = node.kind == sql::JoinKind::Right ? 1 : 0;
    right_joins_ += right_join;
    Range& left = operand(*node.left, true);
    block_.ranges.push_back(&left);
    if (right_join != 0) await_right_join(left, true);
    Range& right = operand(*node.right, false);
    if (right_join != 0) await_right_join(left, false);
    block_.ranges.pop_back();
    right_joins_ -= right_join;

    Scope& sides = scope_of({&left, &right});
    const std::span<Range* const> filtered = filtered_sides(node.kind, sides.ranges);
    if (context_.sqlite()) {
      block_.postponed.push_back({node.on, filtered});
    } else {
      resolve_filter(context_, node.on, sides, filtered);
    }
    Range& range = join_ranges(context_, node, left, right, filtered);
    give_alias(context_, range, node.alias);
    return range;
  }

  Context& context_;
  Scope& block_;
  Vec<sql::Path>& lateral_names_;
  int right_joins_ = 0;
  bool lateral_in_right_join_ = false;
};

}  // namespace

void resolve_from(Context& context, sql::From from, Scope& block) { FromClause(context, block).resolve(from); }

void resolve_postponed(Context& context, Scope& block) {
  for (const Postponed& each : block.postponed) {
    if (each.condition) resolve_filter(context, each.expr, block, each.filtered);
    if (!each.condition) resolve_expr(context, *each.expr, block);
  }
  block.postponed.clear();
}

Range& resolve_target(Context& context, const sql::TableRef& table, Scope& block) {
  resolve_table_arguments(context, table, block);
  const sql::Builtin* function = table_function_named(context, table.name);
  if (function != nullptr && !function->harmless)
    resolve_callee(context, {.name = table.name.last(1)}, block, span_of(table.name));
  Range& range = open_range(context, table.name, table.alias, table.only);
  rename_columns(context, range, table.alias.columns);
  return range;
}

void rename_columns(Context& context, Range& range, sql::List<sql::Name> names) {
  if (names.empty()) return;
  const Span span = names.front().span;
  Vec<Field> fields(context.memory);
  if (expand(context, range, fields, span)) {
    if (names.size() > fields.size()) {
      context.problem(ProblemKind::UnknownColumn, names[fields.size()].span,
                      fmt::format("`{}` has {} columns, but {} are named", range.name, fields.size(), names.size()));
    }
    for (size_t i = 0; i < std::min(names.size(), fields.size()); ++i) fields[i].name = names[i].text;
  } else {
    // Any column could stand at a position, and any name could be lost.
    read_whole_row(context, range, {span, ColumnVia::AliasList, false});
    fields.clear();
    for (const sql::Name& name : names) fields.push_back({.name = name.text, .value = {.range = &range}});
    range.open = range.positions_unknown = true;
  }
  range.fields() = std::move(fields);
  range.renamed = true;
}

}  // namespace guard::resolve

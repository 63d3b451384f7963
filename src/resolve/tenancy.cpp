#include "src/resolve/tenancy.h"

#include <algorithm>
#include <map>

#include "src/base/text.h"
#include "src/resolve/fields.h"
#include "src/resolve/names.h"
#include "src/resolve/typing.h"

namespace guard::resolve {
namespace {

struct ScopedColumn {
  const ScopeEntry* entry = nullptr;
  std::string_view name;
  const catalog::Column* column = nullptr;
};

Vec<ScopedColumn> scoped_columns(const Context& context, const Table& table) {
  Vec<ScopedColumn> found(context.memory);
  const TableUse& use = context.reach.tables[table.use];
  if (!context.graph.enabled() || context.shallow) return found;
  for (const ScopeEntry* entry : context.policy.scopes_of(use.table)) {
    const size_t before = found.size();
    if (table.relation != nullptr) {
      for (const catalog::Column* column : table.relation->columns) {
        if (fold_name(column->name) == entry->column.column) found.push_back({entry, column->name, column});
      }
    }
    // A pattern such as `*.tenant_id` is about the tables that have the column.
    const bool surely_lacks_it = use.system || (table.relation != nullptr && !table.relation->uncertain_columns);
    if (found.size() == before && !(is_pattern(entry->column.pattern.table) && surely_lacks_it))
      found.push_back({entry, entry->column.column});
  }
  return found;
}

void require(Context& context, const Table& table, const ScopedColumn& scoped, Var var, ScopeFault otherwise,
             Origin origin) {
  if (context.rows_vouched_for) return;
  context.spend(sizeof(ScopedUse), origin.span);
  context.reach.scoped.push_back({.table = table.use,
                                  .column = std::string(scoped.name),
                                  .param = scoped.entry->param,
                                  .scope_entry = scoped.entry->column.location,
                                  .origin = origin});
  context.obligations.push_back({var, otherwise, scoped.column != nullptr ? scoped.column->type : ValueType{}});
}

// MySQL compares a string with a number as numbers, so that 7 equals '7', '07' and '7b'.
bool coerces(const Context& context, ValueType column, ValueType other) {
  return context.mysql_family() && !is_numeric(column.kind) && column.kind != TypeKind::Any &&
         (is_numeric(other.kind) || other.kind == TypeKind::Boolean);
}

// `?` cannot repeat, so params pinned to the same value stand for one another.
std::vector<bool> fixed_by(const Context& context, const Param& param) {
  const std::span<const Param> params = context.setting.params;
  std::vector<Var> sources;
  for (size_t i = 0; i < context.reach.placeholders.size(); ++i) {
    const size_t position = context.reach.placeholders[i].number - size_t{1};
    if (position >= params.size()) continue;
    const Param& bound = params[position];
    if (!bound.list && bound.type == param.type && bound.details().pinned == param.details().pinned) {
      sources.push_back(context.placeholder_vars[i]);
    }
  }
  return context.graph.fixed_by(sources);
}

}  // namespace

bool is_scoped(const Context& context, const Table& table, std::string_view column) {
  return std::ranges::count(scoped_columns(context, table), column, &ScopedColumn::name) != 0;
}

void require_scopes(Context& context, Table& table) {
  for (const ScopedColumn& scoped : scoped_columns(context, table)) {
    require(context, table, scoped, var_of(context, table, scoped.name), ScopeFault::Unfiltered,
            context.reach.tables[table.use].origin);
  }
}

void require_unchanged(Context& context, Table& table, std::string_view column, Var incoming, Span span) {
  for (const ScopedColumn& scoped : scoped_columns(context, table)) {
    const bool named =
        column.empty() || fold_name(column) == scoped.entry->column.column || may_mean_key(context, table, column);
    if (named || (scoped.column != nullptr && scoped.column->generated)) {
      require(context, table, scoped, named ? incoming : no_var, ScopeFault::ChangesColumn, context.origin(span));
    }
  }
}

void require_inserted(Context& context, Table& table, std::span<const Written> columns, Span span) {
  for (const ScopedColumn& scoped : scoped_columns(context, table)) {
    const auto written =
        std::ranges::find(columns, scoped.name, [](const Written& each) { return stored_name(each.field); });
    require(context, table, scoped, written != columns.end() ? written->incoming : no_var,
            ScopeFault::InsertsOtherValue, context.origin(span));
  }
}

void blame(Context& context, size_t first, ScopeFault fault) {
  for (size_t i = first; i < context.obligations.size(); ++i) context.obligations[i].otherwise = fault;
}

void forget_values(Context& context, Table& table) {
  if (!context.graph.enabled()) return;
  Rows& old_rows = *std::exchange(table.rows, &context.make<Rows>());
  for (const ScopedColumn& scoped : scoped_columns(context, table)) {
    for (const auto& [name, var] : old_rows) {
      if (name == scoped.name || name == ascii_lower(scoped.name)) table.rows->emplace(name, var);
    }
  }
}

void confine(Context& context, const Value& column, const Value& other) {
  if (other.var != no_var && !coerces(context, column.declared, other.declared))
    context.graph.imply(other.var, column.var);
}

void equate(Context& context, const Value& a, const Value& b, std::span<Range* const> filtered) {
  if (a.var == no_var || b.var == no_var) return;
  if (contains(context, filtered, a.range)) confine(context, a, b);
  if (contains(context, filtered, b.range)) confine(context, b, a);
}

void settle_scopes(Context& context) {
  const std::span<const Param> params = context.setting.params;
  std::map<const Param*, std::vector<bool>> fixed;
  for (size_t i = 0; i < context.obligations.size(); ++i) {
    const Obligation& obligation = context.obligations[i];
    ScopedUse& use = context.reach.scoped[i];
    const auto param = std::ranges::find(params, use.param, &Param::name);
    if (param == params.end()) {
      use.fault = ScopeFault::ParamMissing;
    } else if (!param->pinned() || param->list) {
      use.fault = ScopeFault::ParamNotPinned;
    } else if (coerces(context, obligation.column_type, type_of(*param))) {
      use.fault = ScopeFault::ParamCoerced;
    } else {
      const auto [known, is_new] = fixed.try_emplace(&*param);
      if (is_new) known->second = fixed_by(context, *param);
      if (!known->second[obligation.var]) use.fault = obligation.otherwise;
    }
  }
}

}  // namespace guard::resolve

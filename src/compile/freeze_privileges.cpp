#include "src/compile/freeze_privileges.h"

#include <fmt/core.h>

#include "src/base/ordered_batches.h"
#include "src/base/text.h"
#include "src/compile/freeze_builder.h"
#include "src/compile/mariadb_demands.h"
#include "src/manifest/sql_names.h"
#include "src/resolve/resolve.h"

namespace guard::compile {
namespace {

using manifest::Action;
using manifest::ObjectKind;

bool takes_privilege(const ColumnUse& use) {
  return use.op != ColumnOp::Erase && use.via != ColumnVia::TriggerRow && use.via != ColumnVia::QuotedString &&
         use.via != ColumnVia::UnreadMigration;
}

Action action_of(ColumnOp op) {
  return op == ColumnOp::Read ? Action::Select : op == ColumnOp::Insert ? Action::Insert : Action::Update;
}

bool has_effect(const Reach& reach, EffectKind kind) {
  return std::ranges::find(reach.effects, kind, &Effect::kind) != reach.effects.end();
}

class Planner {
 public:
  explicit Planner(const Analysis& analysis) : analysis_(analysis), dialect_(dialect_of(analysis)) {}

  void add_tool(std::string_view tool, const Reach& reach) {
    tool_ = tool;
    add(reach, false);
  }

  // `later` has planned for tools that come after these.
  void absorb(Planner& later) {
    for (auto& [privilege, columns] : later.plan_.granted) plan_.granted[privilege].merge(columns);
    plan_.doubts.merge(later.plan_.doubts);
    plan_.gaps.merge(later.plan_.gaps);
    on_whole_object_.merge(later.on_whole_object_);
    on_some_column_.merge(later.on_some_column_);
    bystanders_.merge(later.bystanders_);
  }

  LeastPrivileges finish() && {
    // SELECT comes before UPDATE, which then falls on a column that can be read.
    for (const auto& [privilege, tool] : on_some_column_) {
      if (grant_some_column(privilege)) continue;
      plan_.gaps.insert(fmt::format("{} needs a privilege on some column of {}, and none is known that it may use",
                                    tool, privilege.object.qualified()));
    }
    for (const auto& [table, tool] : bystanders_) {
      if (!is_closed(table) && grant_some_column({ObjectKind::Table, object_of(table), Action::Select})) continue;
      plan_.doubts.insert(fmt::format("{} may need SELECT on {}, which MariaDB opens for it and the policy denies",
                                      tool, table.qualified()));
    }
    for (const Privilege& privilege : on_whole_object_) plan_.granted[privilege].clear();
    return std::move(plan_);
  }

 private:
  bool postgres() const { return dialect_ == Dialect::Postgres; }

  // Whether the caller is still the current user at the end of this route. PostgreSQL changes user only in a
  // SECURITY DEFINER routine. (It runs a cascade as the owner, but the AFTER triggers that it fires as the caller.)
  bool caller_is_current_user(const Reach& reach, Route route) const {
    for (; route != direct; route = reach.steps[route].from) {
      const Step& step = reach.steps[route];
      if (!step.as_caller && (!postgres() || is_routine(step))) return false;
    }
    return true;
  }

  // Whether the caller needs privileges on the tables named at the end of this route.
  bool needs_table_privileges(const Reach& reach, Route route) const {
    return route == direct || (reach.steps[route].as_caller && caller_is_current_user(reach, route));
  }

  static bool is_routine(const Step& step) { return step.kind == StepKind::Function || step.kind == StepKind::Trigger; }

  TableName object_of(const TableName& name) const {
    if (!postgres()) return {std::string(unless_default(name.schema, analysis_)), name.name};
    return {name.schema.empty() ? std::string(default_schema(analysis_)) : name.schema, name.name};
  }

  Privilege on_table(const TableUse& use, Action action) const {
    return {ObjectKind::Table, object_of(use.table), action};
  }

  // Everyone may read these, and MySQL takes no GRANT on its own.
  bool open_to_all(const TableUse& use) const {
    return use.system && (postgres() || equal_ignoring_ascii_case(use.table.schema, "information_schema"));
  }

  const catalog::Relation* relation_of(const TableName& name) const {
    return analysis_.catalog ? analysis_.catalog->find_relation(name.schema, name.name, {}) : nullptr;
  }

  void grant_column(const Privilege& privilege, const std::string& column) {
    if (column.empty()) {
      on_whole_object_.insert(privilege);
    } else {
      plan_.granted[privilege].insert(column);
    }
  }

  // PostgreSQL looks a name up, and so wants USAGE on its schema, only in SQL that it keeps as text.
  void grant_lookup(const Reach& reach, Route route, const TableName& name) {
    if (postgres() && (route == direct || is_routine(reach.steps[route]))) {
      on_whole_object_.insert({ObjectKind::Schema, {object_of(name).schema, ""}, Action::Usage});
    }
  }

  void add(const Reach& reach, bool indirect_only) {
    const auto counts = [&](const TableUse& use) {
      return !(indirect_only && use.origin.route == direct) && !open_to_all(use) &&
             needs_table_privileges(reach, use.origin.route);
    };
    std::set<TableName> with_inserted_columns;
    for (const ColumnUse& use : reach.columns) {
      const TableUse& table = reach.tables[use.table];
      if (!counts(table) || !needs_table_privileges(reach, use.origin.route) || !takes_privilege(use)) continue;
      add_column(reach, table, use);
      if (use.op == ColumnOp::Insert) with_inserted_columns.insert(table.table);
    }
    for (const TableUse& use : reach.tables) {
      if (counts(use)) add_table(reach, use, with_inserted_columns.contains(use.table));
      if (use.view) add_invoker_view(reach, use);
    }
    if (dialect_ == Dialect::Mariadb && analysis_.catalog) {
      for (const TableName& table : mariadb_update_bystanders(reach, *analysis_.catalog)) {
        bystanders_.try_emplace(table, tool_);
      }
    }
    for (const TypeUse& use : reach.types) {
      const bool own =
          !use.type.schema.empty() || (analysis_.catalog && analysis_.catalog->find_type({}, use.type.name));
      if (own && caller_is_current_user(reach, use.origin.route)) grant_lookup(reach, use.origin.route, use.type);
    }
    for (const SequenceUse& use : reach.sequences) {
      if (caller_is_current_user(reach, use.origin.route)) add_sequence(use.sequence);
    }
    for (const FunctionUse& use : reach.functions) {
      if (use.trust != FunctionTrust::Harmless && caller_is_current_user(reach, use.origin.route))
        add_function(reach, use);
    }
    for (const TriggerUse& use : reach.triggers) {
      if (use.opaque && postgres() && caller_is_current_user(reach, use.origin.route)) doubt("trigger", use.name);
    }
  }

  // Such a column can be granted even if the name turns out to mean another. One like ctid is defined nowhere.
  bool surely_exists(const TableUse& table, const ColumnUse& use) const {
    const catalog::Relation* relation = relation_of(table.table);
    return use.defined_at || (relation != nullptr && !relation->uncertain_columns);
  }

  void add_column(const Reach& reach, const TableUse& table, const ColumnUse& use) {
    if (!use.certain && !surely_exists(table, use)) {
      // A schema that lacks the column is likely right, even where a migration could not be read.
      (analysis_.catalog ? plan_.doubts : plan_.gaps)
          .insert(fmt::format("{} names the column {}, which may or may not be in {}", tool_, use.column,
                              table.table.qualified()));
      return;
    }
    const auto grant = [&](Action action) { grant_column(on_table(table, action), use.column); };
    const auto on_mariadb = dialect_ == Dialect::Mariadb ? mariadb_insert_demand(reach, table, use) : std::nullopt;
    if (!on_mariadb) return grant(action_of(use.op));
    if (on_mariadb->select) grant(Action::Select);
    if (on_mariadb->insert) grant(Action::Insert);
    if (on_mariadb->update) grant(Action::Update);
  }

  void add_table(const Reach& reach, const TableUse& use, bool names_columns) {
    grant_lookup(reach, use.origin.route, use.table);
    const catalog::Relation* relation = relation_of(use.table);
    if (relation != nullptr && relation->kind == catalog::RelationKind::Sequence) {
      on_whole_object_.insert({ObjectKind::Sequence, object_of(use.table), Action::Select});
      if (use.op != TableOp::Read) add_sequence(use.table);
      return;
    }
    // MySQL looks for a privilege on a column of the alias's name, which only one on the whole table gives.
    if (use.read_by_alias && !use.view) {
      grant_whole_table(use, Action::Select, "uses a column's alias in an expression", "name the column instead");
    }
    const auto on_some_column = [&](Action action) { on_some_column_.try_emplace(on_table(use, action), tool_); };
    switch (use.op) {
      case TableOp::Read:
        on_some_column(Action::Select);
        break;
      case TableOp::Lock:
        on_some_column(Action::Select);
        if (postgres() || (dialect_ == Dialect::Mysql && !use.shared_lock)) on_some_column(Action::Update);
        break;
      case TableOp::Insert:
        // MySQL takes `INSERT INTO t () VALUES ()` for a write of every column.
        if (!names_columns && dialect_ == Dialect::Mysql) {
          grant_whole_table(use, Action::Insert, "inserts no column", "give one as DEFAULT instead");
        }
        if (!names_columns && dialect_ != Dialect::Mysql) on_some_column(Action::Insert);
        break;
      case TableOp::Update:
        break;
      case TableOp::Delete:
        on_whole_object_.insert(on_table(use, Action::Delete));
        // A DELETE with a join wants it even where its filter is on the other tables alone.
        if (!postgres() && has_effect(reach, EffectKind::Delete)) on_some_column(Action::Select);
        break;
    }
  }

  bool is_closed(const TableName& table) const { return analysis_.policy.access(table).access == Access::None; }

  bool is_denied(const TableName& table, std::string_view column) const {
    return analysis_.policy.column_denial(table, column) != nullptr;
  }

  bool may_have_denied_column(const TableName& table) const {
    const catalog::Relation* relation = relation_of(table);
    if (relation == nullptr || relation->uncertain_columns) return is_denied(table, "");
    return analysis_.policy.own_column_denial(table) != nullptr ||
           std::ranges::any_of(relation->columns, [&](const auto* column) { return is_denied(table, column->name); });
  }

  // For a quirk of MySQL's, which is never reason enough to open what the policy denies.
  void grant_whole_table(const TableUse& use, Action action, std::string_view cause, std::string_view remedy) {
    if (is_closed(use.table) || may_have_denied_column(use.table)) {
      plan_.doubts.insert(fmt::format("{} {}, for which MySQL wants all of {}, and the policy denies that: {}", tool_,
                                      cause, use.table.qualified(), remedy));
    } else {
      on_whole_object_.insert(on_table(use, action));
    }
  }

  // A view with invoker's rights demands all that its query names, not just what the statement takes from it.
  void add_invoker_view(const Reach& reach, const TableUse& use) {
    const catalog::Relation* view = relation_of(use.table);
    if (view == nullptr || !view->as_caller || !caller_is_current_user(reach, use.origin.route)) return;
    if (!opened_views_.insert(view).second) return;
    add(reach_of_selecting("*", *view), true);
  }

  Reach reach_of_selecting(std::string_view output, const catalog::Relation& relation) const {
    const PolicySet no_policy;
    return resolve::reach_of(
        fmt::format("SELECT {} FROM {}", output, manifest::quoted_name(dialect_, relation.schema, relation.name)),
        {dialect_, analysis_.catalog.get(), &no_policy});
  }

  void add_sequence(const TableName& sequence) {
    const auto grant = [&](Action action) {
      on_whole_object_.insert({ObjectKind::Sequence, object_of(sequence), action});
    };
    if (postgres()) return grant(Action::Usage);
    grant(Action::Select);
    grant(Action::Insert);
  }

  void add_function(const Reach& reach, const FunctionUse& use) {
    const TableName name{use.schema, use.name};
    if (use.trust != FunctionTrust::Analysed) doubt("function", name.qualified());
    // MySQL refuses a GRANT on what is not a stored function.
    const bool missing = use.trust == FunctionTrust::Unknown && analysis_.catalog != nullptr && !postgres();
    if (use.trust == FunctionTrust::Dangerous || missing) return;
    grant_lookup(reach, use.origin.route, name);
    on_whole_object_.insert({ObjectKind::Function, object_of(name), Action::Execute});
  }

  void doubt(std::string_view kind, std::string_view name) {
    plan_.doubts.insert(fmt::format("the {} {} is not fully analysed, and may need more", kind, name));
  }

  // False if there is none that the policy allows.
  bool grant_some_column(const Privilege& privilege) {
    if (plan_.granted.contains(privilege) || on_whole_object_.contains(privilege)) return true;
    const std::string column = spare_column(privilege);
    if (!column.empty()) plan_.granted[privilege].insert(column);
    return !column.empty();
  }

  // A view's column, or a generated one, can show a denied one under another name.
  bool shows_denied(const TableName& table, const catalog::Relation* relation, const std::string& column) const {
    if (is_denied(table, column)) return true;
    if (relation == nullptr || !analysis_.policy.restricts_reads()) return false;
    const Reach reach = reach_of_selecting(manifest::quoted_name(dialect_, column), *relation);
    return std::ranges::any_of(reach.columns, [&](const ColumnUse& use) {
      const TableName& source = reach.tables[use.table].table;
      return use.origin.route != direct && (is_closed(source) || is_denied(source, use.column));
    });
  }

  // For count(*) and row locks any column will do, so take one that gives little away: never a denied one, and for
  // UPDATE not one that keys or scopes rest on if there is another.
  std::string spare_column(const Privilege& privilege) const {
    const TableName& table = privilege.object;
    const catalog::Relation* relation = relation_of(table);
    std::vector<std::string> columns;
    const auto read = plan_.granted.find({ObjectKind::Table, table, Action::Select});
    if (read != plan_.granted.end()) columns.assign(read->second.begin(), read->second.end());
    if (relation != nullptr) {
      for (const catalog::Column* column : relation->columns) columns.push_back(column->name);
    }
    std::ranges::stable_partition(columns, [&](const std::string& name) {
      return is_structural(table, relation, name) == (privilege.action == Action::Select);
    });
    const auto spare =
        std::ranges::find_if(columns, [&](const std::string& name) { return !shows_denied(table, relation, name); });
    if (spare != columns.end()) return *spare;
    return "";
  }

  bool is_structural(const TableName& table, const catalog::Relation* relation, const std::string& name) const {
    const auto scopes_it = [&](const ScopeEntry* scope) { return scope->column.column == fold_name(name); };
    const auto holds_it = [&](const catalog::Key& key) {
      return key.primary && std::ranges::find(key.columns, name, &catalog::Column::name) != key.columns.end();
    };
    return std::ranges::any_of(analysis_.policy.scopes_of(table), scopes_it) ||
           (relation != nullptr && std::ranges::any_of(relation->keys, holds_it));
  }

  const Analysis& analysis_;
  Dialect dialect_;
  std::string_view tool_;
  LeastPrivileges plan_;
  std::set<Privilege> on_whole_object_;
  std::map<Privilege, std::string_view> on_some_column_;  // with the first tool that needs it
  std::map<TableName, std::string_view> bystanders_;      // likewise
  std::set<const catalog::Relation*> opened_views_;
};

}  // namespace

LeastPrivileges least_privileges(const Analysis& analysis) {
  if (dialect_of(analysis) == Dialect::Sqlite) return {};
  constexpr size_t tools_per_plan = 1024;
  const auto plan = [&](std::span<const Reach> reaches) {
    Planner part(analysis);
    for (const Reach& reach : reaches) {
      part.add_tool(analysis.guardfile.grants[&reach - analysis.reaches.data()].tool, reach);
    }
    return part;
  };
  Planner whole(analysis);
  for_batches_in_order(analysis.reaches, tools_per_plan, plan, [&](Planner& part) { whole.absorb(part); });
  return std::move(whole).finish();
}

}  // namespace guard::compile

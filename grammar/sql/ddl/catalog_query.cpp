#include "grammar/sql/ddl/catalog_query.h"

#include "grammar/sql/ddl/regclass.h"
#include "src/base/text.h"

namespace guard::sql::ddl {
namespace {

struct SystemTable {
  std::string_view name;  // in information_schema, unless it starts with pg_
  Sought sought;
  std::string_view name_column;
  uint8_t kinds = Lookup::any_kind;
};

constexpr SystemTable system_tables[] = {
    {"schemata", Sought::Schema, "schema_name"},
    {"pg_namespace", Sought::Schema, "nspname"},
    {"pg_extension", Sought::Extension, "extname"},
    {"pg_type", Sought::Type, "typname"},
    {"routines", Sought::Routine, "routine_name"},
    {"pg_proc", Sought::Routine, "proname"},
    {"tables", Sought::Relation, "table_name", Lookup::tables | Lookup::views},
    {"views", Sought::Relation, "table_name", Lookup::views},
    {"sequences", Sought::Relation, "sequence_name", Lookup::sequences},
    {"pg_class", Sought::Relation, "relname"},
    {"pg_tables", Sought::Relation, "tablename", Lookup::tables},
    {"pg_views", Sought::Relation, "viewname", Lookup::views},
    {"pg_matviews", Sought::Relation, "matviewname", Lookup::materialized_views},
    {"pg_sequences", Sought::Relation, "sequencename", Lookup::sequences},
    {"columns", Sought::Column, "column_name", Lookup::tables | Lookup::views},
    {"pg_attribute", Sought::Column, "attname"},
    {"table_constraints", Sought::Constraint, "constraint_name"},
    {"referential_constraints", Sought::Constraint, "constraint_name"},
    {"key_column_usage", Sought::Constraint, "constraint_name"},
    {"pg_constraint", Sought::Constraint, "conname"},
    {"triggers", Sought::Trigger, "trigger_name"},
    {"pg_trigger", Sought::Trigger, "tgname"},
};

std::string column_named(const Expr& expression) {
  const auto* column = std::get_if<ColumnRef>(&expression.node);
  return column != nullptr ? ascii_lower(column->path.back().text) : "";
}

bool holds_relation_id(std::string_view column) {
  return is_one_of(column, {"oid", "attrelid", "conrelid", "tgrelid"});
}

bool joins_catalogs(std::string_view column) {
  return holds_relation_id(column) ||
         is_one_of(column, {"relnamespace", "connamespace", "pronamespace", "typnamespace"});
}

// Of pg_class.relkind and information_schema's table_type; none for what is not told apart here.
uint8_t kinds_called(std::string_view value) {
  if (value == "BASE TABLE") return Lookup::tables;
  if (value == "r") return Lookup::plain_tables;
  if (value == "p") return Lookup::partitioned_tables;
  if (is_one_of(value, {"v", "VIEW"})) return Lookup::views;
  return value == "m" ? Lookup::materialized_views : value == "S" ? Lookup::sequences : 0;
}

class QueryReader {
 public:
  QueryReader(const ConstantOf& constant_of, Arena& arena) : constant_of_(constant_of), arena_(arena) {}

  std::optional<CatalogQuery> read(const Select& select) {
    const auto is_system = [&](const FromItem* item) { return take_source(*item); };
    if (select.from.empty() || !std::ranges::all_of(select.from, is_system)) return std::nullopt;
    if (!select.group_by.empty() || select.having != nullptr) return std::nullopt;
    Lookup& lookup = query_.lookup;
    lookup.sought = subject_->sought;
    filters_.push_back(select.where);
    for (const Expr* filter : filters_) take_filter(filter);
    if (lookup.sought == Sought::Relation) {
      query_.narrowed |= !lookup.name.empty() && !lookup.relation.empty();
      lookup.name = lookup.relation = lookup.name.empty() ? lookup.relation : lookup.name;
    }
    // The names that were found may then be those of different rows.
    if (joined_ && query_.narrowed) return std::nullopt;
    return lookup.name.empty() ? std::nullopt : std::optional(query_);
  }

 private:
  bool take_source(const FromItem& item) {
    if (const auto* join = std::get_if<Join>(&item.node)) {
      filters_.push_back(join->on);
      query_.narrowed |= join->on == nullptr;
      return join->kind == JoinKind::Inner && take_source(*join->left) && take_source(*join->right);
    }
    const auto* table = std::get_if<TableRef>(&item.node);
    if (table == nullptr) return false;
    const auto [schema, name] = qualified(table->name);
    const auto* known = std::ranges::find(system_tables, ascii_lower(name), &SystemTable::name);
    const bool in_place = name.starts_with("pg_") ? is_one_of(schema, {"", "pg_catalog"})
                                                  : equal_ignoring_ascii_case(schema, "information_schema");
    if (known == std::end(system_tables) || !in_place) return false;
    query_.lookup.kinds &= known->kinds;
    if (subject_ == nullptr) {
      subject_ = known;
      return true;
    }
    joined_ = true;
    // The other must only say where the subject lies.
    const Sought place = std::min(subject_->sought, known->sought);
    query_.narrowed |= subject_->sought == known->sought || (place != Sought::Schema && place != Sought::Relation);
    if (known->sought > subject_->sought) subject_ = known;
    return true;
  }

  void take_filter(const Expr* filter) {
    if (filter == nullptr) return;
    const auto* operation = std::get_if<Operation>(&filter->node);
    if (operation != nullptr && operation->op == Operator::And) {
      for (const Expr* operand : operation->operands) take_filter(operand);
    } else {
      query_.narrowed |= operation == nullptr || !take_comparison(*operation);
    }
  }

  bool take_comparison(const Operation& operation) {
    if (operation.operands.empty()) return false;
    const std::string left = column_named(*operation.operands.front());
    if (is_one_of(left, {"attisdropped", "tgisinternal"})) {
      return operation.op == Operator::Not ||
             (operation.op == Operator::Equal && literal(*operation.operands.back()) == "false");
    }
    if (operation.op == Operator::Compare) {
      return left == "attnum" && qualified(operation.symbol).name == ">" && literal(*operation.operands.back()) == "0";
    }
    if (operation.op != Operator::Equal) return false;
    const std::string right = column_named(*operation.operands.back());
    return (joins_catalogs(left) && joins_catalogs(right)) || take_equality(left, *operation.operands.back()) ||
           take_equality(right, *operation.operands.front());
  }

  static std::string_view literal(const Expr& expression) {
    const auto* value = std::get_if<Literal>(&expression.node);
    return value != nullptr ? value->text : "";
  }

  bool take_equality(std::string_view column, const Expr& value) {
    Lookup& lookup = query_.lookup;
    const std::string_view constant = constant_of_(*without_casts(&value));
    const auto fill = [&](std::string_view& slot) {
      if (!slot.empty()) return false;
      slot = arena_.text(constant);
      return !slot.empty();
    };
    if (column == subject_->name_column) return fill(lookup.name);
    if (holds_relation_id(column)) return take_relation_id(*without_casts(&value));
    if (is_one_of(column, {"table_name", "relname", "event_object_table"})) return fill(lookup.relation);
    if (is_one_of(column, {"table_schema", "constraint_schema", "trigger_schema", "routine_schema", "sequence_schema",
                           "schemaname", "nspname"})) {
      const bool current = constant.find('{') != std::string_view::npos;
      if (current) lookup.unqualified = Unqualified::CurrentSchema;
      return current || fill(lookup.schema);
    }
    if (is_one_of(column, {"relkind", "table_type"}) && kinds_called(constant) != 0) {
      lookup.kinds &= kinds_called(constant);
      return true;
    }
    if (column == "table_catalog") return is_one_of(function_called(value), {"current_database", "current_catalog"});
    return is_one_of(column, {"constraint_type", "contype"}) && is_one_of(constant, {"FOREIGN KEY", "f"});
  }

  // 'name'::regclass, or to_regclass('name').
  bool take_relation_id(const Expr& value) {
    const auto* call = std::get_if<Call>(&value.node);
    const bool looked_up = function_called(value) == "to_regclass" && call->arguments.size() == 1;
    const auto [schema, name] = name_in_string(constant_of_(looked_up ? *call->arguments[0] : value), arena_);
    Lookup& lookup = query_.lookup;
    if (name.empty() || !lookup.relation.empty() || !lookup.schema.empty()) return false;
    lookup.relation = name;
    lookup.schema = schema;
    if (lookup.unqualified == Unqualified::AnySchema) lookup.unqualified = Unqualified::OnPath;
    return true;
  }

  const ConstantOf& constant_of_;
  Arena& arena_;
  const SystemTable* subject_ = nullptr;
  bool joined_ = false;
  std::vector<const Expr*> filters_;
  CatalogQuery query_;
};

}  // namespace

std::optional<CatalogQuery> read_catalog_query(const Select& select, const ConstantOf& constant_of, Arena& arena) {
  return QueryReader(constant_of, arena).read(select);
}

std::string function_called(const Expr& expression) {
  const auto* call = std::get_if<Call>(&expression.node);
  return call != nullptr ? ascii_lower(call->name.back().text) : "";
}

}  // namespace guard::sql::ddl

#include "grammar/sql/builtins/builtins.h"
#include "grammar/sql/ddl/regclass.h"
#include "src/base/input_limits.h"
#include "src/catalog/apply.h"
#include "src/catalog/words.h"

namespace guard::catalog {
namespace {

std::string_view last_part(sql::Path path) { return qualified(path).name; }

bool is_serial(const Session& session, const ddl::ColumnSpec& spec) {
  return session.is_postgres() &&
         is_one_of(last_part(spec.type.path), {"serial", "bigserial", "smallserial", "serial2", "serial4", "serial8"});
}

// nextval's argument is a string in PostgreSQL, and a name in MariaDB.
QualifiedName sequence_named_by(const sql::Expr* argument, sql::Arena& arena) {
  const auto& node = ddl::without_casts(argument)->node;
  if (const auto* literal = std::get_if<sql::Literal>(&node)) return ddl::name_in_string(literal->text, arena);
  const auto* name = std::get_if<sql::ColumnRef>(&node);
  return name != nullptr ? qualified(name->path) : QualifiedName();
}

void set_default(const Session& session, StoredColumn& column, const sql::Expr* value) {
  column.sequence = nullptr;
  column.default_sequence = nullptr;
  if (value == nullptr) return;
  for (const sql::Call* call : mentions_of(*value).calls) {
    if (!equal_ignoring_ascii_case(last_part(call->name), "nextval") || call->arguments.empty()) continue;
    const auto [schema, name] = sequence_named_by(call->arguments[0], session.store.arena());
    if (name.empty()) continue;
    column.sequence = session.store.keep({schema.empty() ? session.schema_for({}) : schema, name});
    column.default_sequence = session.store.relation_then({schema, name}, session.here());
  }
}

ValueType type_named(const Store& store, const sql::TypeName& type, const StoredType* user) {
  const auto [schema, name] = qualified(type.path);
  const auto builtin = sql::find_type(store.dialect(), name);
  if (user != nullptr && (!builtin || !schema.empty())) return {user->value.kind, user->value.array || type.array};
  if (builtin == TypeKind::Boolean && is_mysql_family(store.dialect())) return {TypeKind::Integer};
  return {builtin.value_or(TypeKind::Any), type.array};
}

void set_type(const Session& session, StoredColumn& column, const ddl::ColumnSpec& spec) {
  column.user_type = session.store.type_then(qualified(spec.type.path), session.here());
  column.type =
      is_serial(session, spec) ? ValueType{TypeKind::Integer} : type_named(session.store, spec.type, column.user_type);
  column.declared_type =
      session.store.arena().text(spec.declared_type.empty() ? last_part(spec.type.path) : spec.declared_type);
}

void note_type(const StoredColumn& column, StoredRelation& table) {
  if (column.user_type == nullptr) return;
  auto& tables = column.user_type->tables;
  if (tables.empty() || tables.back() != &table) tables.push_back(&table);
}

void set_generated(Store& store, StoredColumn& column, const ddl::ColumnSpec& spec) {
  column.generated = spec.generated_unreadable ? store.make_generation({{.opaque = true}}) : nullptr;
  if (spec.generated == nullptr) return;
  Generation generation;
  for (const sql::Path name : mentions_of(*spec.generated).columns) generation.sources.emplace_back(last_part(name));
  column.generated = store.make_generation(std::move(generation));
}

void give_sequence(const Session& session, StoredRelation& table, StoredColumn& column) {
  std::string name = postgres_name(table.name, column.name, "seq");
  for (int n = 1; session.store.relation_in(table.schema, name) != nullptr; ++n) {
    name = postgres_name(table.name, column.name, "seq" + std::to_string(n));
  }
  StoredRelation& sequence = session.store.add_relation(RelationKind::Sequence, table.schema, name, session.where);
  table.owned_sequences.push_back(&sequence);
  column.default_sequence = &sequence;
  column.auto_increment = column.not_null = true;
}

void place(const Store& store, StoredRelation& table, const Column* column, const ddl::ColumnSpec& spec) {
  const Column* after = spec.after ? store.column(table, spec.after.text) : nullptr;
  if (!spec.first && (after == nullptr || after == column)) return;
  std::erase(table.columns, column);
  table.columns.insert(spec.first ? table.columns.begin() : std::ranges::find(table.columns, after) + 1, column);
}

void add(const Session& session, StoredRelation& table, const ddl::AddColumn& part) {
  const ddl::ColumnSpec& spec = part.column;
  if (StoredColumn* present = session.store.column(table, spec.name.text)) {
    present->maybe_absent &= !session.surely_alters(table.name, spec.name.text);
    if (part.if_not_exists || session.condition != nullptr) return;
    // The options of a column that a parent or a type supplies.
    present->local = !table.is_partition;
    present->not_null |= spec.not_null && table.created == session.store.now();
    if (spec.default_value != nullptr) set_default(session, *present, spec.default_value);
    if (spec.generated != nullptr || spec.generated_unreadable) set_generated(session.store, *present, spec);
    return;
  }
  StoredColumn* column = add_column(session, table, column_from(session, spec, table));
  if (column == nullptr) return;
  column->maybe_absent = table.created != session.store.now() && !session.surely_alters(table.name, column->name);
  if (is_serial(session, spec)) give_sequence(session, table, *column);
  place(session.store, table, column, spec);
  if (table.children.empty()) return;
  StoredColumn inherited = *column;
  inherited.local = false;
  for (StoredRelation* member : family_of(session.store, table)) add_column(session, *member, inherited);
}

void alter(const Session& session, StoredColumn& column, const ddl::AlterColumn& part) {
  switch (part.property) {
    case ddl::ColumnProperty::Type:
      return set_type(session, column, part.column);
    case ddl::ColumnProperty::NotNull:
      column.not_null = part.column.not_null && session.surely_runs(column.name);
      return;
    case ddl::ColumnProperty::Default:
      return set_default(session, column, part.column.default_value);
    case ddl::ColumnProperty::AutoIncrement:
      column.auto_increment = part.column.auto_increment;
      return;
    case ddl::ColumnProperty::Generated:
      if (part.column.generated != nullptr || session.surely_runs(column.name))
        set_generated(session.store, column, part.column);
      return;
    case ddl::ColumnProperty::Hidden:
      column.hidden = part.column.hidden && session.surely_runs(column.name);
      return;
  }
}

bool is_generated_from(const Store& store, const StoredColumn& column, std::string_view name) {
  return column.generated != nullptr && std::ranges::any_of(column.generation()->sources, [&](const auto& source) {
           return store.same_name(source, name);
         });
}

void drop(const Session& session, StoredRelation& table, const ddl::DropColumn& part, bool only) {
  const Store& store = session.store;
  if (store.column(table, part.name.text) == nullptr) return;
  if (!session.surely_alters(table.name, part.name.text)) return mark_columns_uncertain(session, table);
  for (StoredRelation* member : family_of(session.store, table)) {
    StoredColumn* column = store.column(*member, part.name.text);
    if (column == nullptr) continue;
    const bool still_inherited = std::ranges::any_of(
        member->parents, [&](const Relation* parent) { return store.column(*parent, part.name.text) != nullptr; });
    if (member == &table || (!only && !column->local && !still_inherited)) {
      drop_column(session, *member, *column, part.cascade);
    } else if (!still_inherited) {
      column->local = true;
    }
  }
}

using NewNames = std::vector<std::pair<std::string_view, std::string_view>>;

// All at once, since one statement may swap two names.
void rename(const Session& session, StoredRelation& table, const NewNames& names) {
  const auto renamed = [&](std::string& name) {
    const auto found =
        std::ranges::find_if(names, [&](auto pair) { return session.store.same_name(pair.first, name); });
    if (found != names.end()) name = found->second;
  };
  for (StoredRelation* member : family_of(session.store, table)) {
    session.store.keep_layout(*member);
    for (const Column* column : member->columns) {
      renamed(stored(column).name);
      if (column->generated == nullptr) continue;
      Generation generation = *stored(column).generation();
      std::ranges::for_each(generation.sources, renamed);
      if (generation.sources == stored(column).generation()->sources) continue;
      stored(column).generated = session.store.make_generation(std::move(generation));
    }
  }
}

// Those that the engine would accept.
NewNames new_names(const Session& session, StoredRelation& table, sql::List<ddl::TablePart> parts) {
  const Store& store = session.store;
  NewNames asked;
  for (const ddl::TablePart& part : parts) {
    if (const auto* it = std::get_if<ddl::RenameColumn>(&part)) asked.emplace_back(it->from.text, it->to.text);
    if (const auto* it = std::get_if<ddl::RedefineColumn>(&part))
      asked.emplace_back(it->from.text, it->column.name.text);
  }
  NewNames names;
  for (const auto& [from, to] : asked) {
    const auto frees_it = [&, wanted = to](auto other) { return store.same_name(other.first, wanted); };
    if (from == to || store.column(table, from) == nullptr) continue;
    if (store.column(table, to) != nullptr && std::ranges::none_of(asked, frees_it)) continue;
    if (!session.surely_alters(table.name, from, to)) mark_maybe_renamed(session, table);
    names.emplace_back(from, to);
  }
  return names;
}

void redefine(const Session& session, StoredRelation& table, const ddl::ColumnSpec& spec) {
  StoredColumn* column = session.store.column(table, spec.name.text);
  if (column == nullptr) return;
  session.store.keep_layout(table);
  const Moment added = column->added;
  *column = column_from(session, spec, table);
  column->added = added;
  for (const Key& key : table.own_keys) {
    column->not_null |= key.primary && std::ranges::find(key.columns, column) != key.columns.end();
  }
  place(session.store, table, column, spec);
}

}  // namespace

ValueType type_of(const Store& store, const sql::TypeName& type, const Viewpoint& viewpoint) {
  return type_named(store, type, store.type_then(qualified(type.path), viewpoint));
}

StoredColumn column_from(const Session& session, const ddl::ColumnSpec& spec, const StoredRelation& table) {
  StoredColumn column;
  column.name = spec.name.text;
  column.location = spec.name.span.empty() ? session.where : session.locate(spec.name.span);
  column.not_null = spec.not_null || (spec.auto_increment && session.dialect() != Dialect::Sqlite);
  column.hidden = spec.hidden;
  column.auto_increment = spec.auto_increment;
  column.type_enforced = session.dialect() != Dialect::Sqlite || table.strict;
  set_type(session, column, spec);
  if (table.strict && last_part(spec.type.path) == "any") column.type = {};
  set_default(session, column, spec.default_value);
  set_generated(session.store, column, spec);
  return column;
}

StoredColumn* add_column(const Session& session, StoredRelation& table, StoredColumn column) {
  if (StoredColumn* present = session.store.column(table, column.name)) return present;
  if (table.columns.size() >= limits::result_columns) {
    mark(table.uncertain_columns, session.where);
    mark(table.uncertain_reads, session.where);
    return nullptr;
  }
  StoredColumn& added = session.store.make_column(std::move(column));
  added.added = table.created == session.store.now() ? 0 : session.store.now();
  note_type(added, table);
  table.columns.push_back(&added);
  return &added;
}

void drop_column(const Session& session, StoredRelation& table, const StoredColumn& column, bool cascade) {
  if (cascade && session.is_postgres()) {
    std::erase_if(table.dependent_views, [](const StoredRelation* view) { return !view->alive(); });
    for (StoredRelation* view : table.dependent_views) {
      if (view->alive() && view_uses(session.store, *view, table, &column)) drop_relation(session, *view, true);
    }
    std::erase_if(table.own_triggers, [&](const StoredTrigger& trigger) {
      const auto then = session.store.columns_at(table, trigger.viewpoint.moment, false);
      return std::ranges::any_of(trigger.written->update_columns,
                                 [&](sql::Name name) { return session.store.column(then, name.text) == &column; });
    });
  }
  session.store.keep_layout(table);
  std::erase(table.columns, &column);
  if (session.is_postgres()) {
    std::erase_if(table.columns,
                  [&](const Column* other) { return is_generated_from(session.store, stored(other), column.name); });
  }
  // MySQL shrinks a key; the others drop it.
  std::erase_if(table.own_keys, [&](Key& key) {
    return std::erase(key.columns, &column) > 0 && (key.columns.empty() || !is_mysql_family(session.dialect()));
  });
  std::erase_if(table.foreign_keys, [&](ForeignKey& key) { return std::erase(key.child_columns, &column) > 0; });
  const auto sequence = std::ranges::find(table.owned_sequences, column.default_sequence);
  if (sequence != table.owned_sequences.end()) drop_relation(session, **sequence, false);
}

void change_columns(const Session& session, StoredRelation& table, sql::List<ddl::TablePart> parts, bool only) {
  for (const ddl::TablePart& part : parts) {
    if (const auto* dropped = std::get_if<ddl::DropColumn>(&part)) drop(session, table, *dropped, only);
  }
  if (const NewNames names = new_names(session, table, parts); !names.empty()) rename(session, table, names);
  for (const ddl::TablePart& part : parts) {
    if (const auto* added = std::get_if<ddl::AddColumn>(&part)) add(session, table, *added);
    if (const auto* redefined = std::get_if<ddl::RedefineColumn>(&part)) redefine(session, table, redefined->column);
  }
  for (const ddl::TablePart& part : parts) {
    const auto* altered = std::get_if<ddl::AlterColumn>(&part);
    if (altered == nullptr) continue;
    for (StoredRelation* member : only ? std::vector{&table} : family_of(session.store, table)) {
      if (StoredColumn* column = session.store.column(*member, altered->column.name.text)) {
        alter(session, *column, *altered);
        note_type(*column, *member);
      }
    }
  }
}

}  // namespace guard::catalog

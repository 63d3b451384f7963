#include <charconv>

#include "src/base/scalar_text.h"
#include "src/catalog/apply.h"

namespace guard::catalog {
namespace {

std::vector<const Column*> columns_named(const Store& store, const Relation& table, sql::List<sql::Name> names) {
  std::vector<const Column*> columns;
  for (const sql::Name& name : names) {
    if (const Column* column = name ? store.column(table, name.text) : nullptr) columns.push_back(column);
  }
  return columns;
}

std::string joined(sql::List<sql::Name> names) {
  std::string text;
  for (const sql::Name& name : names) text.append(text.empty() ? "" : "_").append(name ? name.text : "expr");
  return text;
}

auto is_named(const Store& store, std::string_view name) {
  return [&store, name](const auto& key) { return store.same_name(key.name, name) && !name.empty(); };
}

std::string free_postgres_name(Store& store, const StoredRelation& table, const std::string& columns,
                               const std::string& label) {
  std::string name = postgres_name(table.name, columns, label);
  const auto taken = [&] {
    // An index keeps its name when its table is renamed, and shares a namespace with those of other tables.
    const auto has_it = [&](const StoredRelation& other) {
      return other.schema == table.schema && has_constraint(store, other, name);
    };
    store.spend(64);
    return has_it(table) || store.key_owners.find(name, table.schema, has_it) != nullptr;
  };
  for (int n = 1; taken(); ++n) name = postgres_name(table.name, columns, label + std::to_string(n));
  return name;
}

std::string name_for(const Session& session, const StoredRelation& table, const ddl::AddKey& key) {
  const bool mysql = is_mysql_family(session.dialect());
  if (mysql && key.primary) return "PRIMARY";
  if (key.name || session.dialect() == Dialect::Sqlite) return std::string(key.name.text);
  if (!mysql) {
    if (key.primary) return free_postgres_name(session.store, table, "", "pkey");
    return free_postgres_name(session.store, table, joined(key.columns), key.is_index ? "idx" : "key");
  }
  const std::string first(key.columns.empty() || !key.columns[0] ? "functional_index" : key.columns[0].text);
  std::string name = first;
  for (int n = 2; has_constraint(session.store, table, name); ++n) name = first + "_" + std::to_string(n);
  return name;
}

std::string name_for(const Session& session, const StoredRelation& table, const ddl::AddForeignKey& key) {
  if (key.name || session.dialect() == Dialect::Sqlite) return std::string(key.name.text);
  if (session.is_postgres()) return free_postgres_name(session.store, table, joined(key.columns), "fkey");
  const std::string prefix = table.name + "_ibfk_";
  session.store.spend(4 * table.foreign_keys.size());
  uint64_t highest = 0;
  for (const ForeignKey& other : table.foreign_keys) {
    uint64_t number = 0;
    if (!other.name.starts_with(prefix)) continue;
    std::from_chars(other.name.data() + prefix.size(), other.name.data() + other.name.size(), number);
    highest = std::max(highest, number);
  }
  return prefix + std::to_string(highest + 1);
}

void make_primary(const Session& session, StoredRelation& table, const Key& key) {
  const bool sqlite = session.dialect() == Dialect::Sqlite;
  const bool is_rowid =
      table.has_rowid && key.columns.size() == 1 && equal_ignoring_ascii_case(key.columns[0]->declared_type, "integer");
  // Elsewhere SQLite lets a primary key be NULL.
  if (sqlite && table.has_rowid && !table.strict && !is_rowid) return;
  for (const Column* column : key.columns) stored(column).not_null = true;
  if (is_rowid) stored(key.columns[0]).type_enforced = stored(key.columns[0]).auto_increment = true;
}

const ddl::AddForeignKey* copy_of(ddl::AddForeignKey key, sql::Arena& arena) {
  key.name.text = arena.text(key.name.text);
  for (sql::List<sql::Name>* list : {&key.columns, &key.parent, &key.parent_columns, &key.cleared_on_delete}) {
    const std::span<sql::Name> names = arena.array<sql::Name>(list->size());
    std::ranges::transform(*list, names.begin(), [&](sql::Name name) { return sql::Name{arena.text(name.text)}; });
    *list = names;
  }
  return arena.make(key);
}

// Without splitting a UTF-8 sequence.
std::string_view cut(std::string_view text, size_t length) {
  while (length > 0 && length < text.size() && !starts_code_point(text[length])) --length;
  return text.substr(0, length);
}

}  // namespace

std::string postgres_name(std::string_view table, std::string_view columns, std::string_view label) {
  constexpr size_t longest = 63;
  const size_t room = longest - label.size() - (columns.empty() ? 1 : 2);
  size_t table_length = table.size();
  size_t columns_length = columns.size();
  while (table_length + columns_length > room) --(table_length > columns_length ? table_length : columns_length);
  std::string name(cut(table, table_length));
  if (!columns.empty()) name.append("_").append(cut(columns, columns_length));
  return name.append("_").append(label);
}

void add_key(const Session& session, StoredRelation& table, const ddl::AddKey& key) {
  auto& keys = table.own_keys;
  auto added = std::ranges::find_if(keys, is_named(session.store, key.using_index.text));
  if (added != keys.end()) {
    if (key.name) added->name = key.name.text;
  } else {
    Key made;
    made.name = name_for(session, table, key);
    if (std::ranges::any_of(keys, is_named(session.store, made.name))) return;
    made.columns = columns_named(session.store, table, key.columns);
    made.replaces = key.replaces;
    made.partial = key.partial || key.columns.empty() || made.columns.size() != key.columns.size();
    added = keys.insert(keys.end(), std::move(made));
  }
  added->primary = key.primary;
  session.store.key_owners.note(added->name, table);
  if (key.primary) make_primary(session, table, *added);
}

void add_foreign_key(const Session& session, StoredRelation& table, const ddl::AddForeignKey& key) {
  StoredForeignKey made;
  made.name = name_for(session, table, key);
  made.location = session.where;
  made.child = &table;
  made.child_columns = columns_named(session.store, table, key.columns);
  made.on_delete = key.on_delete;
  made.on_update = key.on_update;
  made.cleared_on_delete = columns_named(session.store, table, key.cleared_on_delete);
  made.written = copy_of(key, session.store.arena());
  made.viewpoint = session.remember_here();
  if (session.is_postgres() && (key.on_delete != KeyAction::None || key.on_update != KeyAction::None)) {
    StoredRelation* parent = session.find(key.parent);
    (parent != nullptr ? parent->cascades_to : session.store.cascades_from_unknown).push_back(&table);
  }
  session.store.spend(sizeof made);
  session.store.foreign_key_owners.note(made.name, table);
  // A second of one name stays too: either may be the one in force.
  table.foreign_keys.push_back(std::move(made));
}

void drop_constraint(const Session& session, StoredRelation& table, const ddl::DropConstraint& drop) {
  const auto named = is_named(session.store, drop.name.text);
  if (drop.kind != ddl::ConstraintKind::ForeignKey) std::erase_if(table.own_keys, named);
  if (drop.kind != ddl::ConstraintKind::Key && session.surely_alters(table.name, drop.name.text)) {
    std::erase_if(table.foreign_keys, named);
  }
}

void rename_constraint(const Session& session, StoredRelation& table, const ddl::RenameConstraint& rename) {
  const auto named = is_named(session.store, rename.from.text);
  for (Key& key : table.own_keys) {
    if (named(key)) key.name = rename.to.text;
  }
  for (ForeignKey& key : table.foreign_keys) {
    if (session.is_postgres() && named(key)) key.name = rename.to.text;
  }
  session.store.key_owners.note(rename.to.text, table);
}

void copy_keys(const Session& session, const StoredRelation& from, StoredRelation& to) {
  for (const Key& key : from.own_keys) {
    std::vector<sql::Name> columns;
    columns.reserve(key.columns.size());
    for (const Column* column : key.columns) columns.push_back({column->name});
    const sql::Name name{session.is_postgres() ? std::string_view() : key.name};
    add_key(session, to, {.name = name, .columns = columns, .primary = key.primary, .partial = key.partial});
  }
}

bool has_constraint(const Store& store, const StoredRelation& table, std::string_view name) {
  return std::ranges::any_of(table.own_keys, is_named(store, name)) ||
         std::ranges::any_of(table.foreign_keys, is_named(store, name));
}

StoredRelation* owner_of_index(const Session& session, const ddl::Object& index) {
  if (!index.table.empty()) return session.find(index.table);
  if (is_mysql_family(session.dialect())) return nullptr;
  Store& store = session.store;
  const QualifiedName name = qualified(index.name);
  const auto owner_in = [&](std::optional<std::string_view> schema) {
    return store.key_owners.find(name.name, schema, [&](const StoredRelation& table) {
      const bool in_reach = name.schema.empty() ? session.find(std::array{sql::Name{table.name}}) == &table
                                                : store.same_name(name.schema, table.schema);
      return in_reach && has_constraint(store, table, name.name);
    });
  };
  if (!name.schema.empty()) return owner_in(name.schema);
  StoredRelation* owner = owner_in(store.temporary_schema());
  for (const std::string& schema : session.search_path) {
    if (owner == nullptr) owner = owner_in(schema);
  }
  if (owner != nullptr || !session.path_is_default) return owner;
  owner = owner_in(store.default_schema());
  return owner != nullptr ? owner : owner_in(std::nullopt);
}

}  // namespace guard::catalog

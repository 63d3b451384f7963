#pragma once

// What each change does to the store. One that the engine would refuse does nothing, unless doing it hides less.

#include "src/catalog/session.h"

namespace guard::catalog {

// ---- tables.cpp
void apply(const Session& session, const ddl::CreateTable& create);
void apply(const Session& session, const ddl::AlterTable& alter);
void apply(const Session& session, const ddl::CreateSequence& create);
// The relation, and every one that inherits from it, parents first.
std::vector<StoredRelation*> family_of(const Store& store, StoredRelation& relation);
void add_parent(const Session& session, StoredRelation& table, StoredRelation& parent, bool partition);
void detach(const Store& store, StoredRelation& child, StoredRelation& parent);

// ---- columns.cpp
StoredColumn column_from(const Session& session, const ddl::ColumnSpec& spec, const StoredRelation& table);
ValueType type_of(const Store& store, const sql::TypeName& type, const Viewpoint& viewpoint);
// Gives the column of that name, which may have been there already; null past limits::result_columns.
StoredColumn* add_column(const Session& session, StoredRelation& table, StoredColumn column);
// Carries out the parts that are about columns, together, as one ALTER TABLE does.
void change_columns(const Session& session, StoredRelation& table, sql::List<ddl::TablePart> parts, bool only);
void drop_column(const Session& session, StoredRelation& table, const StoredColumn& column, bool cascade);

// ---- keys.cpp
void add_key(const Session& session, StoredRelation& table, const ddl::AddKey& key);
void add_foreign_key(const Session& session, StoredRelation& table, const ddl::AddForeignKey& key);
void drop_constraint(const Session& session, StoredRelation& table, const ddl::DropConstraint& drop);
void rename_constraint(const Session& session, StoredRelation& table, const ddl::RenameConstraint& rename);
void copy_keys(const Session& session, const StoredRelation& from, StoredRelation& to);
bool has_constraint(const Store& store, const StoredRelation& table, std::string_view name);
StoredRelation* owner_of_index(const Session& session, const ddl::Object& index);
// The name that PostgreSQL makes up: table_columns_label, cut to fit.
std::string postgres_name(std::string_view table, std::string_view columns, std::string_view label);

// ---- virtual_tables.cpp
void define_virtual_table(const Session& session, StoredRelation& table, const ddl::CreateTable& create);
void link_virtual_table(Store& store, StoredRelation& table);

// ---- views.cpp
void apply(const Session& session, const ddl::CreateView& create);
// Describes the views among these again, and those beneath them, since what they read may have changed.
void settle_views(const Session& session, const std::vector<StoredRelation*>& relations);
bool view_uses(const Store& store, const StoredRelation& view, const StoredRelation& table, const Column* column);

// ---- routines.cpp
void apply(const Session& session, const ddl::CreateFunction& create);
void apply(const Session& session, const ddl::AlterFunction& alter);
void apply(const Session& session, const ddl::CreateTrigger& create);
void add_trigger(const Session& session, StoredRelation& table, const ddl::CreateTrigger& create);
std::vector<StoredFunction*> find_routines(const Session& session, QualifiedName name,
                                           std::optional<sql::List<sql::TypeName>> argument_types);
// Sets its result and argument types from what the store now knows.
void type_function(const Store& store, StoredFunction& function);
Body body_of(const ddl::Code& code, Viewpoint viewpoint);
void append(const Store& store, Body& body, const Body& more);

// ---- objects.cpp
void apply(const Session& session, const ddl::CreateType& create);
void apply(const Session& session, const ddl::Drop& drop);
void apply(const Session& session, const ddl::Rename& rename);
void drop_relation(const Session& session, StoredRelation& relation, bool cascade);

// ---- extensions.cpp
void apply(const Session& session, const ddl::CreateExtension& create);
// Last of all, since a script may spell them out itself.
void add_extension_tables(const Session& session);

// ---- uncertainty.cpp
void apply(const Session& session, const ddl::Unreadable& unreadable);
// A migration in another language. session.script is its text.
void apply_foreign_migration(const Session& session);
void apply_missing_script(const Session& session, std::string_view path, std::string_view reason);
void mark_everything(const Session& session);
// For a rename that may or may not have happened.
void mark_maybe_renamed(const Session& session, StoredRelation& relation);
void mark_columns_uncertain(const Session& session, StoredRelation& relation);

// ---- link.cpp
// Joins up what refers to what, once every script has run.
void link(const Session& session);

}  // namespace guard::catalog

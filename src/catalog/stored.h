#pragma once

// The catalog's objects, with what only the replay needs to know of them. link.cpp fills in the rest of their bases.

#include <optional>
#include <string>
#include <vector>

#include "grammar/sql/ddl/change.h"
#include "src/catalog/catalog.h"
#include "src/catalog/mentions.h"

namespace guard::catalog {

namespace ddl = sql::ddl;

struct StoredRelation;
struct StoredType;

// Only which columns an expression reads is kept, since those follow renames in every engine. Columns share one, so a
// change to it makes another.
struct Generation : Body {
  std::vector<std::string> sources;
};

struct StoredColumn : Column {
  bool local = true;          // not there by inheritance alone
  bool maybe_absent = false;  // added by a statement that may not have run
  Moment added = 0;           // where that was after its relation was created
  StoredType* user_type = nullptr;
  const StoredRelation* default_sequence = nullptr;

  const Generation* generation() const { return static_cast<const Generation*>(generated); }
};

// Its parent may be created, renamed or rebuilt later, so it is looked up last.
struct StoredForeignKey : ForeignKey {
  const ddl::AddForeignKey* written = nullptr;
  Viewpoint viewpoint;
};

struct StoredTrigger {
  std::string name;
  Location location;
  const ddl::CreateTrigger* written = nullptr;
  Viewpoint viewpoint;
  bool maybe_absent = false;
};

// A relation's columns as they stood before the change at `until`. To add one is no such change.
struct Layout {
  Moment until = 0;
  std::vector<NamedColumn> columns;
};

// A relation took the name of a dropped one, and with it the SQL that is bound by name.
struct Takeover {
  Moment moment = 0;
  const StoredRelation* predecessor = nullptr;
};

struct StoredRelation : Relation {
  size_t number = 0;  // in the order of creation
  Moment created = 0;
  Moment dropped = latest;
  std::vector<Takeover> takeovers;
  std::vector<Layout> layouts;

  std::vector<Key> own_keys;
  std::vector<StoredForeignKey> foreign_keys;
  std::vector<StoredTrigger> own_triggers;
  std::vector<StoredRelation*> owned_sequences;
  std::vector<StoredRelation*> dependent_views;  // those that named it at some time
  std::vector<StoredRelation*> cascades_to;      // those whose foreign keys acted on its changes at some time
  bool partitioned = false;
  bool strict = false;
  std::string content_name;

  const ddl::CreateView* view = nullptr;
  Mentions mentions;  // of a view's query

  // What a statement that could not be read, or may not have run, leaves open.
  bool maybe_absent = false;
  Location maybe_renamed;  // it, or one of its columns
  Moment maybe_renamed_at = 0;

  bool alive() const { return dropped == latest; }
};

struct StoredFunction : Function {
  const ddl::CreateFunction* written = nullptr;  // null where it could not be read
  Viewpoint defined;
  std::optional<std::string> signature;          // what tells it from others of its name
  std::vector<StoredRelation*> dependent_views;  // those that called it at some time
  std::vector<std::string> other_schemas;        // as a relation's
  bool procedure = false;
  bool dropped = false;
  bool dropped_dependents = false;
  Location script;  // what the spans of its effects count from
};

struct StoredType {
  std::string schema;
  std::string name;
  ValueType value;
  StoredRelation* fields = nullptr;     // of a composite type
  std::vector<StoredRelation*> tables;  // those that had a column of it at some time
};

// Everything that a Store hands out is one of its own, and the replay may change it.
inline StoredColumn& stored(const Column* column) { return *static_cast<StoredColumn*>(const_cast<Column*>(column)); }
inline StoredRelation& stored(const Relation* relation) {
  return *static_cast<StoredRelation*>(const_cast<Relation*>(relation));
}

}  // namespace guard::catalog

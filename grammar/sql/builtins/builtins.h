#pragma once

// What each engine brings with it. Names are looked up in lower case.

#include <optional>
#include <span>
#include <string_view>

#include "src/base/dialect.h"
#include "src/base/value_type.h"

namespace guard::sql {

enum class FunctionKind : uint8_t { Scalar, Aggregate, Window, SetReturning };

enum class Returns : uint8_t {
  Fixed,            // `type`, whatever the arguments; Any where overloads differ
  FirstArgument,    // lower, abs, min
  CommonArgument,   // coalesce, greatest
  ArrayOfArgument,  // array_agg
  ElementOfArgument,
  TextUnlessBytes,  // MySQL's concat: Text where no argument is Bytes or Any, else Any
  Sum,
  Average,
};

enum class Nulls : uint8_t {
  Possible,
  Never,            // count, now
  IfAnyArgument,    // never from arguments that are not NULL
  IfEveryArgument,  // coalesce
};

struct Builtin {
  std::string_view name;
  // Reads nothing but its arguments, the clock and randomness, and changes nothing. The others are dangerous: only an
  // `allow-function` of their exact name lets them through.
  bool harmless = false;
  FunctionKind kind = FunctionKind::Scalar;
  Returns returns = Returns::Fixed;
  ValueType type;
  Nulls nulls = Nulls::Possible;
  // The named columns that it gives in FROM, joined by spaces. With none it gives one, named after its alias.
  // SQLite's hidden ones, which `*` skips, follow a "|".
  std::string_view columns;
  // PostgreSQL may read `t.name` as this function called on the whole row of t.
  bool takes_row = false;
};

const Builtin* find_function(Dialect dialect, std::string_view name);

// For the type names of casts and of column definitions. Nothing for one that the engine does not bring.
std::optional<TypeKind> find_type(Dialect dialect, std::string_view name);

// regclass and its kin, whose casts read the system catalogs.
bool is_catalog_type(Dialect dialect, std::string_view name);

// Whether PostgreSQL itself defines an operator with this symbol.
bool is_postgres_operator(std::string_view symbol);

struct ExtensionMember {
  std::string_view name;       // of a harmless function, or an operator's symbol
  std::string_view extension;  // such as "pg_trgm"
};

// One for each PostgreSQL extension that brings this name. Some overload a built-in, as citext does `=` and `max`.
std::span<const ExtensionMember> find_extension_members(std::string_view name);

// `schema` is empty for an unqualified name.
bool is_system_relation(Dialect dialect, std::string_view schema, std::string_view name);

}  // namespace guard::sql

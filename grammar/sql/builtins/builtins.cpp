#include "grammar/sql/builtins/builtins.h"

#include <algorithm>
#include <array>

#include "src/base/text.h"

namespace guard::sql {
namespace {

struct NamedType {
  std::string_view name;
  TypeKind kind;
};

using enum FunctionKind;
using enum Nulls;
using enum Returns;
using enum TypeKind;

// Every table is sorted by name.
#include "grammar/sql/builtins/derived/mariadb.inc"
#include "grammar/sql/builtins/derived/mysql.inc"
#include "grammar/sql/builtins/derived/postgres.inc"
#include "grammar/sql/builtins/derived/sqlite.inc"

struct Tables {
  std::span<const Builtin> described;
  std::span<const Builtin> dangerous;
  std::span<const NamedType> types;
};

// In the order of Dialect.
constexpr std::array<Tables, 4> tables = {{
    {postgres_described, postgres_dangerous, postgres_types},
    {sqlite_described, sqlite_dangerous, {}},
    {mysql_described, mysql_dangerous, mysql_types},
    {mariadb_described, mariadb_dangerous, mariadb_types},
}};

const Tables& tables_of(Dialect dialect) { return tables.at(static_cast<size_t>(dialect)); }

// The usual order. Most steps of a search are settled by the first letter, with no call to memcmp.
bool sorts_before(std::string_view a, std::string_view b) {
  return !a.empty() && !b.empty() && a[0] != b[0] ? std::char_traits<char>::lt(a[0], b[0]) : a < b;
}

template <class Entry>
const Entry* find_named(std::span<const Entry> entries, std::string_view name) {
  const auto found = std::ranges::lower_bound(entries, name, sorts_before, &Entry::name);
  return found != entries.end() && found->name == name ? &*found : nullptr;
}

// Without a schema every `t.column` may be a call in PostgreSQL, so most searches are in vain. This ends those at once.
class NameFilter {
 public:
  constexpr void add(std::string_view name) {
    const uint16_t bit = slot(name);
    bits_.at(bit / 8) |= 1U << (bit % 8);
  }
  bool may_hold(std::string_view name) const {
    const uint16_t bit = slot(name);
    return (bits_.at(bit / 8) & (1U << (bit % 8))) != 0;
  }

 private:
  static constexpr uint16_t slot(std::string_view name) {
    uint32_t hash = 0;
    for (const char c : name) hash = hash * 31 + static_cast<unsigned char>(c);
    return static_cast<uint16_t>(hash);
  }

  std::array<uint8_t, (1U << 16) / 8> bits_{};
};

constexpr NameFilter postgres_functions = [] {
  NameFilter filter;
  for (const Builtin& function : postgres_described) filter.add(function.name);
  for (const Builtin& function : postgres_dangerous) filter.add(function.name);
  return filter;
}();

// SQLite takes any words for a type, and looks for these parts in this order.
TypeKind sqlite_affinity(std::string_view name) {
  static constexpr NamedType parts[] = {{"int", Integer}, {"char", Text},  {"clob", Text},  {"text", Text},
                                        {"blob", Bytes},  {"real", Float}, {"floa", Float}, {"doub", Float}};
  for (const NamedType& part : parts) {
    if (name.find(part.name) != std::string_view::npos) return part.kind;
  }
  return Any;
}

}  // namespace

const Builtin* find_function(Dialect dialect, std::string_view name) {
  if (dialect == Dialect::Postgres && !postgres_functions.may_hold(name)) return nullptr;
  const Builtin* described = find_named(tables_of(dialect).described, name);
  return described ? described : find_named(tables_of(dialect).dangerous, name);
}

std::optional<TypeKind> find_type(Dialect dialect, std::string_view name) {
  if (dialect == Dialect::Sqlite) return sqlite_affinity(name);
  const NamedType* type = find_named(tables_of(dialect).types, name);
  return type ? std::optional(type->kind) : std::nullopt;
}

bool is_catalog_type(Dialect dialect, std::string_view name) {
  if (dialect != Dialect::Postgres) return false;
  // `_regclass` is the array of them.
  const std::string_view element = name.starts_with('_') ? name.substr(1) : name;
  // A text search configuration is named in every ordinary call of to_tsvector, with or without the cast.
  if (element == "regconfig" || element == "regdictionary") return false;
  return element == "aclitem" || (element.starts_with("reg") && find_type(dialect, element));
}

bool is_postgres_operator(std::string_view symbol) {
  // The commonest need no search. The grammar reads `!=` as `<>`, so the catalog has no entry for it.
  return is_one_of(symbol, {"=", "<", ">", "!="}) ||
         std::ranges::binary_search(postgres_operators, symbol, sorts_before);
}

std::span<const ExtensionMember> find_extension_members(std::string_view name) {
  return std::ranges::equal_range(postgres_extension_members, name, sorts_before, &ExtensionMember::name);
}

bool is_system_relation(Dialect dialect, std::string_view schema, std::string_view name) {
  if (dialect == Dialect::Sqlite) {
    return name.starts_with("sqlite_") || name.starts_with("pragma_") ||
           std::ranges::binary_search(sqlite_catalogs, name);
  }
  if (schema == "information_schema") return true;
  if (is_mysql_family(dialect)) return schema == "mysql" || schema == "performance_schema" || schema == "sys";
  // The prefix is reserved for schemas, but not for tables: applications have their pg_search_documents.
  if (schema.starts_with("pg_")) return true;
  if (!name.starts_with("pg_")) return false;
  return std::ranges::binary_search(postgres_extension_catalogs, name) ||
         (schema.empty() && (name.starts_with("pg_stat_") || std::ranges::binary_search(postgres_catalogs, name)));
}

}  // namespace guard::sql

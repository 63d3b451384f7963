#pragma once

#include <functional>
#include <optional>

#include "grammar/sql/ddl/condition.h"
#include "grammar/sql/tree/tree.h"

namespace guard::sql::ddl {

// Stands for the name of the schema that the script runs in, as a migration tool's template does.
inline constexpr std::string_view current_schema = "{current schema}";

// The string that an expression surely is, or an empty one.
using ConstantOf = std::function<std::string_view(const Expr&)>;

struct CatalogQuery {
  Lookup lookup;
  bool narrowed = false;  // it asks for more than that the object is there, such as for its type
};

// Nothing unless the query's FROM and WHERE look for one object by name in the system catalogs.
std::optional<CatalogQuery> read_catalog_query(const Select& select, const ConstantOf& constant_of, Arena& arena);

// In lower case; empty for any other expression.
std::string function_called(const Expr& expression);

}  // namespace guard::sql::ddl

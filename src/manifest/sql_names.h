#pragma once

#include <string>
#include <string_view>

#include "src/base/dialect.h"

namespace guard::manifest {

// `name` as an identifier that means just that name, whatever it holds.
inline std::string quoted_name(Dialect dialect, std::string_view name) {
  const char quote = is_mysql_family(dialect) ? '`' : '"';
  std::string quoted(1, quote);
  for (const char c : name) quoted.append(c == quote ? 2 : 1, c);
  return quoted + quote;
}

inline std::string quoted_name(Dialect dialect, std::string_view schema, std::string_view name) {
  return (schema.empty() ? "" : quoted_name(dialect, schema) + ".") + quoted_name(dialect, name);
}

}  // namespace guard::manifest

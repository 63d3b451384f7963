#pragma once

#include "grammar/sql/tree/tree.h"

namespace guard::sql {

// A dotted name's last two parts.
struct QualifiedName {
  std::string_view schema;
  std::string_view name;
};

inline QualifiedName qualified(Path path) {
  if (path.empty()) return {};
  return {path.size() > 1 ? path[path.size() - 2].text : std::string_view(), path.back().text};
}

}  // namespace guard::sql

#pragma once

#include <string_view>
#include <vector>

#include "grammar/sql/ddl/condition.h"

namespace guard::sql::postgres {

struct IfCondition {
  const ddl::Condition* condition = &ddl::unknown_condition;
  std::vector<const ddl::Lookup*> lookups;
};

IfCondition read_if_condition(std::string_view expression, Arena& arena);

}  // namespace guard::sql::postgres

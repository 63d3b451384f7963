#pragma once

#include <span>
#include <string_view>

#include "src/catalog/catalog.h"
#include "src/model/guardfile.h"
#include "src/model/policy_set.h"
#include "src/model/reach.h"

namespace guard::resolve {

struct Setting {
  Dialect dialect = Dialect::Postgres;
  const catalog::Catalog* catalog = nullptr;  // null without a schema
  // Says which tables have a `scope` to prove, and which functions and triggers are taken on trust.
  const PolicySet* policy = nullptr;
  std::span<const Param> params;
};

// Parses one statement and resolves every name in it.
Reach reach_of(std::string_view statement, const Setting& setting);

// A catalog::DescribeQuery.
std::optional<std::vector<catalog::Column>> describe_query(const catalog::Body& query, const catalog::Catalog& catalog);

}  // namespace guard::resolve

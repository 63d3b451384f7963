#pragma once

// Where MariaDB checks other privileges than a statement's reach suggests. tests/audit holds these to the engine.

#include <optional>
#include <set>

#include "src/catalog/catalog.h"
#include "src/model/reach.h"

namespace guard::compile {

struct ColumnDemand {
  bool select = false;
  bool insert = false;
  bool update = false;
};

// It checks each column in an INSERT's list, values, upsert or RETURNING for the privileges of the others too.
// Nothing where `table` is not the target of the statement's own INSERT or REPLACE.
std::optional<ColumnDemand> mariadb_insert_demand(const Reach& reach, const TableUse& table, const ColumnUse& use);

// A prepared UPDATE with both a join and an inner query needs SELECT on the tables that are merely opened beside it:
// those of its triggers and functions, and those with a foreign key to a table that it writes.
std::set<TableName> mariadb_update_bystanders(const Reach& reach, const catalog::Catalog& catalog);

}  // namespace guard::compile

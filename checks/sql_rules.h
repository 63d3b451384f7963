#pragma once

#include "checks/checks.h"

namespace guard::checks {

extern const Rule denied_column;
extern const Rule denied_function;
extern const Rule denied_table;
extern const Rule doubtful_name;
extern const Rule duplicate_column;
extern const Rule multiple_statements;
extern const Rule param_type;
extern const Rule placeholder_mismatch;
extern const Rule read_only_table;
extern const Rule select_into;
extern const Rule sql_syntax;
extern const Rule statement_kind;
extern const Rule system_catalog;
extern const Rule unbounded_write;
extern const Rule unknown_column;
extern const Rule unknown_table;
extern const Rule unmatched_policy_entry;
extern const Rule unscoped_table;
extern const Rule unsupported_construct;
extern const Rule verb_mismatch;

}  // namespace guard::checks

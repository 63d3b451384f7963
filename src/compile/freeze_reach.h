#pragma once

// A statement's reach as a manifest keeps it: one entry for each table, column and routine, in order of name.

#include <map>
#include <set>

#include "src/compile/freeze_builder.h"

namespace guard::compile {

struct MergedColumn {
  manifest::Operations operations{};
  bool certain = false;
  std::set<std::string> routes;
};

struct MergedTable {
  bool view = false;
  bool packed = false;
  std::string_view definition;
  manifest::Operations operations{};
  manifest::Operations direct_operations{};
  manifest::Operations function_operations{};
  std::set<std::string> routes;
  std::map<std::string_view, MergedColumn> columns;
  std::set<std::pair<std::string_view, uint32_t>> scopes;
};

struct MergedRoutine {
  bool trusted = false;
  bool builtin = true;
  std::string definition;
};

using MergedTables = std::map<std::pair<std::string_view, std::string_view>, MergedTable>;  // by schema and name
using MergedRoutines = std::map<std::string, MergedRoutine>;

// It points into the reach and the analysis.
struct MergedReach {
  MergedTables tables;
  MergedRoutines functions;
  MergedRoutines triggers;
};

MergedReach merge_reach(const Analysis& analysis, const SqlGrant& grant, const Reach& reach);

ListOf<manifest::ReachedTable> add_tables(Builder& builder, const MergedTables& tables);
ListOf<manifest::Routine> add_routines(Builder& builder, const MergedRoutines& routines);

std::vector<manifest::Write> own_writes(const Reach& reach);

}  // namespace guard::compile

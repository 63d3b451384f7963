#pragma once

// A statement's reach as a manifest keeps it: one entry for each table, column and routine, in order of name.

#include "src/compile/freeze_builder.h"

namespace guard::compile {

ListOf<manifest::ReachedTable> add_tables(Builder& builder, const Analysis& analysis, const SqlGrant& grant,
                                          const Reach& reach);
ListOf<manifest::Routine> add_functions(Builder& builder, const Analysis& analysis, const Reach& reach);
ListOf<manifest::Routine> add_triggers(Builder& builder, const Analysis& analysis, const Reach& reach);

std::vector<manifest::Write> own_writes(const Reach& reach);

}  // namespace guard::compile

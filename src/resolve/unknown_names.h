#pragma once

// What to say of a name that stands for nothing, or for two things.

#include "src/resolve/names.h"

namespace guard::resolve {

void report_unknown_table(Context& context, sql::Path name);
// `ranges` are where it was looked for.
void report_unknown_column(Context& context, sql::Path path, std::span<Range* const> ranges);
void report_unknown_qualifier(Context& context, sql::Path qualifier, const Scope& scope);
// A column that `lookup` did not find: reports whichever part of its name is unknown.
void report_unresolved(Context& context, sql::Path path, const Lookup& lookup, Scope& scope);
// `lookup` has several candidates.
void report_if_ambiguous(Context& context, sql::Path path, const Lookup& lookup);

inline constexpr std::string_view rewrite_the_migration =
    "write that statement so that it can be read, or give `schema` a dump of the database instead";

}  // namespace guard::resolve

#pragma once

// Finds what a name stands for. Without a schema the answer is often "any of these", and all of them count.

#include "grammar/sql/tree/qualified_name.h"
#include "src/base/text.h"
#include "src/resolve/context.h"

namespace guard::resolve {

// Maybe: it depends on the server's settings, or on how it folds letters beyond ASCII.
enum class Match : uint8_t { No, Maybe, Yes };

Match match_beyond_ascii(std::string_view a, std::string_view b);

[[gnu::always_inline]] inline Match match_column(Dialect dialect, std::string_view a, std::string_view b) {
  if (dialect == Dialect::Postgres) return same_word(a, b) ? Match::Yes : Match::No;
  if (equal_ignoring_ascii_case(a, b)) return Match::Yes;
  return dialect == Dialect::Sqlite ? Match::No : match_beyond_ascii(a, b);
}

[[gnu::always_inline]] inline Match match_table(Dialect dialect, std::string_view a, std::string_view b) {
  const Match match = match_column(dialect, a, b);
  // MySQL's lower_case_table_names decides.
  return is_mysql_family(dialect) && a != b ? std::min(match, Match::Maybe) : match;
}

// Whether the engine takes it for a table's integer key, unless a column has that name.
bool is_row_id(Dialect dialect, std::string_view name);
// Whether it is such a name, and no schema says which column it stands for.
bool may_mean_key(const Context& context, const Table& table, std::string_view column);

struct Lookup {
  struct Candidate {
    Field field;
    bool definite = false;
    Scope* level = nullptr;
  };

  explicit Lookup(Memory memory) : candidates(memory) { candidates.reserve(1); }

  Vec<Candidate> candidates;  // innermost first
  bool definite = false;
  bool qualifier_found = false;
  bool alias_found = false;
  bool lenient = false;
  bool left_sort_key = false;  // nothing was found before the search went past a Scope that is `sorting`
  // It may mean something beside the candidates: a routine's variable, a merged column, a name where its CTE is used.
  bool unsettled = false;
};

Lookup look_up(Context& context, sql::Path path, Scope& scope);
Lookup look_up_in(Context& context, Range& range, const sql::Name& name);

// Records the read of every candidate, and gives what is known of the value.
Value read_candidates(Context& context, const Lookup& lookup, const Touch& touch);

// Reads whatever these names could also mean in `scope`.
void read_free_names(Context& context, std::span<const sql::Path> names, Scope* scope);

// The innermost FROM items that a qualifier could name.
Vec<Range*> find_ranges(Context& context, sql::Path qualifier, Scope& scope);

bool contains(Context& context, std::span<Range* const> ranges, const Range* leaf);

template <class Visit>
void for_each_leaf(Range& range, const Visit& visit) {
  if (!range.is_join()) return visit(range);
  for_each_leaf(*range.left, visit);
  for_each_leaf(*range.right, visit);
}

Span span_of(sql::Path path);
std::string spelling_of(sql::Path path);

}  // namespace guard::resolve

#include "src/resolve/names.h"

#include <algorithm>

#include "src/base/text.h"
#include "src/resolve/fields.h"
#include "src/resolve/reads.h"

namespace guard::resolve {
namespace {

// Visits at least the fields whose names have this catalog::name_key().
template <class Visit>
void for_each_field_like(Range& range, uint32_t key, const Visit& visit) {
  if (!range.lazy) {
    for (const Field& field : range.fields()) visit(field);
    return;
  }
  const catalog::Relation& relation = *range.table->relation;
  const std::span<const uint32_t> keys = relation.column_keys;
  for (auto at = keys.begin(); (at = std::find(at, keys.end(), key)) != keys.end(); ++at)
    visit(field_of(*range.table, *relation.columns[at - keys.begin()], &range));
}

bool has_unnamed_field(const Context& context, Range& range) {
  bool found = false;
  for_each_field_like(range, catalog::name_key(context.dialect(), {}),
                      [&](const Field& field) { found = found || field.name.empty(); });
  return found;
}

// ctid, rowid and the like, which a table has without declaring them.
bool is_implicit_column(const Context& context, const Range& range, std::string_view name) {
  const catalog::Relation* relation = range.table != nullptr ? range.table->relation : nullptr;
  if (relation == nullptr || relation->kind == catalog::RelationKind::View) return false;
  if (context.postgres()) return is_one_of(name, {"ctid", "xmin", "xmax", "cmin", "cmax", "tableoid"});
  return is_row_id(context.dialect(), name) && (!context.sqlite() || relation->has_rowid);
}

// Whether `rowid` may be another name for the key's column. MySQL makes do with a unique key that cannot be NULL.
bool may_be_row_id(const Context& context, const catalog::Relation& relation, const catalog::Key& key) {
  if (context.postgres() || key.columns.size() != 1) return false;
  if (context.sqlite()) return key.primary && key.columns.front()->auto_increment;
  return key.primary || (key.columns.front()->not_null && std::ranges::none_of(relation.keys, &catalog::Key::primary));
}

Match match_schema(const Context& context, const Range& range, std::string_view written) {
  if (context.postgres() && (range.aliased || range.table == nullptr)) return Match::No;
  if (range.table == nullptr) return Match::Maybe;
  const std::string& schema = context.reach.tables[range.table->use].table.schema;
  if (schema.empty()) return Match::Maybe;
  return match_table(context.dialect(), schema, written);
}

template <class Visit>
void for_each_named(Context& context, Range& range, sql::Path qualifier, const Visit& visit) {
  context.spend(1, qualifier.front().span);
  Match match = match_table(context.dialect(), range.name, qualifier.back().text);
  if (match != Match::No && qualifier.size() > 1)
    match = std::min(match, match_schema(context, range, sql::qualified(qualifier).schema));
  if (match != Match::No) visit(range, match);
  // Only PostgreSQL hides the tables of a join behind its alias.
  if (!range.is_join() || (range.aliased && context.postgres())) return;
  if (range.using_alias != nullptr) for_each_named(context, *range.using_alias, qualifier, visit);
  for_each_named(context, *range.left, qualifier, visit);
  for_each_named(context, *range.right, qualifier, visit);
}

void note_free_name(Context& context, Vec<sql::Path>& names, sql::Path path) {
  context.spend(names.size(), path.front().span);
  const auto same = [&](sql::Path other) {
    return std::ranges::equal(other, path, {}, &sql::Name::text, &sql::Name::text);
  };
  if (std::ranges::none_of(names, same)) names.push_back(path);
}

// Outside its aggregates, MySQL's HAVING sees only the columns that are selected or grouped, and then the outer
// query's.
bool is_blurred(const Context& context, const Scope& level) {
  return level.blurred || (level.having != nullptr && level.outer != nullptr && context.at.aggregating != &level);
}

// Gathers the candidates for one name.
class Collector {
 public:
  Collector(Context& context, Lookup& lookup, const sql::Name& name)
      : context_(context), lookup_(lookup), name_(name), key_(catalog::name_key(context.dialect(), name.text)) {}

  // Gives whether the search ends here.
  bool in_level(Scope& level, sql::Path qualifier) {
    in_own_level_ = level_ == nullptr;
    level_ = &level;
    Vec<Lookup::Candidate>& candidates = lookup_.candidates;
    const auto inner_count = std::ssize(candidates);
    const bool sure = !is_blurred(context_, level);
    bool settled = false;
    for (Range* range : level.ranges) {
      if (qualifier.empty()) {
        if (!range->qualified_only) in_range(*range, sure);
        continue;
      }
      for_each_named(context_, *range, qualifier, [&](Range& named, Match match) {
        lookup_.qualifier_found = true;
        in_range(named, match == Match::Yes && sure);
        // Only PostgreSQL stops at the first table of that name. The others look on if it lacks the column.
        settled = settled || (context_.postgres() && match == Match::Yes);
      });
    }
    // Beside a definite match, any other table with that column would make the engine refuse the name.
    if (lookup_.definite && std::ssize(candidates) > inner_count + 1) {
      const auto is_indefinite = [](const Lookup::Candidate& each) { return !each.definite; };
      candidates.erase(std::remove_if(candidates.begin() + inner_count, candidates.end(), is_indefinite),
                       candidates.end());
    }
    lookup_.unsettled = lookup_.unsettled || (level.hides_values && std::ssize(candidates) > inner_count);
    if (qualifier.empty() && level.outputs != nullptr) in_outputs(*level.outputs);
    return lookup_.definite || settled;
  }

  void in_range(Range& range, bool sure) {
    context_.spend(1 + range.width(), name_.span);
    bool found = false;
    for_each_field_like(range, key_, [&](const Field& field) {
      // A column known only from a `scope` entry has the policy's spelling, which ignores case.
      const bool from_policy = field.assumed && field.value.column == nullptr;
      const Match match = match_column(from_policy ? Dialect::Sqlite : context_.dialect(), field.name, name_.text);
      if (match == Match::No) return;
      add(field, sure && match == Match::Yes && !field.assumed);
      found = found || match == Match::Yes;
    });
    if (found) return;
    if (range.is_join() && !range.renamed) {
      const size_t first = lookup_.candidates.size();
      in_range(*range.left, sure && !range.merges_unknown);
      in_range(*range.right, sure && !range.merges_unknown);
      lookup_.unsettled = lookup_.unsettled || (range.merges_unknown && lookup_.candidates.size() > first + 1);
    } else if (is_implicit_column(context_, range, name_.text)) {
      add_implicit(range);
    } else if (range.open && range.table != nullptr && !range.positions_unknown) {
      add({.name = name_.text, .value = {.range = &range, .table = range.table}, .stored = true}, false);
    } else if (range.open || (!context_.postgres() && has_unnamed_field(context_, range))) {
      add({.name = name_.text, .value = {.range = &range}}, false);
    }
  }

  void in_outputs(const Shape& outputs) {
    context_.spend(outputs.fields.size(), name_.span);
    for (const Field& field : outputs.fields) {
      if (match_column(context_.dialect(), field.name, name_.text) == Match::No) continue;
      lookup_.alias_found = true;
      // SQLite takes a column before an alias. MySQL's order depends on the clause, so both count.
      if (context_.sqlite() && lookup_.definite) continue;
      const bool repeats_column = std::ranges::any_of(lookup_.candidates, [&](const Lookup::Candidate& other) {
        return other.field.value.range == field.value.range && field.value.range != nullptr &&
               other.field.value.var == field.value.var && field.deferred == nullptr;
      });
      if (lookup_.candidates.empty() && in_own_level_ && !level_->grouping_by_name) note_read_by_alias(field.value);
      if (!repeats_column) add({.name = field.name, .deferred = field.deferred}, false);
    }
  }

 private:
  void add_implicit(Range& range) {
    const catalog::Relation& relation = *range.table->relation;
    const size_t before = lookup_.candidates.size();
    for (const catalog::Key& key : relation.keys) {
      if (!may_be_row_id(context_, relation, key)) continue;
      add({.value = {.range = &range, .table = range.table, .column = key.columns.front()}, .stored = true}, false);
    }
    if (range.open || lookup_.candidates.size() == before)
      add({.name = name_.text, .value = {.range = &range, .table = range.table}, .stored = true}, false);
  }

  void note_read_by_alias(const Value& output) {
    if (context_.dialect() != Dialect::Mysql || output.range == nullptr || output.range->table == nullptr) return;
    context_.reach.tables[output.range->table->use].read_by_alias = true;
  }

  void add(const Field& field, bool definite) {
    context_.spend(sizeof(Lookup::Candidate), name_.span);
    make_current(context_, lookup_.candidates.emplace_back(field, definite, level_).field);
    lookup_.definite = lookup_.definite || definite;
  }

  Context& context_;
  Lookup& lookup_;
  const sql::Name& name_;
  uint32_t key_;
  Scope* level_ = nullptr;
  bool in_own_level_ = false;  // the one where the name stands
};

bool is_variable(const Context& context, std::string_view name) {
  return context.at.body != nullptr &&
         std::ranges::any_of(context.at.body->variables,
                             [&](const std::string& variable) { return equal_ignoring_ascii_case(variable, name); });
}

}  // namespace

Match match_beyond_ascii(std::string_view a, std::string_view b) {
  const auto starts_in_ascii = [](std::string_view name) { return !name.empty() && (name.front() & 0x80) == 0; };
  if (starts_in_ascii(a) && starts_in_ascii(b) && ascii_lower(a.front()) != ascii_lower(b.front())) return Match::No;
  return !(is_ascii(a) && is_ascii(b)) && fold_name(a) == fold_name(b) ? Match::Maybe : Match::No;
}

bool is_row_id(Dialect dialect, std::string_view name) {
  const auto is = [&](std::string_view other) { return equal_ignoring_ascii_case(name, other); };
  return dialect == Dialect::Sqlite ? is("rowid") || is("oid") || is("_rowid_")
                                    : is_mysql_family(dialect) && is("_rowid");
}

bool may_mean_key(const Context& context, const Table& table, std::string_view column) {
  return table.relation == nullptr && is_row_id(context.dialect(), column);
}

Lookup look_up(Context& context, sql::Path path, Scope& scope) {
  Lookup lookup(context.memory);
  Collector collect(context, lookup, path.back());
  const sql::Path qualifier = path.first(path.size() - 1);
  if (scope.having != nullptr && qualifier.empty() && !context.at.in_aggregate) {
    collect.in_outputs(*scope.outputs);
    const auto is_exact = [&](const Lookup::Candidate& each) {
      return match_column(context.dialect(), each.field.name, path.back().text) == Match::Yes;
    };
    if (std::ranges::any_of(lookup.candidates, is_exact)) return lookup;
  }
  for (Scope* level = &scope; level != nullptr; level = level->outer) {
    if (collect.in_level(*level, qualifier)) break;
    lookup.lenient = lookup.lenient || level->lenient;
    lookup.left_sort_key = lookup.left_sort_key || (level->sorting && lookup.candidates.empty());
    if (level->free_names != nullptr) {
      note_free_name(context, *level->free_names, path);
      lookup.unsettled = lookup.unsettled || (lookup.candidates.empty() && !level->anchors_names);
    }
  }
  if (qualifier.empty() && is_variable(context, path.back().text)) lookup.unsettled = true;
  return lookup;
}

Lookup look_up_in(Context& context, Range& range, const sql::Name& name) {
  Lookup lookup(context.memory);
  Collector(context, lookup, name).in_range(range, true);
  return lookup;
}

Value read_candidates(Context& context, const Lookup& lookup, const Touch& touch) {
  const auto& candidates = lookup.candidates;
  if (candidates.empty()) return {};
  const Touch doubtful{touch.span, touch.via, false};
  for (const Lookup::Candidate& candidate : candidates) {
    read_field(context, candidate.field, candidates.size() == 1 ? touch : doubtful);
    // An aggregate over an outer query's column belongs to that query.
    if (context.at.in_aggregate && candidate.level != nullptr) candidate.level->block->aggregates = true;
  }
  if (lookup.unsettled) return {};
  if (candidates.size() == 1) return candidates.front().field.value;

  // Of several, one is the answer only if it is known to exist and nothing nearer or as near competes with it.
  const Lookup::Candidate* known = nullptr;
  for (const Lookup::Candidate& candidate : candidates) {
    if (candidate.level != candidates.front().level) break;
    const Field& field = candidate.field;
    if (field.value.range == nullptr) return {};
    if (!candidate.definite && !field.assumed) continue;
    if (known != nullptr) return {};
    known = &candidate;
  }
  return known == nullptr || (known->level != nullptr && is_blurred(context, *known->level)) ? Value{}
                                                                                             : known->field.value;
}

void read_free_names(Context& context, std::span<const sql::Path> names, Scope* scope) {
  if (scope == nullptr) return;
  // Looking a name up may add to the list that it came from.
  for (const sql::Path path : Vec<sql::Path>(names.begin(), names.end(), context.memory)) {
    read_candidates(context, look_up(context, path, *scope), {.span = span_of(path), .certain = false});
  }
}

Vec<Range*> find_ranges(Context& context, sql::Path qualifier, Scope& scope) {
  Vec<Range*> found(context.memory);
  bool definite = false;
  for (Scope* level = &scope; level != nullptr && !definite; level = level->outer) {
    for (Range* range : level->ranges) {
      for_each_named(context, *range, qualifier, [&](Range& named, Match match) {
        found.push_back(&named);
        definite = definite || match == Match::Yes;
        if (context.at.in_aggregate) level->block->aggregates = true;
      });
    }
  }
  return found;
}

bool contains(Context& context, std::span<Range* const> ranges, const Range* leaf) {
  bool found = false;
  for (Range* range : ranges)
    for_each_leaf(*range, [&](const Range& each) {
      context.spend(1, {});
      found = found || &each == leaf;
    });
  return found;
}

Span span_of(sql::Path path) {
  const Span first = path.front().span;
  return path.back().span.empty() ? Span{first.begin, first.begin} : Span{first.begin, path.back().span.end};
}

std::string spelling_of(sql::Path path) {
  std::string spelling;
  for (const sql::Name& part : path) spelling.append(spelling.empty() ? "" : ".").append(part.text);
  return spelling;
}

}  // namespace guard::resolve

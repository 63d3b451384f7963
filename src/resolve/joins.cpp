#include "src/resolve/joins.h"

#include <algorithm>

#include "src/resolve/names.h"
#include "src/resolve/reads.h"
#include "src/resolve/rows.h"
#include "src/resolve/tenancy.h"
#include "src/resolve/typing.h"
#include "src/resolve/unknown_names.h"

namespace guard::resolve {
namespace {

Value read_side(Context& context, Range& side, const sql::Name& name) {
  const Lookup lookup = look_up_in(context, side, name);
  Range* const searched = &side;
  if (lookup.candidates.empty()) report_unknown_column(context, {&name, 1}, {&searched, 1});
  return read_candidates(context, lookup, {name.span, ColumnVia::Join});
}

void merge_column(Context& context, Range& range, sql::JoinKind kind, const sql::Name& name,
                  std::span<Range* const> filtered) {
  const Value left = read_side(context, *range.left, name);
  const Value right = read_side(context, *range.right, name);
  equate(context, left, right, filtered);
  const Value common = either(context.dialect(), left, right);
  Value merged = kind == sql::JoinKind::Full ? common : kind == sql::JoinKind::Right ? right : left;
  merged.type = left.type == right.type ? left.type : ValueType{};
  merged.width = common.width;
  range.fields().push_back({name.text, merged});
}

// The columns that `side` could share with `other`, where not all of them are known.
void read_possibly_common(Context& context, Range& side, const Vec<Field>& own, Range& other, bool other_known,
                          Span span) {
  const Touch touch{span, ColumnVia::Join, false};
  for (const Field& field : own) {
    if (field.name.empty()) continue;
    const Lookup lookup = look_up_in(context, other, {field.name, span});
    if (lookup.candidates.empty()) continue;
    read_candidates(context, lookup, touch);
    read_field(context, field, touch);
  }
  if (!other_known) read_unlisted(context, side, touch);
}

void merge_natural(Context& context, Range& range, sql::JoinKind kind, Span span, std::span<Range* const> filtered) {
  Vec<Field> left(context.memory);
  Vec<Field> right(context.memory);
  const auto all_named = [](const Vec<Field>& fields) {
    return std::ranges::none_of(fields, [](const Field& field) { return field.name.empty(); });
  };
  const bool left_known = expand(context, *range.left, left, span) && all_named(left);
  const bool right_known = expand(context, *range.right, right, span) && all_named(right);
  context.spend(left.size() * right.size(), span);
  Match weakest = Match::Yes;
  Vec<std::string_view> common(context.memory);
  for (const Field& one : left) {
    for (const Field& other : right) {
      const Match match = match_column(context.dialect(), one.name, other.name);
      if (match == Match::No) continue;
      weakest = std::min(weakest, match);
      if (common.empty() || common.back() != one.name) common.push_back(one.name);
    }
  }
  if (left_known && right_known && weakest == Match::Yes) {
    for (const std::string_view name : common) merge_column(context, range, kind, {name, span}, filtered);
    return;
  }
  range.merges_unknown = true;
  read_possibly_common(context, *range.left, left, *range.right, right_known, span);
  read_possibly_common(context, *range.right, right, *range.left, left_known, span);
}

void pad(Context& context, Range& side, Span span) {
  context.spend(1 + side.width(), span);
  side.padded = true;
  if (!side.is_join()) return;
  for (Field& merged : side.fields()) merged.value.nullable = merged.value.padded = true;
  if (side.using_alias != nullptr) pad(context, *side.using_alias, span);
  pad(context, *side.left, span);
  pad(context, *side.right, span);
}

}  // namespace

std::span<Range* const> filtered_sides(sql::JoinKind kind, std::span<Range* const> both) {
  switch (kind) {
    case sql::JoinKind::Inner:
      return both;
    case sql::JoinKind::Left:
      return both.last(1);
    case sql::JoinKind::Right:
      return both.first(1);
    case sql::JoinKind::Full:
      break;
  }
  return {};
}

Range& join_ranges(Context& context, const sql::Join& join, Range& left, Range& right,
                   std::span<Range* const> filtered) {
  Range& range = context.make<Range>();
  range.left = &left;
  range.right = &right;
  range.right_first =
      context.mysql_family() && join.kind == sql::JoinKind::Right && (join.natural || !join.using_columns.empty());
  for (const sql::Name& name : join.using_columns) merge_column(context, range, join.kind, name, filtered);
  if (join.natural) merge_natural(context, range, join.kind, *join.natural, filtered);
  if (join.using_alias) {
    range.using_alias = &context.make<Range>();
    range.using_alias->name = join.using_alias.text;
    range.using_alias->aliased = true;
    range.using_alias->fields() = range.fields();
  }
  if (join.kind == sql::JoinKind::Right || join.kind == sql::JoinKind::Full) pad(context, left, join.right->span);
  if (join.kind == sql::JoinKind::Left || join.kind == sql::JoinKind::Full) pad(context, right, join.right->span);
  return range;
}

}  // namespace guard::resolve

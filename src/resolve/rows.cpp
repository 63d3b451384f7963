#include "src/resolve/rows.h"

#include <algorithm>

#include "src/base/input_limits.h"
#include "src/resolve/fields.h"
#include "src/resolve/names.h"
#include "src/resolve/reads.h"

namespace guard::resolve {
namespace {

bool expand_join(Context& context, Range& join, Vec<Field>& fields, Span span) {
  const Nesting nesting(context, span);
  Range& first_side = join.right_first ? *join.right : *join.left;
  Range& second_side = join.right_first ? *join.left : *join.right;
  if (join.fields().empty()) {
    const size_t first = fields.size();
    const bool first_complete = expand(context, first_side, fields, span);
    const bool second_complete = expand(context, second_side, fields, span);
    if (!join.merges_unknown) return first_complete && second_complete;
    // Which side such a column comes from is not known, so it proves nothing.
    for (Field& field : std::span(fields).subspan(first))
      field.value = {.table = field.value.table, .column = field.value.column};
    return false;
  }
  Vec<Field> first(context.memory);
  Vec<Field> second(context.memory);
  const bool first_complete = expand(context, first_side, first, span);
  const bool second_complete = expand(context, second_side, second, span);
  context.spend((first.size() + second.size()) * join.fields().size(), span);
  const auto merged = [&](const Field& field) -> const Field* {
    const auto found = std::ranges::find_if(join.fields(), [&](const Field& each) {
      return match_column(context.dialect(), each.name, field.name) == Match::Yes;
    });
    return found == join.fields().end() ? nullptr : &*found;
  };
  // Merged columns come first: in USING's order in PostgreSQL, in the first table's in MySQL. SQLite leaves them be.
  if (context.postgres() || !first_complete) {
    for (const Field& field : join.fields()) make_current(context, fields.emplace_back(field));
  } else if (context.mysql_family()) {
    for (const Field& field : first) {
      if (const Field* common = merged(field)) make_current(context, fields.emplace_back(*common));
    }
  }
  for (const Field& field : first) {
    const Field* common = merged(field);
    if (common == nullptr) fields.push_back(field);
    if (common != nullptr && context.sqlite() && first_complete) make_current(context, fields.emplace_back(*common));
  }
  std::ranges::copy_if(second, std::back_inserter(fields), [&](const Field& field) { return !merged(field); });
  return first_complete && second_complete;
}

}  // namespace

bool expand(Context& context, Range& range, Vec<Field>& fields, Span span) {
  if (range.is_join() && !range.renamed) return expand_join(context, range, fields, span);
  context.spend(range.fields().size() * sizeof(Field) / 4, span);
  for (const Field& field : range.fields()) {
    if (!field.hidden) make_current(context, fields.emplace_back(field));
  }
  if (fields.size() > limits::result_columns) context.give_up(span, "has too many columns");
  return !range.open;
}

void read_unlisted(Context& context, Range& range, const Touch& touch) {
  for_each_leaf(range, [&](Range& leaf) {
    if (leaf.open && leaf.table != nullptr)
      read_field(context, {.value = {.table = leaf.table}, .stored = true}, touch);
  });
}

void read_whole_row(Context& context, Range& range, const Touch& touch) {
  if (touch.via == ColumnVia::WholeRow && range.table == nullptr && !range.from_function) {
    context.reach.packs_derived_row = true;
  }
  Vec<Field> fields(context.memory);
  expand(context, range, fields, touch.span);
  for (const Field& field : fields) read_field(context, field, touch);
  read_unlisted(context, range, touch);
}

}  // namespace guard::resolve

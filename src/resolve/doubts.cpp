#include "src/resolve/doubts.h"

#include <algorithm>

namespace guard::resolve {
namespace {

// Whether this output or group key may be the column of that name, and nothing more.
bool may_list(const Context& context, const sql::Expr& item, std::string_view name) {
  if (const auto* column = std::get_if<sql::ColumnRef>(&item.node))
    return match_column(context.dialect(), column->path.back().text, name) != Match::No;
  const auto* operation = std::get_if<sql::Operation>(&item.node);
  return std::holds_alternative<sql::Star>(item.node) || (operation != nullptr && operation->op == sql::Operator::Row);
}

bool is_unlisted(Context& context, const sql::Select& select, const sql::Name& name) {
  context.spend(select.outputs.size() + select.group_by.size(), name.span);
  const auto lists_it = [&](const sql::Expr* item) { return may_list(context, *item, name.text); };
  return std::ranges::none_of(select.outputs, lists_it, &sql::Output::value) &&
         std::ranges::none_of(select.group_by, lists_it);
}

}  // namespace

void doubt_spelling(Context& context, const sql::Name& written, std::string_view declared) {
  if (context.mysql_family() && written.text != declared)
    context.doubt(DoubtKind::LetterCase, written.span, written.text, declared);
}

void doubt_column(Context& context, sql::Path path, const Lookup& lookup, const Scope& scope) {
  if (lookup.left_sort_key) context.doubt(DoubtKind::OuterSortKey, span_of(path), spelling_of(path));
  if (!context.mysql_family()) return;
  const auto range_of_candidate = [](const Lookup::Candidate& each) { return each.field.value.range; };
  if (path.size() > 1) {
    const sql::Name& qualifier = path[path.size() - 2];
    const auto differs = [&](const Range* range) { return range != nullptr && range->name != qualifier.text; };
    if (std::ranges::all_of(lookup.candidates, differs, range_of_candidate))
      doubt_spelling(context, qualifier, range_of_candidate(lookup.candidates.front())->name);
  }
  const auto is_hidden = [](const Range* range) { return range != nullptr && range->awaits_right_join; };
  if (std::ranges::all_of(lookup.candidates, is_hidden, range_of_candidate))
    context.doubt(DoubtKind::PastRightJoin, span_of(path), spelling_of(path));
  const bool only_here = lookup.candidates.back().level == &scope;
  if (scope.having != nullptr && !context.at.in_aggregate && !lookup.alias_found && only_here &&
      is_unlisted(context, *scope.having, path.back())) {
    context.doubt(DoubtKind::HavingUnlisted, span_of(path), spelling_of(path));
  }
}

}  // namespace guard::resolve

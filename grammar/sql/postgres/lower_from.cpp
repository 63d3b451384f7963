#include "grammar/sql/postgres/lowering.h"

namespace guard::sql::postgres {

From Lowering::from(const Raw& list) {
  return each(list, [this](const Raw& node) { return from_item(node); });
}

const FromItem* Lowering::from_item(const Raw& node) {
  using Lower = FromItem (Lowering::*)(const Raw&);
  static constexpr std::pair<std::string_view, Lower> kinds[] = {
      {"RangeVar", &Lowering::table},
      {"JoinExpr", &Lowering::join},
      {"RangeSubselect", &Lowering::derived_table},
      {"RangeFunction", &Lowering::table_function},
      {"RangeTableSample", &Lowering::sampled_table},
      {"RangeTableFunc", &Lowering::xml_table},
  };
  const Level level(*this, node);
  for (const auto& [kind, lower] : kinds) {
    if (kind == node.kind()) return arena_.make((this->*lower)(node.fields()));
  }
  node.refuse_kind();
}

// An alias follows all else in its item, so the search for its column list starts at the last place seen.
Alias Lowering::alias(const Raw& fields, Span item) {
  if (!fields) return {};
  Alias alias{Name{fields["aliasname"].text(), item}};
  if (const Raw& columns = fields["colnames"]) {
    alias.name.span = locator_.name_from(alias.name.text, last_place_.begin);
    alias.columns = names_from(columns, alias.name.span.end);
  }
  return alias;
}

FromItem Lowering::table(const Raw& fields) {
  fields.expect("relpersistence", {"p"});
  const Path path = relation_name(fields);
  refuse_newer_keyword(path);
  const Span span = path.front().span;
  return {span, TableRef{path, alias(fields["alias"], span), !fields["inh"].flag()}};
}

FromItem Lowering::sampled_table(const Raw& fields) {
  FromItem item = table(fields["relation"].as("RangeVar"));
  const Span span = place(fields);
  const Path method = path(fields["method"], span);
  ExprList arguments = expr_list();
  add_exprs(fields["args"], arguments);
  if (const Raw& seed = fields["repeatable"]) arguments.push_back(expr(seed));
  const bool built_in = (method.size() == 1 || method.front().text == "pg_catalog") &&
                        (method.back().text == "system" || method.back().text == "bernoulli");
  if (!built_in) arguments.push_back(make(span, Call{method}));
  std::get<TableRef>(item.node).arguments = arena_.list(arguments);
  return item;
}

FromItem Lowering::derived_table(const Raw& fields) {
  const Query* inner = query(fields["subquery"]);
  return {inner->span, DerivedTable{inner, alias(fields["alias"], inner->span), fields["lateral"].flag()}};
}

List<ColumnDefinition> Lowering::column_definitions(const Raw& list) {
  return each(list, [this](const Raw& node) {
    const Raw& column = node.as("ColumnDef");
    column.ignore({"is_local", "collClause"});
    return ColumnDefinition{Name{column["colname"].text(), place(column)}, type_name(column["typeName"])};
  });
}

FromItem Lowering::table_function(const Raw& fields) {
  // A function sees the items before it with or without LATERAL.
  fields.ignore({"lateral", "is_rowsfrom"});
  const Raw& calls = fields["functions"];
  TableFunction function;
  function.entries = each(calls, [&](const Raw& node) {
    const Raw& call_and_columns = node.items();
    TableFunction::Entry entry{expr(call_and_columns.at(0))};
    if (const Raw& columns = call_and_columns.at(1); columns.size() > 0) {
      entry.columns = column_definitions(columns.items());
    } else if (calls.size() == 1) {
      entry.columns = column_definitions(fields["coldeflist"]);
    }
    return entry;
  });
  if (function.entries.empty()) fields.refuse_unknown("functions");
  const Span span = function.entries.front().call->span;
  function.alias = alias(fields["alias"], span);
  function.with_ordinality = fields["ordinality"].flag();
  return {span, function};
}

FromItem Lowering::xml_table(const Raw& fields) {
  fields["lateral"].ignore();
  const Span span = place(fields);
  ExprList arguments = expr_list();
  add_labelled(fields["namespaces"], arguments);
  arguments.push_back(expr(fields["rowexpr"]));
  arguments.push_back(expr(fields["docexpr"]));
  const List<ColumnDefinition> columns = each(fields["columns"], [&](const Raw& node) {
    const Raw& column = node.as("RangeTableFuncCol");
    column["is_not_null"].ignore();
    const Name label{column["colname"].text(), place(column)};
    if (column["for_ordinality"].flag()) return ColumnDefinition{label, {arena_.list({Name{"int4", label.span}})}};
    const TypeName type = type_name(column["typeName"]);
    for (const std::string_view key : {"colexpr", "coldefexpr"}) {
      if (const Raw& value = column[key]) arguments.push_back(expr(value));
    }
    return ColumnDefinition{label, type};
  });
  const TableFunction::Entry entry{keyword_call("xmltable", arena_.list(arguments), span), columns};
  return {span, TableFunction{arena_.list({entry}), alias(fields["alias"], span)}};
}

FromItem Lowering::join(const Raw& fields) {
  Join join;
  join.kind = fields.choose<JoinKind>("jointype", {{"JOIN_INNER", JoinKind::Inner},
                                                   {"JOIN_LEFT", JoinKind::Left},
                                                   {"JOIN_RIGHT", JoinKind::Right},
                                                   {"JOIN_FULL", JoinKind::Full}});
  join.left = from_item(fields["larg"]);
  if (fields["isNatural"].flag()) join.natural = locator_.keyword_from("natural", last_place_.begin);
  join.right = from_item(fields["rarg"]);
  join.on = optional_expr(fields["quals"]);
  if (const Raw& columns = fields["usingClause"]) {
    const Span keyword = locator_.keyword_from("using", last_place_.begin);
    join.using_columns = names_from(columns, keyword.end);
    join.using_alias = alias(fields["join_using_alias"], keyword).name;
  }
  join.alias = alias(fields["alias"], join.left->span);
  return {join.left->span, join};
}

}  // namespace guard::sql::postgres

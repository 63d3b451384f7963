#include "grammar/sql/postgres/lowering.h"

namespace guard::sql::postgres {

const Expr* Lowering::call(const Raw& fields, Span span) {
  Call call{.name = path(fields["funcname"], span), .arguments = exprs(fields["args"])};
  call.form = fields.choose<CallForm>(
      "funcformat", {{"COERCE_EXPLICIT_CALL", CallForm::Plain}, {"COERCE_SQL_SYNTAX", CallForm::Keyword}});
  if (call.form == CallForm::Keyword) call.name = arena_.list({Name{call.name.back().text, span}});
  if (call.form == CallForm::Keyword && call.name.back().text == "extract") {
    refuse_placeholder(fields["args"].at(0), "write `date_part($1, value)`");
  }
  fields.ignore({"agg_within_group", "agg_star", "agg_distinct", "func_variadic"});

  ExprList clauses = expr_list();
  add_sort_keys(fields["agg_order"], clauses);
  if (const Raw& filter = fields["agg_filter"]) clauses.push_back(expr(filter));
  if (const Raw& window = fields["over"]) {
    add_window(window, clauses);
    call.windowed = true;
  }
  call.clauses = arena_.list(clauses);
  return make(span, call);
}

const Expr* Lowering::keyword_call(std::string_view keyword, Exprs arguments, Span span) {
  return make(span,
              Call{.name = arena_.list({Name{keyword, span}}), .arguments = arguments, .form = CallForm::Keyword});
}

const Expr* Lowering::named_argument(const Raw& fields, Span /*span*/) {
  fields.ignore({"name", "argnumber"});
  return expr(fields["arg"]);
}

const Expr* Lowering::coalesce(const Raw& fields, Span span) {
  return keyword_call("coalesce", exprs(fields["args"]), span);
}

const Expr* Lowering::min_max(const Raw& fields, Span span) {
  const auto keyword = fields.choose<std::string_view>("op", {{"IS_GREATEST", "greatest"}, {"IS_LEAST", "least"}});
  return keyword_call(keyword, exprs(fields["args"]), span);
}

const Expr* Lowering::grouping(const Raw& fields, Span span) {
  return keyword_call("grouping", exprs(fields["args"]), span);
}

const Expr* Lowering::value_function(const Raw& fields, Span span) {
  fields["typmod"].ignore();
  const auto keyword = fields.choose<std::string_view>("op", {{"SVFOP_CURRENT_DATE", "current_date"},
                                                              {"SVFOP_CURRENT_TIME", "current_time"},
                                                              {"SVFOP_CURRENT_TIME_N", "current_time"},
                                                              {"SVFOP_CURRENT_TIMESTAMP", "current_timestamp"},
                                                              {"SVFOP_CURRENT_TIMESTAMP_N", "current_timestamp"},
                                                              {"SVFOP_LOCALTIME", "localtime"},
                                                              {"SVFOP_LOCALTIME_N", "localtime"},
                                                              {"SVFOP_LOCALTIMESTAMP", "localtimestamp"},
                                                              {"SVFOP_LOCALTIMESTAMP_N", "localtimestamp"},
                                                              {"SVFOP_CURRENT_ROLE", "current_role"},
                                                              {"SVFOP_CURRENT_USER", "current_user"},
                                                              {"SVFOP_USER", "user"},
                                                              {"SVFOP_SESSION_USER", "session_user"},
                                                              {"SVFOP_CURRENT_CATALOG", "current_catalog"},
                                                              {"SVFOP_CURRENT_SCHEMA", "current_schema"}});
  return keyword_call(keyword, {}, span);
}

// `value AS label`, where the label only names a piece of XML.
void Lowering::add_labelled(const Raw& targets, ExprList& out) {
  for (const Raw& node : targets) {
    const Raw& target = node.as("ResTarget");
    target["name"].ignore();
    out.push_back(expr(target["val"]));
  }
}

const Expr* Lowering::xml(const Raw& fields, Span span) {
  const auto keyword = fields.choose<std::string_view>("op", {{"IS_XMLCONCAT", "xmlconcat"},
                                                              {"IS_XMLELEMENT", "xmlelement"},
                                                              {"IS_XMLFOREST", "xmlforest"},
                                                              {"IS_XMLPARSE", "xmlparse"},
                                                              {"IS_XMLPI", "xmlpi"},
                                                              {"IS_XMLROOT", "xmlroot"},
                                                              {"IS_DOCUMENT", ""}});
  fields.expect("xmloption", {"XMLOPTION_DOCUMENT", "XMLOPTION_CONTENT"});
  fields["name"].ignore();
  ExprList arguments = expr_list();
  add_labelled(fields["named_args"], arguments);
  add_exprs(fields["args"], arguments);
  if (keyword.empty()) return make(span, Operation{Operator::Compare, arena_.list(arguments)});
  return keyword_call(keyword, arena_.list(arguments), span);
}

const Expr* Lowering::xml_serialize(const Raw& fields, Span span) {
  fields.expect("xmloption", {"XMLOPTION_DOCUMENT", "XMLOPTION_CONTENT"});
  const Expr* text = keyword_call("xmlserialize", arena_.list({expr(fields["expr"])}), span);
  return make(span, Cast{text, type_name(fields["typeName"])});
}

void Lowering::add_sort_keys(const Raw& list, ExprList& out) {
  for (const Raw& node : list) {
    const Raw& key = node.as("SortBy");
    key.expect("sortby_dir", {"SORTBY_DEFAULT", "SORTBY_ASC", "SORTBY_DESC", "SORTBY_USING"});
    key.expect("sortby_nulls", {"SORTBY_NULLS_DEFAULT", "SORTBY_NULLS_FIRST", "SORTBY_NULLS_LAST"});
    out.push_back(expr(key["node"]));
    const Span span = place(key);
    // Beside the key and not around it, which may then still name an output.
    if (const Raw& symbol = key["useOp"]) out.push_back(make(span, Operation{Operator::Other, {}, path(symbol, span)}));
  }
}

void Lowering::add_window(const Raw& fields, ExprList& out) {
  fields.ignore({"name", "refname", "frameOptions"});
  add_exprs(fields["partitionClause"], out);
  add_sort_keys(fields["orderClause"], out);
  for (const std::string_view bound : {"startOffset", "endOffset"}) {
    if (const Raw& offset = fields[bound]) out.push_back(expr(offset));
  }
}

}  // namespace guard::sql::postgres

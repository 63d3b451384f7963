#include <algorithm>

#include "grammar/sql/postgres/implied_name.h"
#include "grammar/sql/postgres/lowering.h"

namespace guard::sql::postgres {

bool is_query_kind(std::string_view kind) {
  return kind == "SelectStmt" || kind == "InsertStmt" || kind == "UpdateStmt" || kind == "DeleteStmt" ||
         kind == "MergeStmt";
}

const Query* Lowering::query(const Raw& node) {
  const std::string_view kind = node.kind();
  const Raw& fields = node.fields();
  if (kind == "SelectStmt") return select_query(fields);

  const Level level(*this, node);
  auto* query = arena_.emplace<Query>();
  with_clause(fields["withClause"], *query);
  const auto opens_with = [&](std::string_view keyword) {
    query->span = locator_.keyword_before(keyword, place(fields["relation"]).begin);
  };
  if (kind == "InsertStmt") {
    opens_with("insert");
    query->body = insert(fields);
  } else if (kind == "UpdateStmt") {
    opens_with("update");
    query->body = update(fields);
  } else if (kind == "DeleteStmt") {
    opens_with("delete");
    query->body = delete_from(fields);
  } else if (kind == "MergeStmt") {
    opens_with("merge");
    query->body = merge(fields);
  } else {
    node.refuse_kind();
  }
  return query;
}

const Query* Lowering::select_query(const Raw& fields) {
  const Level level(*this, fields);
  auto* query = arena_.emplace<Query>();
  with_clause(fields["withClause"], *query);
  select_body(fields, *query);
  if (const Raw& into = fields["intoClause"]) {
    query->into = locator_.keyword_before("into", into.start().begin);
    into.ignore();
  }
  ExprList order_by = expr_list();
  add_sort_keys(fields["sortClause"], order_by);
  query->order_by = arena_.list(order_by);
  // They may stand on either side of LIMIT, so the search for them starts before it.
  query->locks = locks(fields["lockingClause"]);
  fields.expect("limitOption", {"LIMIT_OPTION_DEFAULT", "LIMIT_OPTION_COUNT", "LIMIT_OPTION_WITH_TIES"});
  query->limit = optional_expr(fields["limitCount"]);
  query->offset = optional_expr(fields["limitOffset"]);
  return query;
}

void Lowering::select_body(const Raw& fields, Query& query) {
  const auto op = fields.choose<std::optional<SetOperator>>("op", {{"SETOP_NONE", std::nullopt},
                                                                   {"SETOP_UNION", SetOperator::Union},
                                                                   {"SETOP_INTERSECT", SetOperator::Intersect},
                                                                   {"SETOP_EXCEPT", SetOperator::Except}});
  if (op) {
    const bool union_all = fields["all"].flag() && op == SetOperator::Union;
    const SetOperation both{union_all ? SetOperator::UnionAll : *op, select_query(fields["larg"]),
                            select_query(fields["rarg"])};
    query.span = both.left->span;
    query.body = both;
  } else if (const Raw& rows = fields["valuesLists"]) {
    query.span = locator_.keyword_before("values", rows.at(0).start().begin);
    query.body = Values{each(rows, [this](const Raw& row) { return exprs(row.items()); })};
  } else {
    query.span = select_keyword(fields);
    query.body = select(fields);
  }
}

Span Lowering::select_keyword(const Raw& fields) {
  const Raw& first = fields["targetList"].at(0).fields();
  if (!first) return locator_.keyword_from("select", last_place_.begin);
  // `TABLE t` arrives as a `*` that has no location.
  if (first.location() < 0) {
    return last_place_ = locator_.keyword_before("table", fields["fromClause"].start().begin);
  }
  return locator_.keyword_before("select", place(first).begin);
}

Select Lowering::select(const Raw& fields) {
  Select select;
  if (const Raw& distinct = fields["distinctClause"]) {
    // Plain DISTINCT is a list of one null.
    select.distinct = distinct.at(0).size() == 0;
    if (!select.distinct) select.distinct_on = exprs(distinct);
  }
  select.outputs = outputs(fields["targetList"]);
  select.from = from(fields["fromClause"]);
  select.where = optional_expr(fields["whereClause"]);

  fields["groupDistinct"].ignore();
  ExprList group_by = expr_list();
  add_group_keys(fields["groupClause"], group_by, select);
  select.group_by = arena_.list(group_by);
  select.having = optional_expr(fields["havingClause"]);

  ExprList windows = expr_list();
  for (const Raw& window : fields["windowClause"]) add_window(window.as("WindowDef"), windows);
  select.windows = arena_.list(windows);
  return select;
}

// Flat, as the server takes them: inside a grouping set or parentheses, a key may still name an output.
void Lowering::add_group_keys(const Raw& list, ExprList& out, Select& select) {
  const Level level(*this, list);
  for (const Raw& node : list) {
    const Raw& fields = node.fields();
    if (node.kind() == "GroupingSet") {
      fields.expect("kind", {"GROUPING_SET_EMPTY", "GROUPING_SET_ROLLUP", "GROUPING_SET_CUBE", "GROUPING_SET_SETS"});
      select.grouping_sets = true;
      const Span span = place(fields);
      if (!fields["content"]) out.push_back(make(span, Operation{Operator::Row}));
      add_group_keys(fields["content"], out, select);
    } else if (node.kind() == "RowExpr" && fields["row_format"].text() == "COERCE_IMPLICIT_CAST") {
      place(fields);
      add_group_keys(fields["args"], out, select);
    } else {
      out.push_back(expr(node));
    }
  }
}

List<Output> Lowering::outputs(const Raw& targets) {
  return each(targets, [this](const Raw& node) {
    const Raw& target = node.as("ResTarget");
    const Span span = place(target);
    Output output{expr(target["val"])};
    if (const Raw& alias = target["name"]) {
      output.alias = Name{alias.text(), span};
    } else if (!std::holds_alternative<ColumnRef>(output.value->node)) {
      output.implied_name = implied_name(*output.value);
    }
    return output;
  });
}

void Lowering::with_clause(const Raw& fields, Query& query) {
  if (!fields) return;
  place(fields);
  query.recursive = fields["recursive"].flag();
  query.ctes = each(fields["ctes"], [this](const Raw& node) { return cte(node.as("CommonTableExpr")); });
}

Cte Lowering::cte(const Raw& fields) {
  fields.expect("ctematerialized", {"CTEMaterializeDefault", "CTEMaterializeAlways", "CTEMaterializeNever"});
  const Span span = place(fields);
  Cte cte{Name{fields["ctename"].text(), span}, names_from(fields["aliascolnames"], span.begin),
          query(fields["ctequery"])};

  std::vector<Name> compared;
  std::vector<Name> added;
  const auto read_clause = [&](const Raw& clause, std::string_view list, std::initializer_list<std::string_view> keys) {
    const Span start = place(clause);
    std::ranges::copy(names_from(clause[list], start.begin), std::back_inserter(compared));
    for (const std::string_view key : keys) added.push_back(Name{clause[key].text(), start});
  };
  if (const Raw& search = fields["search_clause"]) {
    search["search_breadth_first"].ignore();
    read_clause(search, "search_col_list", {"search_seq_column"});
  }
  if (const Raw& cycle = fields["cycle_clause"]) {
    read_clause(cycle, "cycle_col_list", {"cycle_mark_column", "cycle_path_column"});
    for (const std::string_view mark : {"cycle_mark_value", "cycle_mark_default"}) cycle[mark].as("A_Const").ignore();
  }
  cte.compared_columns = arena_.list(compared);
  cte.added_columns = arena_.list(added);
  return cte;
}

List<RowLock> Lowering::locks(const Raw& list) {
  return each(list, [this](const Raw& node) {
    const Raw& lock = node.as("LockingClause");
    lock.expect("strength", {"LCS_FORUPDATE", "LCS_FORNOKEYUPDATE", "LCS_FORSHARE", "LCS_FORKEYSHARE"});
    lock.expect("waitPolicy", {"LockWaitBlock", "LockWaitSkip", "LockWaitError"});
    const auto locked = [this](const Raw& table) {
      table.as("RangeVar").ignore({"inh", "relpersistence"});
      return relation_name(table.fields());
    };
    return RowLock{locator_.lock_from(last_place_.begin), each(lock["lockedRels"], locked)};
  });
}

}  // namespace guard::sql::postgres

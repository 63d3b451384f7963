#include "grammar/sql/postgres/lowering.h"

namespace guard::sql::postgres {
namespace {

void expect_overriding(const Raw& fields) {
  fields.expect("override", {"OVERRIDING_NOT_SET", "OVERRIDING_USER_VALUE", "OVERRIDING_SYSTEM_VALUE"});
}

}  // namespace

// The column of `column`, `column[index]` or `column.field`.
Name Lowering::target(const Raw& fields, ExprList& subscripts) {
  const Name column{fields["name"].text(), place(fields)};
  for (const Raw& step : fields["indirection"]) {
    if (step.kind() == "A_Indices") {
      add_indices(step.fields(), subscripts);
    } else {
      step.as("String").ignore();
    }
  }
  return column;
}

List<Assignment> Lowering::assignments(const Raw& targets) {
  const std::span<Assignment> all = arena_.array<Assignment>(targets.size());
  size_t count = 0;
  for (auto next = targets.begin(); next != targets.end(); ++count) {
    // `(a, b) = value` arrives as one target after another, of which the first holds the value.
    const Raw& value = (*next).as("ResTarget")["val"];
    const bool several = value.kind() == "MultiAssignRef";
    const std::span<Path> columns = arena_.array<Path>(several ? value.fields()["ncolumns"].number() : 1);
    ExprList subscripts = expr_list();
    for (size_t i = 0; i < columns.size(); ++i, ++next) {
      if (next == targets.end()) value.refuse_kind();
      const Raw& fields = (*next).as("ResTarget");
      columns[i] = arena_.list({target(fields, subscripts)});
      all[count].partial = all[count].partial || fields["indirection"].size() > 0;
      if (several && fields["val"].as("MultiAssignRef")["colno"].number() > 1) fields["val"].ignore();
    }
    all[count].targets = columns;
    all[count].subscripts = arena_.list(subscripts);
    all[count].value = expr(several ? value.fields()["source"] : value);
  }
  return all.first(count);
}

const Expr* Lowering::conflict_key(const Raw& fields) {
  fields.ignore({"collation", "opclass", "ordering", "nulls_ordering"});
  if (const Raw& expression = fields["expr"]) return expr(expression);
  const std::string_view column = fields["name"].text();
  const Span span = locator_.name_from(column, last_place_.begin);
  return make(span, ColumnRef{arena_.list({Name{column, span}})});
}

Upsert Lowering::upsert(const Raw& fields) {
  fields.expect("action", {"ONCONFLICT_NOTHING", "ONCONFLICT_UPDATE"});
  Upsert upsert{place(fields)};
  if (const Raw& key = fields["infer"]) {
    const Span span = place(key);
    upsert.target = each(key["indexElems"], [this](const Raw& node) { return conflict_key(node.as("IndexElem")); });
    upsert.target_where = optional_expr(key["whereClause"]);
    if (const Raw& constraint = key["conname"]) {
      upsert.constraint = Name{constraint.text(), locator_.name_from(constraint.text(), span.begin)};
    }
  }
  upsert.assignments = assignments(fields["targetList"]);
  upsert.where = optional_expr(fields["whereClause"]);
  return upsert;
}

Insert Lowering::insert(const Raw& fields) {
  expect_overriding(fields);
  Insert insert{std::get<TableRef>(table(fields["relation"]).node)};
  ExprList subscripts = expr_list();
  insert.columns = each(fields["cols"], [&](const Raw& node) { return target(node.as("ResTarget"), subscripts); });
  insert.subscripts = arena_.list(subscripts);
  if (const Raw& source = fields["selectStmt"]) insert.source = query(source);
  if (const Raw& conflict = fields["onConflictClause"]) insert.upserts = arena_.list({upsert(conflict)});
  insert.returning = outputs(fields["returningList"]);
  return insert;
}

From Lowering::written_table(const Raw& fields) {
  return arena_.list<const FromItem*>({arena_.make(table(fields["relation"]))});
}

Update Lowering::update(const Raw& fields) {
  return {.tables = written_table(fields),
          .assignments = assignments(fields["targetList"]),
          .from = from(fields["fromClause"]),
          .where = optional_expr(fields["whereClause"]),
          .returning = outputs(fields["returningList"])};
}

Delete Lowering::delete_from(const Raw& fields) {
  return {.tables = written_table(fields),
          .from = from(fields["usingClause"]),
          .where = optional_expr(fields["whereClause"]),
          .returning = outputs(fields["returningList"])};
}

MergeBranch Lowering::merge_branch(const Raw& fields) {
  expect_overriding(fields);
  MergeBranch branch;
  branch.match = fields["matched"].flag() ? MergeMatch::Matched : MergeMatch::NotMatchedByTarget;
  branch.action = fields.choose<MergeAction>("commandType", {{"CMD_NOTHING", MergeAction::Nothing},
                                                             {"CMD_INSERT", MergeAction::Insert},
                                                             {"CMD_UPDATE", MergeAction::Update},
                                                             {"CMD_DELETE", MergeAction::Delete}});
  branch.condition = optional_expr(fields["condition"]);
  if (branch.action == MergeAction::Update) branch.assignments = assignments(fields["targetList"]);
  if (branch.action == MergeAction::Insert) {
    ExprList subscripts = expr_list();
    branch.columns =
        each(fields["targetList"], [&](const Raw& node) { return target(node.as("ResTarget"), subscripts); });
    if (!subscripts.empty()) {
      refuse(FaultKind::Unsupported, subscripts.front()->span, "cannot analyse a subscript in MERGE's column list",
             "insert the whole array");
    }
    branch.values = exprs(fields["values"]);
  }
  return branch;
}

Merge Lowering::merge(const Raw& fields) {
  const auto branch = [this](const Raw& node) { return merge_branch(node.as("MergeWhenClause")); };
  return {std::get<TableRef>(table(fields["relation"]).node), from_item(fields["sourceRelation"]),
          expr(fields["joinCondition"]), each(fields["mergeWhenClauses"], branch)};
}

}  // namespace guard::sql::postgres

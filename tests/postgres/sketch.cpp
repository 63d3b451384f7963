#include "tests/postgres/sketch.h"

namespace guard::sql {
namespace {

struct Sketcher {
  // Each part that is not empty, after a space.
  template <class... Parts>
  std::string all(const Parts&... parts) {
    std::string text;
    for (const std::string& part : {of(parts)...}) text += text.empty() || part.empty() ? part : " " + part;
    return text;
  }
  template <class... Parts>
  std::string node(std::string_view head, const Parts&... parts) {
    return std::string(head) + "(" + all(parts...) + ")";
  }
  template <class Part>
  std::string clause(std::string_view head, const Part& part) {
    return of(part).empty() ? "" : node(head, part);
  }
  static std::string flag(std::string_view word, bool set) { return std::string(set ? word : ""); }
  template <class Enum>
  static std::string word(Enum value, std::initializer_list<std::string_view> words) {
    return std::string(words.begin()[static_cast<size_t>(value)]);
  }

  template <class T>
  std::string of(List<T> items) {
    std::string text;
    for (const T& item : items) text = all(text, item);
    return text;
  }
  template <class T>
  std::string of(const T* pointer) {
    return pointer == nullptr ? "" : of(*pointer);
  }
  template <class... T>
  std::string of(const std::variant<T...>& choice) {
    return std::visit([this](const auto& chosen) { return this->of(chosen); }, choice);
  }
  static std::string of(const std::string& text) { return text; }
  static std::string of(const Name& name) { return std::string(name.text); }
  static std::string of(Path path) { return sketch(path); }
  static std::string of(const TypeName& type) { return sketch(type.path) + flag("[]", type.array); }

  std::string of(const Expr& expr) { return of(expr.node); }
  static std::string of(const Literal& literal) {
    return word(literal.kind, {"null", "", "", "decimal:", "float:", "'", "bytes:"}) + std::string(literal.text);
  }
  static std::string of(DefaultValue /*unused*/) { return "default"; }
  static std::string of(const Placeholder& placeholder) { return "$" + std::to_string(placeholder.number); }
  static std::string of(const ColumnRef& column) { return sketch(column.path); }
  static std::string of(const Star& star) { return sketch(star.qualifier) + "*"; }
  std::string of(const FieldAccess& access) { return node("field", access.base, access.field); }
  std::string of(const Call& call) {
    return node(sketch(call.name) + flag("!", call.form == CallForm::Keyword), call.arguments,
                clause(call.windowed ? "over" : "with", call.clauses));
  }
  std::string of(const Operation& operation) {
    return node(word(operation.op, {"and", "or", "not", "equal", "compare", "test", "in", "notin", "any", "match",
                                    "arithmetic", "concat", "row", "array", "subscript", "collate", "other"}) +
                    sketch(operation.symbol),
                operation.operands);
  }
  std::string of(const When& branch) { return node("when", branch.condition, branch.result); }
  std::string of(const Case& choice) { return node("case", choice.subject, choice.branches, choice.otherwise); }
  std::string of(const Cast& cast) { return node("cast", cast.operand, cast.type); }
  std::string of(const Subquery& inner) {
    return node(word(inner.kind, {"scalar", "exists", "array", "rows"}), inner.query);
  }
  static std::string of(const Variable& /*unused*/) { return "variable"; }
  static std::string of(const InsertedValue& /*unused*/) { return "inserted"; }

  std::string of(const FromItem& item) { return of(item.node); }
  std::string of(const Alias& alias) { return clause("as", all(alias.name, alias.columns)); }
  std::string of(const TableRef& table) {
    return all(flag("only", table.only), table.name, table.alias, table.arguments);
  }
  std::string of(const DerivedTable& table) {
    return node(table.lateral ? "lateral" : "derived", table.query, table.alias);
  }
  std::string of(const ColumnDefinition& column) { return of(column.name) + ":" + of(column.type); }
  std::string of(const TableFunction::Entry& entry) { return all(entry.call, entry.columns); }
  std::string of(const TableFunction& function) {
    return node("function", function.entries, flag("ordinality", function.with_ordinality), function.alias);
  }
  std::string of(const Join& join) {
    return node(word(join.kind, {"join", "left", "right", "full"}), flag("natural", join.natural.has_value()),
                join.left, join.right, join.on, clause("using", all(join.using_columns, join.using_alias)), join.alias);
  }

  std::string of(const Output& output) { return all(output.value, clause("as", output.alias)); }
  std::string of(const Select& select) {
    return all(flag("distinct", select.distinct), clause("on", select.distinct_on), select.outputs,
               clause("from", select.from), clause("where", select.where),
               clause(select.grouping_sets ? "sets" : "group", select.group_by), clause("having", select.having),
               clause("window", select.windows));
  }
  std::string of(const Values& values) { return node("values", values.rows); }
  std::string of(const SetOperation& both) {
    return node(word(both.op, {"unionall", "union", "intersect", "except"}), both.left, both.right);
  }
  std::string of(const Nested& nested) { return node("nested", nested.query); }
  std::string of(const Assignment& set) {
    return node(set.partial ? "patch" : "set", set.targets, set.subscripts, set.value);
  }
  std::string of(const Upsert& upsert) {
    return node("conflict", upsert.target, upsert.target_where, upsert.constraint, upsert.assignments, upsert.where);
  }
  std::string of(const Insert& insert) {
    return node("insert", insert.table, insert.columns, insert.subscripts, insert.source, insert.upserts,
                insert.returning);
  }
  std::string of(const Update& update) {
    return node("update", update.tables, update.assignments, update.from, update.where, update.returning);
  }
  std::string of(const Delete& erase) { return node("delete", erase.tables, erase.from, erase.where, erase.returning); }
  std::string of(const MergeBranch& branch) {
    return node(word(branch.action, {"nothing", "insert", "update", "delete"}),
                flag("matched", branch.match == MergeMatch::Matched), branch.condition, branch.assignments,
                branch.columns, branch.values);
  }
  std::string of(const Merge& merge) { return node("merge", merge.table, merge.source, merge.on, merge.branches); }
  std::string of(const Cte& cte) {
    return node("cte", cte.name, cte.columns, cte.query, cte.compared_columns, cte.added_columns);
  }
  std::string of(const RowLock& lock) { return node("lock", lock.tables); }
  std::string of(const Query& query) {
    return all(flag("recursive", query.recursive), query.ctes, query.body, flag("into", query.into.has_value()),
               clause("order", query.order_by), clause("limit", query.limit), clause("offset", query.offset),
               query.locks);
  }
};

}  // namespace

std::string sketch(const Query& query) { return Sketcher().of(query); }

std::string sketch(Path path) {
  std::string text;
  for (const Name& part : path) text.append(&part == path.data() ? "" : ".").append(part.text);
  return text;
}

}  // namespace guard::sql

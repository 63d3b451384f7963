#include "src/resolve/calls.h"

#include <fmt/core.h>

#include <algorithm>

#include "grammar/sql/ddl/cast_symbol.h"
#include "src/base/text.h"
#include "src/resolve/expressions.h"
#include "src/resolve/fields.h"
#include "src/resolve/names.h"
#include "src/resolve/queries.h"
#include "src/resolve/rows.h"
#include "src/resolve/tables.h"
#include "src/resolve/typing.h"

namespace guard::resolve {
namespace {

using catalog::Function;

bool comes_with_extension(const Context& context, std::string_view name) {
  if (!context.postgres() || context.setting.catalog == nullptr) return false;
  return std::ranges::any_of(sql::find_extension_members(name), [&](const sql::ExtensionMember& member) {
    return context.setting.catalog->has_extension(member.extension);
  });
}

Step function_step(const Context& context, const Function& function) {
  return {.kind = StepKind::Function,
          .name = function.name,
          .defined_at = function.location,
          .as_caller = function.as_caller,
          .trusted = context.policy.allows_function(function.schema, function.name, true)};
}

void enter_body(Context& context, const Function& function, Span span) {
  if (context.shallow) return;
  const Excursion into(context, span, function_step(context, function), &function.body);
  if (std::exchange(context.memo<const Function>(&function), &function) == nullptr) {
    resolve_body(context, function.body, context.make<Scope>(nullptr));
  }
}

void enter_function(Context& context, const Function& function, Span span) {
  // A trigger is judged by what it touches, in whatever language; a statement may call only plain SQL unasked.
  const bool analysed = !function.body.opaque && (function.sql_language || context.in_trigger());
  context.reach.functions.push_back({.schema = function.schema,
                                     .name = function.name,
                                     .trust = analysed ? FunctionTrust::Analysed : FunctionTrust::Opaque,
                                     .origin = context.origin(span),
                                     .defined_at = function.location});
  enter_body(context, function, span);
}

// Null unless it returns a table's rows, and its body is not held to the policy.
Range* rows_returned_by(Context& context, const Function& function, Span span) {
  if (function.result_relation == nullptr || context.shallow ||
      !(function.body.opaque || context.policy.allows_function(function.schema, function.name, true))) {
    return nullptr;
  }
  Step step = function_step(context, function);
  step.as_caller = step.trusted = false;
  const Excursion via(context, span, std::move(step));
  const bool outer = std::exchange(context.rows_vouched_for, true);
  Table& table = open_table(context, *function.result_relation, span);
  context.rows_vouched_for = outer;
  return &range_over(context, table, function.name);
}

// For a call whose result is not followed column by column.
void read_returned_rows(Context& context, const Function& function, Span span) {
  if (Range* rows = rows_returned_by(context, function, span))
    read_whole_row(context, *rows, {span, ColumnVia::WholeRow});
}

// The one of several overloads that can stand for them all, because they return the same table's rows. Or null.
const Function* representative(std::span<const Function* const> overloads) {
  if (overloads.size() == 1) return overloads.front();
  const auto is_like_first = [&](const Function* each) {
    const Function& first = *overloads.front();
    return each->result_relation != nullptr && each->result_relation == first.result_relation &&
           each->schema == first.schema;
  };
  if (overloads.empty() || !std::ranges::all_of(overloads, is_like_first)) return nullptr;
  return *std::ranges::max_element(overloads, {}, [](const Function* each) { return each->body.opaque; });
}

void note_kind(Context& context, Scope& scope, bool aggregates, bool multiplies_rows) {
  scope.block->aggregates = scope.block->aggregates || aggregates;
  if (multiplies_rows) ++context.row_multiplying_calls;
}

// What a call could mean, before its arguments are looked at.
struct Callee {
  const sql::Builtin* builtin = nullptr;
  bool reachable = false;  // whether this spelling can mean `builtin`
  std::vector<const Function*> functions;

  bool may_aggregate() const {
    if (!functions.empty()) return std::ranges::any_of(functions, &Function::aggregate) || is_aggregate();
    return !reachable || is_aggregate();
  }
  bool is_aggregate() const {
    return reachable && (builtin->kind == sql::FunctionKind::Aggregate || builtin->kind == sql::FunctionKind::Window);
  }
};

Callee find_callee(const Context& context, const sql::Call& call) {
  const std::string_view schema = sql::qualified(call.name).schema;
  const std::string_view name = call.name.back().text;
  Callee callee;
  callee.builtin = context.postgres() ? sql::find_function(context.dialect(), name)
                                      : sql::find_function(context.dialect(), ascii_lower(name));
  callee.reachable = callee.builtin != nullptr && call.form != sql::CallForm::MaybeStored &&
                     (schema.empty() || (context.postgres() && schema == "pg_catalog"));
  // Only PostgreSQL lets a schema overload a built-in.
  const bool overloadable = context.postgres() ? call.form != sql::CallForm::Keyword : !callee.reachable;
  if (context.setting.catalog != nullptr && overloadable) {
    callee.functions = context.setting.catalog->find_functions(schema, name, context.viewpoint());
    // An ordered-set aggregate takes more arguments than its parentheses hold.
    std::erase_if(callee.functions, [&](const Function* function) {
      const size_t count = call.arguments.size();
      return !function->aggregate && (count < function->required_arguments || count > function->most_arguments);
    });
  }
  return callee;
}

void apply(Context& context, const sql::Call& call, const Callee& callee, Called& called, Scope& scope, Span span) {
  const Span name_span =
      call.name.front().span.begin != 0 || !call.name.front().span.empty() ? span_of(call.name) : span;
  const std::string_view name = call.name.back().text;
  called.name = name;
  for (const Function* function : callee.functions) enter_function(context, *function, name_span);

  // `name(value)` is a cast, if a type has that name and no function does.
  const catalog::Catalog* catalog = context.setting.catalog;
  if (context.postgres() && catalog != nullptr && callee.builtin == nullptr && callee.functions.empty() &&
      called.arguments.size() == 1 && catalog->find_type(sql::qualified(call.name).schema, name)) {
    return;
  }

  const bool from_extension = !callee.reachable && comes_with_extension(context, name);
  if (callee.reachable || callee.functions.empty()) {
    FunctionUse& use = context.reach.functions.emplace_back();
    if (!callee.reachable) use.schema = sql::qualified(call.name).schema;
    use.name.append(callee.reachable ? callee.builtin->name : name);
    use.origin = context.origin(name_span);
    use.maybe_stored = call.form == sql::CallForm::MaybeStored;
    if (callee.builtin != nullptr && !callee.builtin->harmless) {
      use.trust = FunctionTrust::Dangerous;
    } else if (callee.reachable || from_extension) {
      use.trust = FunctionTrust::Harmless;
    }
  }

  const bool returns_set =
      callee.reachable ? callee.builtin->kind == sql::FunctionKind::SetReturning : callee.functions.empty();
  note_kind(context, scope, call.windowed || callee.may_aggregate(),
            returns_set || std::ranges::any_of(callee.functions, &Function::returns_set));
  if (callee.reachable && callee.functions.empty()) {
    called.builtin = callee.builtin;
    called.value = call_result(context.dialect(), *callee.builtin, called.arguments);
  } else if (const Function* function = callee.reachable ? nullptr : representative(callee.functions)) {
    called.function = function;
    called.value = typed(function->returns, true);
  } else {
    for (const Function* overload : callee.functions) read_returned_rows(context, *overload, span);
  }
}

// MATCH on one column of a full-text table can search its other columns too.
void read_searched_row(Context& context, const Called& called, Span span) {
  for (const Value& argument : called.arguments) {
    if (argument.table == nullptr || argument.table->relation == nullptr || !argument.table->relation->is_virtual)
      continue;
    read_whole_row(context, range_over(context, *argument.table, {}), {span, ColumnVia::WholeRow, false});
  }
}

// MySQL's XPath reads the session's variables, as `$@name`. Only a trigger may use those.
void check_xpath(Context& context, const sql::Expr& xpath) {
  const auto* literal = std::get_if<sql::Literal>(&xpath.node);
  const bool plain = literal != nullptr && literal->kind == sql::LiteralKind::String &&
                     literal->text.find('$') == std::string_view::npos;
  if (plain || context.in_trigger()) return;
  context.problem(ProblemKind::Unsupported, xpath.span, "this XPath could read a session variable",
                  "write it as one string with no `$`");
}

// The regclass in nextval('name'::regclass) is only how that function takes its argument.
const sql::Expr* without_catalog_cast(const Context& context, const sql::Expr* argument) {
  const auto* cast = std::get_if<sql::Cast>(&argument->node);
  const bool is_name =
      cast != nullptr && !cast->type.path.empty() && std::holds_alternative<sql::Literal>(cast->operand->node);
  return is_name && sql::is_catalog_type(context.dialect(), cast->type.path.back().text) ? cast->operand : argument;
}

void add_listed_fields(Range& range, std::string_view names) {
  bool hidden = false;
  while (!(names = trim(names)).empty()) {
    const size_t end = std::min(names.find_first_of(" |"), names.size());
    hidden = hidden || end == 0;
    if (end != 0) range.fields().push_back({.name = names.substr(0, end), .hidden = hidden});
    names.remove_prefix(std::max<size_t>(end, 1));
  }
}

}  // namespace

Called resolve_call(Context& context, const sql::Call& call, Scope& scope, Span span) {
  const Callee callee = find_callee(context, call);
  Called called(context.memory);
  {
    const Excursion inside(context, span);
    context.at.in_aggregate = context.at.in_aggregate || callee.may_aggregate();
    if (callee.is_aggregate() && !call.windowed) context.at.aggregating = &scope;
    const bool dangerous = callee.reachable && !callee.builtin->harmless;
    called.arguments.reserve(call.arguments.size());
    for (const sql::Expr* argument : call.arguments) {
      called.arguments.push_back(
          resolve_expr(context, dangerous ? *without_catalog_cast(context, argument) : *argument, scope));
    }
    resolve_all(context, call.clauses, scope);
  }
  apply(context, call, callee, called, scope, span);
  if (called.builtin == nullptr) return called;
  if (context.sqlite() && called.builtin->name == "match") read_searched_row(context, called, span);
  if (context.mysql_family() && call.arguments.size() > 1 &&
      is_one_of(called.builtin->name, {"extractvalue", "updatexml"})) {
    check_xpath(context, *call.arguments[1]);
  }
  if (called.builtin->nulls == sql::Nulls::IfEveryArgument) {
    const auto known = std::ranges::find_if(called.arguments, [](const Value& each) { return each.column != nullptr; });
    if (known == called.arguments.end()) return called;
    for (const Value& argument : called.arguments) expect(context, argument, known->declared);
  }
  return called;
}

Called resolve_callee(Context& context, const sql::Call& call, Scope& scope, Span span) {
  Called called(context.memory);
  called.arguments.resize(call.arguments.size());
  apply(context, call, find_callee(context, call), called, scope, span);
  return called;
}

void call_by_name(Context& context, sql::Path name, Scope& scope, Span span) {
  const sql::Expr* const argument = nullptr;
  const Called called = resolve_callee(context, {.name = name, .arguments = {&argument, 1}}, scope, span);
  if (called.function != nullptr) read_returned_rows(context, *called.function, span);
}

bool resolve_operator(Context& context, sql::Path symbol) {
  const std::string_view schema = sql::qualified(symbol).schema;
  const std::string_view text = symbol.back().text;
  const Span span = span_of(symbol);
  const bool builtin = (schema.empty() || schema == "pg_catalog") && sql::is_postgres_operator(text);
  std::vector<const Function*> own;
  if (context.setting.catalog != nullptr && schema != "pg_catalog") own = context.setting.catalog->find_operators(text);
  const bool all_known = std::erase(own, nullptr) == 0;
  for (const Function* function : own) {
    enter_function(context, *function, span);
    read_returned_rows(context, *function, span);
  }
  const bool known = all_known && (builtin || !own.empty() || comes_with_extension(context, text));
  if (!known && !context.policy.allows_function({}, text, true)) {
    context.problem(
        ProblemKind::Unsupported, span,
        fmt::format("operator `{}` is not one of PostgreSQL's own, so it could run any function", spelling_of(symbol)),
        fmt::format("give a `schema` that creates it, or vouch for it in the policy: allow-function \"{}\"", text));
  }
  return builtin && own.empty();
}

void follow_casts(Context& context, const Value& operand, const sql::TypeName& type, Span span) {
  if (!context.postgres() || context.setting.catalog == nullptr || type.path.empty()) return;
  const std::string_view target = type.path.back().text;
  // A schema's cast starts or ends at a type of its own. An enum passes for text.
  const bool maybe_own = operand.column != nullptr && !operand.column->declared_type.empty()
                             ? !sql::find_type(context.dialect(), operand.column->declared_type)
                             : operand.placeholder < 0 && !operand.adaptable;
  const bool from_own = maybe_own && (operand.type.kind == TypeKind::Any || operand.type.kind == TypeKind::Text);
  if (!from_own && sql::find_type(context.dialect(), target)) return;
  for (const Function* function : context.setting.catalog->find_operators(sql::ddl::cast_symbol(target))) {
    if (function == nullptr) continue;
    enter_body(context, *function, span);
    read_returned_rows(context, *function, span);
  }
}

Range* rows_handed_out(Context& context, const Called& called, Span span) {
  return called.function != nullptr ? rows_returned_by(context, *called.function, span) : nullptr;
}

Range& result_fields(Context& context, const Called& called, Span span) {
  if (Range* rows = rows_handed_out(context, called, span)) return *rows;
  Range& range = context.make<Range>();
  range.name = called.name;
  const auto add = [&](const catalog::Column& column) {
    range.fields().push_back({column.name, typed(column.type, true)});
  };
  if (called.function != nullptr && called.function->result_relation != nullptr) {
    for (const catalog::Column* column : called.function->result_relation->columns) add(*column);
  } else if (called.function != nullptr && !called.function->result_columns.empty()) {
    std::ranges::for_each(called.function->result_columns, add);
  } else if (called.builtin != nullptr && !called.builtin->columns.empty()) {
    add_listed_fields(range, called.builtin->columns);
    if (range.fields().size() == 1) range.fields().front().value = typed(called.value.type, true);
    // Any table's column of that name would come first.
    if (context.sqlite()) range.fields().push_back({.name = "rowid", .hidden = true, .assumed = true});
  } else if (called.builtin != nullptr && called.builtin->name == "unnest") {
    for (const Value& array : called.arguments) {
      range.fields().push_back({.name = called.arguments.size() > 1 ? "unnest" : "",
                                .value = typed({array.type.array ? array.type.kind : TypeKind::Any}, true)});
      // An array of rows spreads into their columns.
      range.open = range.open || !array.type.array || array.type.kind == TypeKind::Any;
    }
  } else {
    range.fields().push_back({.value = typed(called.value.type, true)});
    const bool gives_record = called.builtin == nullptr ||
                              called.builtin->name.find("record") != std::string_view::npos ||
                              called.builtin->returns != sql::Returns::Fixed;
    range.open = gives_record && called.value.type.kind == TypeKind::Any;
  }
  return range;
}

void resolve_body(Context& context, const catalog::Body& body, Scope& scope) {
  scope.lenient = true;
  for (const sql::Query* statement : body.statements) resolve_query(context, *statement, &scope, {});
}

}  // namespace guard::resolve

#include "grammar/sql/ddl/variables.h"

#include "src/base/text.h"

namespace guard::sql::ddl {
namespace {

constexpr size_t most_strings = 16;
constexpr size_t longest_string = size_t{16} << 10;

Variables::Strings unknown_string() { return Variables::Value().strings; }

// In lower case; empty for an expression that is no variable.
std::string variable_named(const Expr& expression) {
  if (const auto* user = std::get_if<Variable>(&expression.node))
    return !user->system && user->assigned == nullptr ? "@" + ascii_lower(user->name.text) : "";
  const auto* local = std::get_if<ColumnRef>(&expression.node);
  return local != nullptr && local->path.size() == 1 ? ascii_lower(local->path[0].text) : "";
}

bool aggregates(const Expr* expression) {
  if (expression == nullptr) return false;
  const auto& node = expression->node;
  if (const auto* call = std::get_if<Call>(&node)) {
    return is_one_of(function_called(*expression), {"count", "max", "min", "sum", "group_concat"}) ||
           std::ranges::any_of(call->arguments, aggregates);
  }
  if (const auto* choice = std::get_if<Case>(&node))
    return aggregates(choice->subject) || std::ranges::any_of(choice->branches, aggregates, &When::condition);
  if (const auto* variable = std::get_if<Variable>(&node)) return aggregates(variable->assigned);
  const auto* operation = std::get_if<Operation>(&node);
  return operation != nullptr && std::ranges::any_of(operation->operands, aggregates);
}

}  // namespace

Variables::Value Variables::value_of(const Expr* expression) {
  if (expression == nullptr) return {};
  return {strings_of(expression, nullptr), finding(*expression), constant(*expression) == current_schema};
}

Variables::Value Variables::value_of(const Query* query) {
  const auto* select = query != nullptr ? std::get_if<Select>(&query->body) : nullptr;
  return select != nullptr ? Value{strings_of(*select), finding(*select)} : Value();
}

Variables::Value Variables::value_of(const std::string& variable) const {
  const auto found = scope_.find(ascii_lower(variable));
  return found != scope_.end() ? found->second : Value();
}

void Variables::assign(const std::string& variable, Value value, const Condition* condition) {
  Value& held = scope_.try_emplace(ascii_lower(variable), Value{.strings = {}}).first->second;
  if (condition != nullptr) {
    const Condition* skipped = negation(condition, arena());
    Strings strings;
    add(strings, std::move(value.strings), condition);
    add(strings, std::move(held.strings), skipped);
    value.strings = std::move(strings);
    value.is_current_schema = false;
    value.finding.holds =
        either(both(condition, value.finding.holds, arena()), both(skipped, &unknown_condition, arena()), arena());
  }
  held = std::move(value);
  if (variable.starts_with('@')) set_since_call_.insert(ascii_lower(variable));
}

// Null if it always has a row.
const Condition* Variables::has_result(const Query* query) {
  const auto* select = query != nullptr ? std::get_if<Select>(&query->body) : nullptr;
  if (select == nullptr || query->offset != nullptr || select->having != nullptr) return &unknown_condition;
  const bool one_row = select->group_by.empty() && std::ranges::any_of(select->outputs, aggregates, &Output::value);
  return one_row ? nullptr : has_rows(*select);
}

void Variables::select_into(const std::string& variable, const Query* query, const Condition* condition) {
  const auto held = scope_.find(ascii_lower(variable));
  const bool holds_null = held == scope_.end() || held->second.strings.empty();
  assign(variable, value_of(query), holds_null ? condition : both(condition, has_result(query), arena()));
}

void Variables::lend(const Expr& argument) {
  const auto held = scope_.find(variable_named(argument));
  if (held != scope_.end() && !held->first.empty() && !held->second.is_current_schema) held->second = {};
}

void Variables::forget_those_of(const Variables& other) {
  for (const auto& [name, value] : other.scope_) scope_[name] = {};
}

void Variables::forget_after_call() {
  for (const std::string& name : std::exchange(set_since_call_, {})) {
    const auto held = scope_.find(name);
    if (held == scope_.end()) continue;
    held->second.finding = {};
    if (set_by_routines_.contains(name) && !held->second.is_current_schema) held->second = {};
  }
}

void Variables::leave_routine(Scope outer) {
  for (const auto& [name, value] : std::exchange(scope_, std::move(outer))) {
    if (!name.starts_with('@')) continue;
    set_by_routines_.insert(name);
    set_since_call_.insert(name);
  }
}

const Variables::Value* Variables::held_in(const Expr& variable) const {
  const std::string name = variable_named(variable);
  const auto found = name.empty() ? scope_.end() : scope_.find(name);
  return found != scope_.end() ? &found->second : nullptr;
}

Finding Variables::finding_in_variable(const Expr& variable) {
  const Value* value = held_in(variable);
  return value != nullptr ? value->finding : Finding();
}

std::string_view Variables::constant(const Expr& expression) {
  const Value* value = held_in(expression);
  if (value == nullptr) return ConditionReader::constant(expression);
  if (value->is_current_schema) return current_schema;
  return value->strings.size() == 1 && value->strings[0].constant && value->strings[0].condition == nullptr
             ? value->strings[0].text
             : std::string_view();
}

void Variables::add(Strings& to, Strings more, const Condition* condition) {
  for (String& string : more) {
    string.condition = both(condition, string.condition, arena());
    to.push_back(std::move(string));
  }
  if (to.size() > most_strings) to = unknown_string();
}

Variables::Strings Variables::of_choice(List<When> branches, const Expr* otherwise, Branches choice,
                                        const Condition* rows) {
  Strings strings;
  for (const When& branch : branches) {
    const Condition* taken = choice.when(condition(branch.condition, rows), arena());
    add(strings, strings_of(branch.result, rows), taken);
  }
  if (otherwise != nullptr) add(strings, strings_of(otherwise, rows), choice.otherwise());
  return strings;
}

Variables::Strings Variables::concatenation(Exprs parts, const Condition* rows) {
  Strings joined(1);
  for (const Expr* part : parts) {
    Strings longer;
    for (const String& tail : strings_of(part, rows)) {
      for (const String& head : joined) {
        longer.push_back(
            {head.text + tail.text, head.constant && tail.constant, both(head.condition, tail.condition, arena())});
      }
    }
    const auto too_long = [](const String& string) { return string.text.size() > longest_string; };
    if (longer.size() > most_strings || std::ranges::any_of(longer, too_long)) return unknown_string();
    joined = std::move(longer);
  }
  return joined;
}

Variables::Strings Variables::of_call(const Call& call, const Condition* rows) {
  const std::string name = ascii_lower(call.name.back().text);
  const Exprs arguments = call.arguments;
  if (name == "if" && arguments.size() == 3) {
    return of_choice(std::array{When{arguments[0], arguments[1]}}, arguments[2], Branches(), rows);
  }
  if (name == "concat") return concatenation(arguments, rows);
  if (name != "ifnull" && name != "coalesce") return unknown_string();
  Strings strings;
  Branches choice;
  for (const Expr* argument : arguments) {
    const Finding present = finding(*argument, rows);
    const Condition* taken = choice.when(present.by_null ? present.holds : &unknown_condition, arena());
    add(strings, strings_of(argument, rows), taken);
  }
  return strings;
}

Variables::Strings Variables::strings_of(const Select& select) {
  return select.outputs.size() == 1 ? strings_of(select.outputs[0].value, has_rows(select)) : unknown_string();
}

Variables::Strings Variables::strings_of(const Expr* expression, const Condition* rows) {
  const auto& node = expression->node;
  if (const Value* value = held_in(*expression)) return value->strings;
  if (const auto* literal = std::get_if<Literal>(&node)) {
    if (literal->kind == LiteralKind::Bytes) return unknown_string();
    return literal->kind == LiteralKind::Null ? Strings() : Strings{{std::string(literal->text)}};
  }
  if (const auto* variable = std::get_if<Variable>(&node); variable != nullptr && variable->assigned != nullptr) {
    return strings_of(variable->assigned, rows);
  }
  if (const auto* call = std::get_if<Call>(&node)) return of_call(*call, rows);
  if (const auto* choice = std::get_if<Case>(&node)) {
    return of_choice(choice->branches, choice->otherwise,
                     Branches(choice->subject != nullptr ? &unknown_condition : nullptr), rows);
  }
  const auto* subquery = std::get_if<Subquery>(&node);
  const auto* select = subquery != nullptr ? std::get_if<Select>(&subquery->query->body) : nullptr;
  return select != nullptr ? strings_of(*select) : unknown_string();
}

}  // namespace guard::sql::ddl

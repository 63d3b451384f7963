#include "grammar/sql/ddl/string_values.h"

#include "src/base/text.h"

namespace guard::sql::ddl {
namespace {

constexpr size_t most_values = 16;
constexpr size_t longest_value = size_t{16} << 10;

}  // namespace

StringValues::Values StringValues::of(const std::string& variable) const {
  const auto found = variables_.find(ascii_lower(variable));
  return found != variables_.end() ? found->second : unknown();
}

void StringValues::assign(const std::string& variable, Values values, bool surely) {
  Values& held = variables_[ascii_lower(variable)];
  if (!surely) values.insert(values.end(), held.begin(), held.end());
  held = values.size() <= most_values ? std::move(values) : unknown();
}

StringValues::Values StringValues::any_of(Exprs expressions) const {
  Values values;
  for (const Expr* expression : expressions) {
    for (Value& value : of(expression)) values.push_back(std::move(value));
    if (values.size() > most_values) return unknown();
  }
  return values;
}

StringValues::Values StringValues::of_call(const Call& call) const {
  const std::string name = ascii_lower(call.name.back().text);
  if (name == "if" && call.arguments.size() == 3) return any_of(call.arguments.subspan(1));
  if (name == "ifnull" || name == "coalesce") return any_of(call.arguments);
  if (name != "concat") return unknown();
  Values joined(1);
  for (const Expr* argument : call.arguments) {
    Values longer;
    for (const Value& tail : of(argument)) {
      for (const Value& head : joined) longer.push_back({head.text + tail.text, head.constant && tail.constant});
    }
    const auto too_long = [](const Value& value) { return value.text.size() > longest_value; };
    if (longer.size() > most_values || std::ranges::any_of(longer, too_long)) return unknown();
    joined = std::move(longer);
  }
  return joined;
}

StringValues::Values StringValues::of(const Expr* expression) const {
  if (expression == nullptr) return unknown();
  const auto& node = expression->node;
  if (const auto* literal = std::get_if<Literal>(&node)) {
    if (literal->kind == LiteralKind::Bytes) return unknown();
    return literal->kind == LiteralKind::Null ? Values() : Values{{std::string(literal->text)}};
  }
  if (const auto* variable = std::get_if<Variable>(&node)) {
    return variable->assigned != nullptr ? of(variable->assigned) : of("@" + std::string(variable->name.text));
  }
  if (const auto* local = std::get_if<ColumnRef>(&node)) return of(std::string(local->path.back().text));
  if (const auto* call = std::get_if<Call>(&node)) return of_call(*call);
  if (const auto* choice = std::get_if<Case>(&node)) {
    std::vector<const Expr*> results;
    for (const When& branch : choice->branches) results.push_back(branch.result);
    if (choice->otherwise != nullptr) results.push_back(choice->otherwise);
    return any_of(results);
  }
  const auto* subquery = std::get_if<Subquery>(&node);
  const auto* select = subquery != nullptr ? std::get_if<Select>(&subquery->query->body) : nullptr;
  return select != nullptr && select->outputs.size() == 1 ? of(select->outputs[0].value) : unknown();
}

}  // namespace guard::sql::ddl

#include "grammar/sql/ddl/condition.h"

#include <utility>

namespace guard::sql::ddl {
namespace {

const Condition* combined(Condition::Form form, const Condition* first, const Condition* second, Arena& arena) {
  constexpr int largest = 400;
  const int size = 1 + first->size + (second != nullptr ? second->size : 0);
  if (first == &unknown_condition || size > largest) return &unknown_condition;
  return arena.make(Condition{.form = form, .size = static_cast<uint16_t>(size), .first = first, .second = second});
}

}  // namespace

const Condition* both(const Condition* outer, const Condition* inner, Arena& arena) {
  if (outer == nullptr || inner == nullptr) return outer == nullptr ? inner : outer;
  return combined(Condition::Form::Both, outer, inner, arena);
}

const Condition* negation(const Condition* condition, Arena& arena) {
  return condition == nullptr ? &unknown_condition : combined(Condition::Form::Not, condition, nullptr, arena);
}

const Condition* either(const Condition* one, const Condition* other, Arena& arena) {
  return negation(both(negation(one, arena), negation(other, arena), arena), arena);
}

const Condition* Branches::when(const Condition* test, Arena& arena) {
  return both(std::exchange(untaken_, both(untaken_, negation(test, arena), arena)), test, arena);
}

}  // namespace guard::sql::ddl

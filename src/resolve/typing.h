#pragma once

// Result types. Clients hold results against them, so whatever is not certain is Any.

#include "grammar/sql/builtins/builtins.h"
#include "src/resolve/context.h"

namespace guard::resolve {

constexpr bool is_numeric(TypeKind kind) {
  return kind == TypeKind::Integer || kind == TypeKind::Decimal || kind == TypeKind::Float;
}

Value typed(ValueType type, bool nullable);
Value column_value(const catalog::Column& column);
ValueType type_of(const Param& param);
Value literal_value(Dialect dialect, const sql::Literal& literal);
// The result of a test: a boolean in PostgreSQL, an integer elsewhere.
Value truth_value(Dialect dialect, bool nullable);
Value named_type(const Context& context, const sql::TypeName& name);

// Of CASE, UNION and coalesce: either of the two.
Value either(Dialect dialect, const Value& a, const Value& b);
Value arithmetic(Dialect dialect, std::string_view symbol, std::span<const Value> operands);
Value concatenation(Dialect dialect, std::span<const Value> operands);
// Of the operators with no kind of their own, such as ->> and @>.
Value symbol_result(Dialect dialect, std::string_view symbol, std::span<const Value> operands);
Value call_result(Dialect dialect, const sql::Builtin& builtin, std::span<const Value> arguments);

bool any_nullable(std::span<const Value> values);

}  // namespace guard::resolve

#include "src/resolve/typing.h"

#include <algorithm>

#include "src/base/text.h"
#include "src/resolve/names.h"

namespace guard::resolve {
namespace {

IntegerWidth width_of(std::string_view written) {
  const std::string type_name = ascii_lower(written);
  if (is_one_of(type_name, {"int8", "bigint", "bigserial", "serial8"})) return IntegerWidth::Wide;
  const bool narrow = is_one_of(type_name, {"int2", "int4", "int", "integer", "smallint", "serial", "smallserial"});
  return narrow ? IntegerWidth::Narrow : IntegerWidth::Unknown;
}

bool is_number(const Value& value) { return is_numeric(value.type.kind) && !value.type.array; }

TypeKind wider_number(TypeKind a, TypeKind b) {
  if (a == TypeKind::Float || b == TypeKind::Float) return TypeKind::Float;
  return a == TypeKind::Decimal || b == TypeKind::Decimal ? TypeKind::Decimal : TypeKind::Integer;
}

// Only its type, and no longer which column or placeholder it is.
Value computed(const Value& from, bool nullable) {
  return {.type = from.type, .declared = from.declared, .width = from.width, .nullable = nullable};
}

Value date_arithmetic(std::string_view symbol, TypeKind left, TypeKind right, bool nullable) {
  const bool adds = symbol == "+" || symbol == "-";
  const bool from_timestamp = left == TypeKind::Timestamp || left == TypeKind::TimestampTz;
  if (adds && right == TypeKind::Interval && (from_timestamp || left == TypeKind::Interval))
    return typed({left}, nullable);
  if (symbol == "-" && from_timestamp && left == right) return typed({TypeKind::Interval}, nullable);
  if (adds && left == TypeKind::Date && right == TypeKind::Integer) return typed({left}, nullable);
  return {};
}

Value aggregate_of_numbers(Dialect dialect, sql::Returns returns, Value argument) {
  if (argument.column != nullptr) argument.width = width_of(argument.column->declared_type);
  if (dialect == Dialect::Sqlite) return returns == sql::Returns::Average ? typed({TypeKind::Float}, true) : Value{};
  if (!is_number(argument)) return {};
  if (argument.type.kind != TypeKind::Integer) return typed(argument.type, true);
  if (dialect == Dialect::Postgres && returns == sql::Returns::Sum && argument.width != IntegerWidth::Wide) {
    return argument.width == IntegerWidth::Narrow
               ? Value{.type = argument.type, .declared = argument.type, .width = IntegerWidth::Wide}
               : Value{};
  }
  return typed({TypeKind::Decimal}, true);
}

Value returned_type(Dialect dialect, const sql::Builtin& builtin, std::span<const Value> arguments) {
  if (builtin.returns == sql::Returns::Fixed) return typed(builtin.type, true);
  if (arguments.empty()) return {};
  Value first = computed(arguments.front(), true);
  switch (builtin.returns) {
    case sql::Returns::Fixed:
    case sql::Returns::FirstArgument:
      return arguments.front().adaptable ? Value{} : first;
    case sql::Returns::CommonArgument:
      first = arguments.front();
      for (const Value& argument : arguments.subspan(1)) {
        // Overloads do not widen as CASE does: nullif(1, 2.5) and mod(1, 2.5) differ.
        if (!first.adaptable && !argument.adaptable && first.type != argument.type) return {};
        first = either(dialect, first, argument);
      }
      return std::ranges::all_of(arguments, &Value::adaptable) ? Value{} : computed(first, true);
    case sql::Returns::TextUnlessBytes: {
      const auto may_be_bytes = [](const Value& each) {
        return each.type.kind == TypeKind::Bytes || each.type.kind == TypeKind::Any;
      };
      return std::ranges::any_of(arguments, may_be_bytes) ? Value{} : typed({TypeKind::Text}, true);
    }
    case sql::Returns::ArrayOfArgument:
      return first.type.array ? Value{} : typed({first.type.kind, true}, true);
    case sql::Returns::ElementOfArgument:
      return first.type.array ? typed({first.type.kind}, true) : Value{};
    case sql::Returns::Sum:
    case sql::Returns::Average:
      return aggregate_of_numbers(dialect, builtin.returns, arguments.front());
  }
  return {};
}

}  // namespace

Value typed(ValueType type, bool nullable) { return {.type = type, .declared = type, .nullable = nullable}; }

Value column_value(const catalog::Column& column) {
  return {
      .type = column.type_enforced ? column.type : ValueType{}, .declared = column.type, .nullable = !column.not_null};
}

ValueType type_of(const Param& param) {
  switch (param.type) {
    case ParamType::String:
      return {TypeKind::Text, param.list};
    case ParamType::Integer:
      return {TypeKind::Integer, param.list};
    case ParamType::Number:
      return {TypeKind::Float, param.list};
    case ParamType::Boolean:
      return {TypeKind::Boolean, param.list};
  }
  return {};
}

Value literal_value(Dialect dialect, const sql::Literal& literal) {
  constexpr size_t digits_of_any_bigint = 18;
  switch (literal.kind) {
    case sql::LiteralKind::Null:
      return {.adaptable = true};
    case sql::LiteralKind::Boolean:
      return truth_value(dialect, false);
    case sql::LiteralKind::Integer:
      return typed({literal.text.size() <= digits_of_any_bigint ? TypeKind::Integer : TypeKind::Any}, false);
    case sql::LiteralKind::Decimal: {
      // PostgreSQL's grammar hands over a large integer as it does a decimal.
      const bool whole = literal.text.find_first_of(".eE") == std::string_view::npos;
      return typed({whole ? TypeKind::Any : dialect == Dialect::Sqlite ? TypeKind::Float : TypeKind::Decimal}, false);
    }
    case sql::LiteralKind::Float:
      return typed({dialect == Dialect::Postgres ? TypeKind::Decimal : TypeKind::Float}, false);
    case sql::LiteralKind::String: {
      Value text = typed({TypeKind::Text}, false);
      text.adaptable = dialect == Dialect::Postgres;
      return text;
    }
    case sql::LiteralKind::Bytes:
      return typed({dialect == Dialect::Sqlite ? TypeKind::Bytes : TypeKind::Any}, false);
  }
  return {};
}

Value truth_value(Dialect dialect, bool nullable) {
  return typed({dialect == Dialect::Postgres ? TypeKind::Boolean : TypeKind::Integer}, nullable);
}

Value named_type(const Context& context, const sql::TypeName& name) {
  if (name.path.empty()) return {};
  const std::string_view last = name.path.back().text;
  const std::string_view schema = sql::qualified(name.path).schema;
  std::optional<ValueType> type;
  if (const auto kind = sql::find_type(context.dialect(), last); kind && (schema.empty() || schema == "pg_catalog")) {
    type = ValueType{*kind};
  } else if (context.setting.catalog != nullptr) {
    type = context.setting.catalog->find_type(schema, last);
  }
  Value value = typed({type.value_or(ValueType{}).kind, name.array || (type && type->array)}, true);
  value.width = width_of(last);
  return value;
}

Value either(Dialect dialect, const Value& a, const Value& b) {
  const bool nullable = a.nullable || b.nullable;
  if (a.adaptable || b.adaptable) {
    const bool keep_b = a.adaptable && (!b.adaptable || b.type.kind != TypeKind::Any);
    Value result = computed(keep_b ? b : a, nullable);
    result.adaptable = a.adaptable && b.adaptable && result.type.kind == TypeKind::Any;
    return result;
  }
  Value result{.width = a.width == b.width ? a.width : IntegerWidth::Unknown, .nullable = nullable};
  if (a.declared == b.declared) result.declared = a.declared;
  if (a.type == b.type) {
    result.type = a.type;
  } else if (dialect != Dialect::Sqlite && is_number(a) && is_number(b)) {
    result.type = result.declared = {wider_number(a.type.kind, b.type.kind)};
  }
  return result;
}

Value arithmetic(Dialect dialect, std::string_view symbol, std::span<const Value> operands) {
  // SQLite turns an integer that overflows into a float.
  if (dialect == Dialect::Sqlite || operands.empty()) return {};
  const Value& left = operands.front();
  const Value& right = operands.back();
  const bool nullable = any_nullable(operands);
  if (!is_number(left) || !is_number(right)) {
    const bool dated = dialect == Dialect::Postgres && !left.type.array && !right.type.array;
    return dated ? date_arithmetic(symbol, left.type.kind, right.type.kind, nullable) : Value{};
  }
  TypeKind kind = wider_number(left.type.kind, right.type.kind);
  if (dialect == Dialect::Postgres) return typed({kind}, nullable);
  // MySQL divides exactly, gives NULL for a division by zero, and may negate an unsigned number into a decimal.
  if (symbol == "/") kind = wider_number(kind, TypeKind::Decimal);
  const bool plain = symbol == "+" || symbol == "-" || symbol == "*";
  return plain || symbol == "/" || symbol == "%" ? typed({kind}, nullable || !plain) : Value{};
}

Value concatenation(Dialect dialect, std::span<const Value> operands) {
  const auto is_text = [](const Value& value) { return value.type == ValueType{TypeKind::Text}; };
  const bool text =
      dialect == Dialect::Sqlite || (dialect == Dialect::Postgres && std::ranges::all_of(operands, is_text));
  return text ? typed({TypeKind::Text}, any_nullable(operands)) : Value{};
}

Value symbol_result(Dialect dialect, std::string_view symbol, std::span<const Value> operands) {
  if (dialect != Dialect::Postgres || operands.size() != 2) return {};
  if (is_one_of(symbol, {"@>", "<@", "?", "?|", "?&", "@?", "~", "~*", "!~", "!~*"})) return truth_value(dialect, true);
  if (operands.front().type != ValueType{TypeKind::Json}) return {};
  if (is_one_of(symbol, {"->", "#>", "#-"})) return typed({TypeKind::Json}, true);
  return is_one_of(symbol, {"->>", "#>>"}) ? typed({TypeKind::Text}, true) : Value{};
}

Value call_result(Dialect dialect, const sql::Builtin& builtin, std::span<const Value> arguments) {
  Value result = returned_type(dialect, builtin, arguments);
  switch (builtin.nulls) {
    case sql::Nulls::Possible:
      result.nullable = true;
      break;
    case sql::Nulls::Never:
      result.nullable = false;
      result.never_null = true;
      break;
    case sql::Nulls::IfAnyArgument:
      result.nullable = any_nullable(arguments);
      break;
    case sql::Nulls::IfEveryArgument:
      result.nullable = std::ranges::all_of(arguments, &Value::nullable);
      break;
  }
  return result;
}

bool any_nullable(std::span<const Value> values) { return std::ranges::any_of(values, &Value::nullable); }

}  // namespace guard::resolve

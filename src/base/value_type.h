#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace guard {

// SQL types, as coarse as their JSON encoding allows. Any stands for every type that is not certain.
enum class TypeKind : uint8_t {
  Any,
  Boolean,
  Integer,
  Decimal,
  Float,
  Text,
  Uuid,
  Date,
  Time,
  Timestamp,
  TimestampTz,
  Interval,
  Json,
  Bytes,
};

inline constexpr std::array<std::string_view, 14> type_kind_names = {
    "any",  "boolean", "integer",   "decimal",     "float",    "text", "uuid",
    "date", "time",    "timestamp", "timestamptz", "interval", "json", "bytes"};

constexpr std::string_view name_of(TypeKind kind) { return type_kind_names.at(static_cast<size_t>(kind)); }

struct ValueType {
  TypeKind kind = TypeKind::Any;
  bool array = false;

  friend bool operator==(ValueType, ValueType) = default;
};

}  // namespace guard

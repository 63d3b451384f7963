#pragma once

// PostgreSQL's text output, under the settings that Session pins, to result values.

#include <unordered_map>

#include "src/drivers/postgres/session.h"

namespace guard::postgres_driver {

namespace oid {
inline constexpr Oid unknown = 0, boolean = 16, bytea = 17, int8 = 20, int2 = 21, int4 = 23, text = 25, json = 114,
                     float4 = 700, float8 = 701, boolean_array = 1000, int4_array = 1007, text_array = 1009,
                     int8_array = 1016, int2_array = 1005, float4_array = 1021, float8_array = 1022,
                     timestamp_array = 1115, varchar = 1043, date = 1082, time = 1083, timestamp = 1114,
                     timestamptz = 1184, interval = 1186, numeric_array = 1231, timetz = 1266, numeric = 1700,
                     uuid = 2950, jsonb = 3802;
}  // namespace oid

struct ColumnType {
  TypeKind kind = TypeKind::Text;  // of the items, for an array
  char array_delimiter = '\0';     // none unless it is an array
};

// Knows the common types, and asks the server about arrays and domains.
class TypeNames {
 public:
  Fallible<void> learn(Session& session, Oid type);
  // A type that has not been learnt is text.
  ColumnType of(Oid type) const;

 private:
  std::unordered_map<Oid, ColumnType> learnt_;
};

void give_value(ColumnType type, std::string_view text, RowSink& rows);

}  // namespace guard::postgres_driver

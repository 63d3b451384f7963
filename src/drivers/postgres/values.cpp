#include "src/drivers/postgres/values.h"

#include <fmt/core.h>

#include "src/base/scalar_text.h"
#include "src/drivers/hex.h"

namespace guard::postgres_driver {
namespace {

std::optional<TypeKind> common_kind(Oid type) {
  using enum TypeKind;
  constexpr std::array kinds = std::to_array<std::pair<Oid, TypeKind>>({
      {oid::int4, Integer}, {oid::int8, Integer},        {oid::text, Text},
      {oid::varchar, Text}, {oid::int2, Integer},        {oid::boolean, Boolean},
      {oid::uuid, Uuid},    {oid::timestamp, Timestamp}, {oid::timestamptz, TimestampTz},
      {oid::date, Date},    {oid::numeric, Decimal},     {oid::float8, Float},
      {oid::float4, Float}, {oid::jsonb, Json},          {oid::json, Json},
      {oid::time, Time},    {oid::timetz, Time},         {oid::interval, Interval},
      {oid::bytea, Bytes},
  });
  for (const auto& [known, kind] : kinds) {
    if (known == type) return kind;
  }
  return std::nullopt;
}

// Through domains and one array, down to the type that does the printing.
constexpr const char* base_type_sql = R"(
WITH RECURSIVE step(type, in_array, depth) AS (
  SELECT $1::pg_catalog.oid, false, 0
  UNION ALL
  SELECT CASE WHEN typtype = 'd' THEN typbasetype ELSE typelem END, in_array OR typtype <> 'd', depth + 1
  FROM step JOIN pg_catalog.pg_type t ON t.oid = type
  WHERE typtype = 'd' OR (NOT in_array AND typoutput = 'pg_catalog.array_out'::pg_catalog.regproc))
SELECT type, in_array, typdelim FROM step JOIN pg_catalog.pg_type t ON t.oid = type ORDER BY depth DESC LIMIT 1)";

// "0044-03-15 12:00:00+00 BC" is "-0043-03-15T12:00:00+00:00".
std::string iso_8601(std::string_view text, bool has_time) {
  std::string iso(text);
  if (text.ends_with(" BC")) {
    const size_t dash = text.find('-');
    const int year = parse_number<int>(text.substr(0, dash)).value_or(1) - 1;
    iso = fmt::format("{}{:04}{}", year == 0 ? "" : "-", year, text.substr(dash, text.size() - dash - 3));
  }
  if (const size_t blank = iso.find(' '); blank != std::string::npos) iso[blank] = 'T';
  if (has_time && iso.size() > 3 && (iso[iso.size() - 3] == '+' || iso[iso.size() - 3] == '-')) iso += ":00";
  return iso;
}

void give_scalar(TypeKind kind, std::string_view text, RowSink& rows) {
  switch (kind) {
    case TypeKind::Boolean:
      return rows.boolean(text == "t");
    case TypeKind::Integer:
      if (const auto integer = parse_number<int64_t>(text)) return rows.integer(*integer);
      break;
    case TypeKind::Float:
      if (const auto number = parse_number<double>(text)) return rows.number(*number);
      break;
    case TypeKind::Decimal:
    case TypeKind::Uuid:
    case TypeKind::Interval:
      return rows.exact(text);
    case TypeKind::Date:
    case TypeKind::Time:
    case TypeKind::Timestamp:
    case TypeKind::TimestampTz:
      return rows.exact(iso_8601(text, kind != TypeKind::Date));
    case TypeKind::Json:
      return rows.json(text);
    case TypeKind::Bytes:
      return rows.bytes(bytes_of_hex(text.substr(2)));
    case TypeKind::Any:
    case TypeKind::Text:
      break;
  }
  rows.text(text);
}

void give_array(ColumnType type, std::string_view text, RowSink& rows) {
  const std::array<char, 2> item_ends = {type.array_delimiter, '}'};
  std::string item;
  // Bounds other than the usual come first, as in [0:1]={a,b}.
  for (size_t at = text.find('{'); at < text.size(); ++at) {
    if (text[at] == '{') {
      rows.begin_array();
    } else if (text[at] == '}') {
      rows.end_array();
    } else if (text[at] == '"') {
      item.clear();
      for (++at; at + 1 < text.size() && text[at] != '"'; ++at) {
        if (text[at] == '\\') ++at;
        item += text[at];
      }
      give_scalar(type.kind, item, rows);
    } else if (text[at] != type.array_delimiter) {
      const std::string_view bare = text.substr(at, text.find_first_of(item_ends.data(), at, item_ends.size()) - at);
      bare == "NULL" ? rows.null() : give_scalar(type.kind, bare, rows);
      at += bare.size() - 1;
    }
  }
}

}  // namespace

Fallible<void> TypeNames::learn(Session& session, Oid type) {
  if (common_kind(type) || learnt_.contains(type)) return {};
  return session.query({base_type_sql, {std::to_string(type)}}).map([&](const Result& found) {
    if (PQntuples(found.get()) == 0) return;
    learnt_[type] = {
        common_kind(parse_number<Oid>(cell(found.get(), 0, 0)).value_or(oid::text)).value_or(TypeKind::Text),
        cell(found.get(), 0, 1) == "t" ? *PQgetvalue(found.get(), 0, 2) : '\0'};
  });
}

ColumnType TypeNames::of(Oid type) const {
  if (const auto kind = common_kind(type)) return {*kind};
  const auto known = learnt_.find(type);
  return known == learnt_.end() ? ColumnType{} : known->second;
}

void give_value(ColumnType type, std::string_view text, RowSink& rows) {
  type.array_delimiter == '\0' ? give_scalar(type.kind, text, rows) : give_array(type, text, rows);
}

}  // namespace guard::postgres_driver

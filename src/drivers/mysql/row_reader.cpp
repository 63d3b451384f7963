#include "src/drivers/mysql/row_reader.h"

#include <algorithm>

#include "src/base/scalar_text.h"

namespace guard::mysql_driver {
namespace {

constexpr unsigned binary_charset = 63;

// MariaDB's JSON is text with a mark.
bool marked_json(const MYSQL_FIELD& field) {
  MARIADB_CONST_STRING format{};
  return mariadb_field_attr(&format, &field, MARIADB_FIELD_ATTR_FORMAT_NAME) == 0 &&
         std::string_view(format.str, format.length) == "json";
}

TypeKind kind_of(const MYSQL_FIELD& field) {
  switch (field.type) {
    case MYSQL_TYPE_TINY:
    case MYSQL_TYPE_SHORT:
    case MYSQL_TYPE_INT24:
    case MYSQL_TYPE_LONG:
    case MYSQL_TYPE_LONGLONG:
    case MYSQL_TYPE_YEAR:
    case MYSQL_TYPE_BIT:
      return TypeKind::Integer;
    case MYSQL_TYPE_FLOAT:
    case MYSQL_TYPE_DOUBLE:
      return TypeKind::Float;
    case MYSQL_TYPE_DECIMAL:
    case MYSQL_TYPE_NEWDECIMAL:
      return TypeKind::Decimal;
    case MYSQL_TYPE_DATE:
      return TypeKind::Date;
    case MYSQL_TYPE_TIME:
      return TypeKind::Time;
    case MYSQL_TYPE_DATETIME:
    case MYSQL_TYPE_TIMESTAMP:
      return TypeKind::Timestamp;
    case MYSQL_TYPE_JSON:
      return TypeKind::Json;
    case MYSQL_TYPE_NULL:
      return TypeKind::Any;
    default:
      if (marked_json(field)) return TypeKind::Json;
      return field.charsetnr == binary_charset ? TypeKind::Bytes : TypeKind::Text;
  }
}

std::span<const MYSQL_FIELD> fields_of(MYSQL_STMT* statement) {
  return {mariadb_stmt_fetch_fields(statement), mysql_stmt_field_count(statement)};
}

enum_field_types buffer_type_of(const MYSQL_FIELD& field, TypeKind kind) {
  if (kind == TypeKind::Float) return field.type;
  return kind == TypeKind::Integer && field.type != MYSQL_TYPE_BIT ? MYSQL_TYPE_LONGLONG : MYSQL_TYPE_STRING;
}

void give_unsigned(uint64_t value, RowSink& rows) {
  value > INT64_MAX ? rows.exact(std::to_string(value)) : rows.integer(static_cast<int64_t>(value));
}

// The double that prints as the float does: 0.1, not 0.10000000149011612.
double widened(float value) {
  std::string text;
  append_number(text, value);
  return parse_number<double>(text).value_or(value);
}

}  // namespace

std::vector<LiveColumn> columns_of(MYSQL_STMT* statement) {
  std::vector<LiveColumn> columns;
  for (const MYSQL_FIELD& field : fields_of(statement)) columns.push_back({field.name, kind_of(field)});
  return columns;
}

RowReader::RowReader(MYSQL_STMT* statement) : statement_(statement), cells_(fields_of(statement).size()) {
  for (const MYSQL_FIELD& field : fields_of(statement)) {
    Cell& cell = cells_[names_.size()];
    names_.emplace_back(field.name);
    cell.field = &field;
    cell.kind = kind_of(field);
    binds_.push_back({.length = &cell.length,
                      .is_null = &cell.null,
                      .buffer = cell.text,
                      .buffer_length = sizeof cell.text,
                      .buffer_type = buffer_type_of(field, cell.kind),
                      .is_unsigned = static_cast<my_bool>((field.flags & UNSIGNED_FLAG) != 0)});
  }
  bound_ = mysql_stmt_bind_result(statement, binds_.data()) == 0;
}

RowReader::Fetched RowReader::fetch() {
  const int status = bound_ ? mysql_stmt_fetch(statement_) : 1;
  if (status == 0 || status == MYSQL_DATA_TRUNCATED) return Fetched::Row;
  return status == MYSQL_NO_DATA ? Fetched::End : Fetched::Error;
}

size_t RowReader::row_bytes() const {
  size_t bytes = 0;
  for (const Cell& cell : cells_) bytes += cell.null != 0 ? 0 : cell.length;
  return bytes;
}

bool RowReader::give_row(RowSink& rows) {
  for (unsigned i = 0; i < cells_.size(); ++i) {
    const Cell& cell = cells_[i];
    const enum_field_types type = binds_[i].buffer_type;
    if (cell.null != 0) {
      rows.null();
    } else if (type == MYSQL_TYPE_LONGLONG) {
      binds_[i].is_unsigned != 0 ? give_unsigned(static_cast<uint64_t>(cell.integer), rows)
                                 : rows.integer(cell.integer);
    } else if (type != MYSQL_TYPE_STRING) {
      rows.number(type == MYSQL_TYPE_FLOAT ? widened(cell.single) : cell.number);
    } else if (cell.length < sizeof cell.text) {
      give_text(cell, {cell.text, cell.length}, rows);
    } else {
      std::string whole(cell.length, '\0');
      MYSQL_BIND bind{.buffer = whole.data(), .buffer_length = whole.size(), .buffer_type = MYSQL_TYPE_STRING};
      if (mysql_stmt_fetch_column(statement_, &bind, i, 0) != 0) return false;
      give_text(cell, whole, rows);
    }
  }
  rows.end_row();
  return true;
}

void RowReader::give_text(const Cell& cell, std::string_view text, RowSink& rows) const {
  if (cell.field->type == MYSQL_TYPE_BIT) {
    uint64_t bits = 0;
    for (const char byte : text) bits = bits << 8 | static_cast<unsigned char>(byte);
    return give_unsigned(bits, rows);
  }
  if (cell.kind == TypeKind::Json) return rows.json(text);
  if (cell.kind == TypeKind::Bytes) return rows.bytes(text);
  if (cell.kind == TypeKind::Text) return rows.text(text);
  std::string iso(text);
  std::ranges::replace(iso, ' ', 'T');
  rows.exact(iso);
}

}  // namespace guard::mysql_driver

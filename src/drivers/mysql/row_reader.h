#pragma once

#include <mysql.h>

#include "src/drivers/driver.h"

namespace guard::mysql_driver {

std::vector<LiveColumn> columns_of(MYSQL_STMT* statement);

// Fetches an executed statement's rows from the server, one at a time.
class RowReader {
 public:
  explicit RowReader(MYSQL_STMT* statement);

  std::span<const std::string_view> names() const { return names_; }
  enum class Fetched : uint8_t { Row, End, Error };
  Fetched fetch();
  size_t row_bytes() const;
  // False on an error.
  bool give_row(RowSink& rows);

 private:
  struct Cell {
    const MYSQL_FIELD* field = nullptr;
    TypeKind kind = TypeKind::Any;
    union {
      int64_t integer;
      float single;
      double number;
      char text[128];
    };
    unsigned long length = 0;
    my_bool null = 0;
  };
  void give_text(const Cell& cell, std::string_view text, RowSink& rows) const;

  MYSQL_STMT* statement_;
  std::vector<std::string_view> names_;
  std::vector<Cell> cells_;
  std::vector<MYSQL_BIND> binds_;
  bool bound_ = false;
};

}  // namespace guard::mysql_driver

#include "grammar/sql/ddl/script.h"

#include "grammar/sql/ddl/mysql_reader.h"
#include "grammar/sql/ddl/postgres/script.h"
#include "grammar/sql/ddl/sqlite_reader.h"

namespace guard::sql::ddl {

std::vector<Change> read_script(Dialect dialect, std::string_view text, Arena& arena) {
  if (dialect == Dialect::Postgres) return postgres::read_script(text, arena);
  return dialect == Dialect::Sqlite ? SqliteReader(text, arena).read() : MysqlReader(dialect, text, arena).read();
}

std::vector<Portion> cut_script(Dialect dialect, std::string_view text) {
  if (dialect == Dialect::Postgres) return postgres::cut_script(text);
  // Their readers carry delimiters and variables from one statement to the next.
  return {[dialect, text](Arena& arena) { return read_script(dialect, text, arena); }};
}

}  // namespace guard::sql::ddl

#include "grammar/sql/ddl/script.h"

#include "grammar/sql/ddl/mysql_reader.h"
#include "grammar/sql/ddl/sqlite_reader.h"
#include "grammar/sql/postgres/script.h"

namespace guard::sql::ddl {

std::vector<Change> read_script(Dialect dialect, std::string_view text, Arena& arena) {
  if (dialect == Dialect::Postgres) return postgres::read_script(text, arena);
  return dialect == Dialect::Sqlite ? SqliteReader(text, arena).read() : MysqlReader(dialect, text, arena).read();
}

}  // namespace guard::sql::ddl

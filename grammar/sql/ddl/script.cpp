#include "grammar/sql/ddl/script.h"

#include "grammar/sql/ddl/mysql_reader.h"
#include "grammar/sql/ddl/postgres/script.h"
#include "grammar/sql/ddl/sqlite_reader.h"
#include "src/base/text.h"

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

bool may_store_ddl(Write write) {
  for (size_t end = 0; end < write.text.size(); ++end) {
    if (write.text[end] > ' ') continue;
    for (const std::string_view word : {"create", "rename", "drop"}) {
      if (end >= word.size() && equal_ignoring_ascii_case(write.text.substr(end - word.size(), word.size()), word))
        return true;
    }
  }
  return false;
}

}  // namespace guard::sql::ddl

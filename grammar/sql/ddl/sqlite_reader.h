#pragma once

#include "grammar/sql/ddl/reader.h"

namespace guard::sql::ddl {

class SqliteReader final : public Reader {
 public:
  // `quoted` text stood in a string, so its spans mean nothing and its own strings are left unread.
  SqliteReader(std::string_view text, Arena& arena, bool quoted = false);

 private:
  bool client_command() override;
  void statement() override;

  void create();
  void create_table(bool temporary);
  void create_virtual_table();
  void create_view(bool temporary);
  void create_trigger();
  Code trigger_body(const Query* when);
  void alter_table();
  void drop();
  void pragma();
  void write();

  void column(Parts& parts);
  void table_constraints(Parts& parts);
  bool conflict_replaces();

  bool quoted_;
};

}  // namespace guard::sql::ddl

#pragma once

#include "grammar/sql/ddl/reader.h"
#include "grammar/sql/ddl/variables.h"
#include "src/base/dialect.h"

namespace guard::sql::ddl {

// MySQL and MariaDB.
class MysqlReader final : public Reader {
 public:
  // `quoted` text stood in a string, so its spans mean nothing and its own strings are left unread.
  MysqlReader(Dialect dialect, std::string_view text, Arena& arena, bool quoted = false);

 private:
  // What may stand between CREATE and the kind of object.
  struct Preamble {
    IfExists if_exists = IfExists::Fail;
    bool as_caller = false;
  };

  // A body as it is being read.
  struct Draft {
    std::vector<const Query*> statements;
    std::vector<std::string_view> variables;
    std::vector<std::string_view> assigned_columns;
    std::vector<Path> procedures;
    bool opaque = false;

    void add(const Query* statement);
  };

  // A compound statement whose END is still to come.
  struct OpenBlock {
    const Condition* outer = nullptr;
    Branches branches;
    std::string_view loop_label;
  };

  // ---- mysql_statements.cpp
  bool client_command() override;
  void statement() override;
  void create();
  void alter();
  void drop();
  void rename_tables();
  Preamble preamble();
  void view(Preamble preamble);
  void set(Draft& draft);
  void query_or_write(Draft& draft);
  void call(Draft& draft);
  void execute(const Variables::Value& statements);
  void write();
  std::string_view since_last_change() const;

  // ---- mysql_tables.cpp
  static Rename rename_to(Path from, Path to);
  void create_table(IfExists if_exists, bool temporary);
  void create_unique_index();
  void alter_table();
  void alter_clause(Parts& parts, Path& new_name);
  void add_clause(Parts& parts);
  void drop_clause(Parts& parts);
  void alter_column_clause(Parts& parts);
  bool constraint(Parts& parts);
  ColumnSpec column(Parts& constraints);
  void add_column(Parts& parts, bool if_not_exists);
  const Expr* default_value();

  // ---- mysql_routines.cpp
  void create_trigger(IfExists if_exists);
  void create_routine(IfExists if_exists, bool procedure);
  List<Parameter> parameters(Path routine);
  void characteristics(CreateFunction& routine);
  // Reads a routine's body, whose DDL becomes its effects.
  Code body();
  // Reads one statement, compound or not, and emits its DDL.
  void compound(Draft& draft);
  bool open_block(Draft& draft, std::vector<OpenBlock>& blocks);
  bool continue_block(Draft& draft, std::vector<OpenBlock>& blocks);
  const Condition* test(Draft& draft, std::string_view closer);
  void note_exit(std::span<const OpenBlock> blocks);
  bool handler();
  void declare(Draft& draft);
  void simple_statement(Draft& draft);

  Dialect dialect_;
  bool quoted_;
  bool in_body_ = false;
  Variables variables_;
  std::set<std::string> without_outputs_;  // this script's routines that have only IN parameters, in lower case
  uint32_t last_change_end_ = 0;
};

}  // namespace guard::sql::ddl

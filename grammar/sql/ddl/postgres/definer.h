#pragma once

// From one parsed statement of a script to its changes. A statement or a clause that is not known here throws a
// Refusal.

#include <optional>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "grammar/sql/ddl/change.h"
#include "grammar/sql/ddl/postgres/script_reader.h"
#include "grammar/sql/postgres/lowering.h"

namespace guard::sql::postgres {

class Definer {
 public:
  // `parsed` is `written`, or that in older syntax.
  Definer(ScriptReader& reader, std::string_view written, std::string_view parsed)
      : reader_(reader), arena_(reader.arena()), written_(written), parsed_(parsed), lowering_(parsed, arena_) {}

  void statement(const Raw& node);
  // Null unless it is a query or a write that lowers.
  const Query* readable_query(const Raw& node);

 private:
  using Parts = std::vector<ddl::TablePart>;

  // definer.cpp
  static Name name(const Raw& text) { return {text.text()}; }
  List<Name> names(const Raw& strings);
  Path relation(const Raw& fields);
  const Query* select_of(const Expr* value);
  const Query* readable_expression(const Raw& node);
  static const Raw& option(const Raw& options, std::string_view key);
  void nothing(const Raw& /*fields*/) {}
  void write(const Raw& /*fields*/) { reader_.add(ddl::Write{written_}); }
  void select(const Raw& node);
  void call(const Raw& fields);
  void invoke_all(const Raw& fields);
  void invoke(const Raw& call);
  void set_config(const Raw& arguments);
  void set_variable(const Raw& fields);
  std::optional<List<std::string_view>> search_path(const Raw& setting);
  void set_for_database(const Raw& fields);
  void set_for_role(const Raw& fields);
  void transaction(const Raw& fields);

  // define_tables.cpp
  void create_table(const Raw& fields);
  void create_foreign_table(const Raw& fields) { create_table(fields["base"]); }
  void create_table_as(const Raw& fields);
  void table_from_query(const Raw& into, const Query* query, bool if_not_exists);
  void create_view(const Raw& fields);
  std::string_view query_text() const;
  void create_index(const Raw& fields);
  void alter_table(const Raw& fields);
  void alter_command(const Raw& command, Path table, Parts& parts);
  void alter_column(const Raw& command, ddl::ColumnProperty property, Parts& parts);
  void add_column(const Raw& fields, bool if_not_exists, Parts& parts);
  ddl::ColumnSpec column(const Raw& fields);
  const Expr* default_value(const Raw& node);
  void add_constraint(const Raw& fields, List<Name> own_column, Parts& parts);

  // define_objects.cpp
  void create_schema(const Raw& fields);
  void create_sequence(const Raw& fields);
  void create_extension(const Raw& fields);
  void create_enum(const Raw& fields);
  void create_range(const Raw& fields);
  void create_domain(const Raw& fields);
  void create_composite(const Raw& fields);
  void create_cast(const Raw& fields);
  void define(const Raw& fields);
  ddl::Object object(ddl::ObjectKind kind, const Raw& node);
  void drop(const Raw& fields);
  void rename(const Raw& fields);
  void set_schema(const Raw& fields);

  // define_routines.cpp
  TypeName parameter_type(const Raw& fields);
  List<ddl::Parameter> parameters(const Raw& list);
  std::optional<List<TypeName>> argument_types(const Raw& signature);
  std::string_view body_text(const Raw& string);
  ddl::Code parsed_code(const Raw& statements, const Raw& expression);
  void add_defaults(const Raw& parameters, ddl::Code& code);
  void create_function(const Raw& fields);
  void alter_function(const Raw& fields);
  ddl::AlterFunction settings(const Raw& options);
  Path named_function(const Raw& argument);
  void create_aggregate(const Raw& fields);
  void create_operator(const Raw& fields);
  void create_trigger(const Raw& fields);
  void create_event_trigger(const Raw& fields);
  void create_rule(const Raw& fields);
  void do_block(const Raw& fields);

  ScriptReader& reader_;
  Arena& arena_;
  std::string_view written_;
  std::string_view parsed_;
  Lowering lowering_;
  // Inside CREATE SCHEMA: its name, and the relations that it creates.
  Name home_;
  std::unordered_set<std::string_view> residents_;
};

}  // namespace guard::sql::postgres

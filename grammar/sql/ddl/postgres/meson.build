postgres_ddl_lib = static_library(
  'postgres_ddl',
  'define_objects.cpp',
  'define_routines.cpp',
  'define_tables.cpp',
  'definer.cpp',
  'if_condition.cpp',
  'ignorable.cpp',
  'older_syntax.cpp',
  'plpgsql.cpp',
  'plpgsql_statements.cpp',
  'script.cpp',
  'script_reader.cpp',
  'splitter.cpp',
  'stand_in.cpp',
  'trigger_row.cpp',
  dependencies: [conditions_dep, postgres_dep, fmt_dep],
)
postgres_ddl_dep = declare_dependency(link_with: postgres_ddl_lib, dependencies: [conditions_dep, postgres_dep])

# Static, because the shared library reaches its many thread-local variables through a call each time.
pg_query_dep = cpp.find_library('pg_query', has_headers: 'pg_query.h', static: true)

# The library gives its tree as PostgreSQL's structs, and leaves their declarations to the server's headers.
pg_config = find_program('/usr/lib/postgresql/15/bin/pg_config', 'pg_config')
server_headers = include_directories(
  run_command(pg_config, '--includedir-server', check: true).stdout().strip(),
  is_system: true,
)
nodes_header = custom_target(
  input: get_option('pg_query_proto'),
  output: 'nodes_generated.h',
  command: [find_program('../../../scripts/generate-postgres-nodes'), '@INPUT@', '@OUTPUT@'],
)
# A library of its own keeps those headers' macros out of the other files' translation unit.
raw_tree_lib = static_library(
  'raw_tree',
  'raw_tree.cpp',
  nodes_header,
  include_directories: server_headers,
  implicit_include_directories: false,  # or their "postgres.h" would be ours
  dependencies: [tree_dep, pg_query_dep],
)

postgres_lib = static_library(
  'postgres',
  'implied_name.cpp',
  'lexer.cpp',
  'locator.cpp',
  'long_runs.cpp',
  'lower_call.cpp',
  'lower_expr.cpp',
  'lower_from.cpp',
  'lower_operator.cpp',
  'lower_query.cpp',
  'lower_write.cpp',
  'lowering.cpp',
  'postgres.cpp',
  'raw.cpp',
  'syntax_error.cpp',
  link_whole: raw_tree_lib,
  dependencies: [tree_dep, fmt_dep, pg_query_dep],
)
postgres_dep = declare_dependency(link_with: postgres_lib, dependencies: [tree_dep])

# Static, because the shared library reaches its many thread-local variables through a call each time.
pg_query_dep = cpp.find_library('pg_query', has_headers: 'pg_query.h', static: true)

postgres_lib = static_library(
  'postgres',
  'expansion.cpp',
  'implied_name.cpp',
  'lexer.cpp',
  'locator.cpp',
  'lower_call.cpp',
  'lower_expr.cpp',
  'lower_from.cpp',
  'lower_operator.cpp',
  'lower_query.cpp',
  'lower_write.cpp',
  'lowering.cpp',
  'postgres.cpp',
  'raw_tree.cpp',
  'syntax_error.cpp',
  dependencies: [tree_dep, fmt_dep, simdjson_dep, pg_query_dep],
)
postgres_dep = declare_dependency(link_with: postgres_lib, dependencies: [tree_dep])

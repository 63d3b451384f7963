sqlite_lib = static_library(
  'sqlite_grammar',
  files('expressions.cpp', 'lexer.cpp', 'library.cpp', 'queries.cpp', 'sqlite.cpp', 'writes.cpp'),
  dependencies: [descent_dep, sqlite3_dep],
)
sqlite_dep = declare_dependency(link_with: sqlite_lib, dependencies: [descent_dep, sqlite3_dep])

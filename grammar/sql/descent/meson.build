descent_lib = static_library(
  'descent',
  files('clauses.cpp', 'cursor.cpp', 'lexer.cpp', 'parser.cpp', 'statement.cpp'),
  dependencies: tree_dep,
)
descent_dep = declare_dependency(link_with: descent_lib, dependencies: tree_dep)

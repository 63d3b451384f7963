mysql_lib = static_library(
  'mysql_grammar',
  files(
    'calls.cpp',
    'expressions.cpp',
    'keywords.cpp',
    'lexer.cpp',
    'mysql.cpp',
    'queries.cpp',
    'tables.cpp',
    'types.cpp',
    'values.cpp',
    'writes.cpp',
  ),
  dependencies: descent_dep,
)
mysql_dep = declare_dependency(link_with: mysql_lib, dependencies: descent_dep)

conditions_lib = static_library(
  'conditions',
  files('catalog_query.cpp', 'condition.cpp', 'condition_reader.cpp', 'regclass.cpp'),
  dependencies: tree_dep,
)
conditions_dep = declare_dependency(link_with: conditions_lib, dependencies: tree_dep)

subdir('postgres')

ddl_deps = [postgres_ddl_dep, sqlite_dep, mysql_dep]
ddl_lib = static_library(
  'ddl',
  files(
    'mysql_routines.cpp',
    'mysql_statements.cpp',
    'mysql_tables.cpp',
    'reader.cpp',
    'script.cpp',
    'sqlite_reader.cpp',
    'variables.cpp',
  ),
  dependencies: ddl_deps,
)
ddl_dep = declare_dependency(link_with: ddl_lib, dependencies: ddl_deps)

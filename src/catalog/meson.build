catalog_deps = [sql_dep, ddl_dep, sqlite3_dep]
catalog_lib = static_library(
  'catalog',
  files(
    'columns.cpp',
    'doubter.cpp',
    'keys.cpp',
    'layout.cpp',
    'link.cpp',
    'load.cpp',
    'mentions.cpp',
    'objects.cpp',
    'outline.cpp',
    'replay.cpp',
    'routines.cpp',
    'run_order.cpp',
    'script.cpp',
    'session.cpp',
    'sqlite_file.cpp',
    'store.cpp',
    'tables.cpp',
    'uncertainty.cpp',
    'views.cpp',
    'virtual_tables.cpp',
    'words.cpp',
  ),
  dependencies: catalog_deps,
)
catalog_dep = declare_dependency(link_with: catalog_lib, dependencies: catalog_deps)

resolve_lib = static_library(
  'resolve',
  files(
    'assignments.cpp',
    'calls.cpp',
    'columns.cpp',
    'confinement.cpp',
    'consequences.cpp',
    'context.cpp',
    'ctes.cpp',
    'expressions.cpp',
    'from.cpp',
    'joins.cpp',
    'names.cpp',
    'queries.cpp',
    'resolve.cpp',
    'tables.cpp',
    'tenancy.cpp',
    'typing.cpp',
    'writes.cpp',
  ),
  dependencies: [sql_dep, model_dep],
)
resolve_dep = declare_dependency(link_with: resolve_lib, dependencies: [sql_dep, model_dep])

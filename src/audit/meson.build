audit_deps = [compile_dep, manifest_dep, report_dep, json_dep, simdjson_dep]
audit_lib = static_library(
  'audit',
  files(
    'change_log.cpp',
    'diff.cpp',
    'diff_inputs.cpp',
    'diff_output.cpp',
    'diff_reach.cpp',
    'diff_server.cpp',
    'grid.cpp',
    'inspect.cpp',
    'json_output.cpp',
    'role.cpp',
    'statement_text.cpp',
    'who_reaches.cpp',
    'words.cpp',
  ),
  dependencies: audit_deps,
)
audit_dep = declare_dependency(link_with: audit_lib, dependencies: audit_deps)

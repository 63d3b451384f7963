lsp_lib = static_library(
  'lsp',
  files(
    'completion.cpp',
    'cursor.cpp',
    'disk_stamp.cpp',
    'edited_text.cpp',
    'encoding.cpp',
    'framing.cpp',
    'lookup.cpp',
    'positions.cpp',
    'requests.cpp',
    'serve.cpp',
    'server.cpp',
    'sql_completion.cpp',
    'symbols.cpp',
    'workspace.cpp',
  ),
  dependencies: [compile_dep, json_dep],
)
lsp_dep = declare_dependency(link_with: lsp_lib, dependencies: compile_dep)

base_deps = [root_dep, fmt_dep, dependency('threads'), dependency('libutf8proc')]
base_lib = static_library(
  'base',
  files(
    'atomic_write.cpp',
    'embedded_text.cpp',
    'files.cpp',
    'json_string.cpp',
    'parallel.cpp',
    'scalar_text.cpp',
    'source.cpp',
    'text.cpp',
  ),
  dependencies: base_deps,
)
base_dep = declare_dependency(link_with: base_lib, dependencies: base_deps)

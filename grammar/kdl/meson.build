kdl_lib = static_library(
  'kdl',
  files('characters.cpp', 'document.cpp', 'numbers.cpp', 'parser.cpp', 'quoting.cpp', 'scanner.cpp', 'upgrade.cpp'),
  dependencies: base_dep,
)
kdl_dep = declare_dependency(link_with: kdl_lib, dependencies: base_dep)

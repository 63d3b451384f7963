kdl_lib = static_library(
  'kdl',
  files('characters.cpp', 'document.cpp', 'numbers.cpp', 'parser.cpp', 'scanner.cpp', 'strings.cpp'),
  dependencies: base_dep,
)
kdl_dep = declare_dependency(link_with: kdl_lib, dependencies: base_dep)

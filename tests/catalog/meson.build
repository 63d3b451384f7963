# The Python tests here run this.
executable('print_catalog', 'print_catalog.cpp', dependencies: [catalog_dep, resolve_dep])

test(
  'catalog',
  executable('catalog_test', 'catalog_test.cpp', dependencies: [catalog_dep, resolve_dep, gtest_dep]),
  workdir: meson.project_source_root(),
)

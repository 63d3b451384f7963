test(
  'language',
  executable(
    'language_test',
    files('cases_test.cpp', 'kdl_test.cpp', 'reader_test.cpp'),
    dependencies: [guardfile_dep, gtest_dep],
  ),
  workdir: meson.project_source_root(),
)

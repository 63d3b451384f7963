test(
  'manifest',
  executable(
    'manifest_test',
    'manifest_test.cpp',
    cpp_args: '-DGUARD_TESTDATA="@0@"'.format(meson.project_source_root() / 'testdata'),
    dependencies: [manifest_dep, gtest_dep],
  ),
)

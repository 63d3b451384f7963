test(
  'manifest',
  executable(
    'manifest_test',
    'manifest_test.cpp',
    cpp_args: testdata_args,
    dependencies: [manifest_dep, gtest_dep],
  ),
)

test(
  'postgres',
  executable('postgres_test', 'query_test.cpp', 'script_test.cpp', 'sketch.cpp', dependencies: [ddl_dep, fmt_dep, gtest_dep]),
)
